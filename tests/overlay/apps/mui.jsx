import Button from "@mui/material/Button";
import Dialog from "@mui/material/Dialog";
import Menu from "@mui/material/Menu";
import MenuItem from "@mui/material/MenuItem";
import TextField from "@mui/material/TextField";
import { useState } from "react";
import { Form, show } from "./parts.jsx";

function Opener({ children }) {
  const [anchor, setAnchor] = useState(null);
  const props = { open: Boolean(anchor), onClose: () => setAnchor(null), transitionDuration: 0 };
  return (
    <>
      <button id="open" onClick={(event) => setAnchor(event.currentTarget)}>
        Open
      </button>
      {children(props, anchor)}
    </>
  );
}

show({
  field: (<><TextField label="Name" defaultValue="Ann" /><p><Button variant="contained">Save</Button></p></>),
  dialog: (
    <Opener>
      {(props) => (
        <Dialog {...props}>
          <Form />
        </Dialog>
      )}
    </Opener>
  ),
  menu: (
    <Opener>
      {(props, anchor) => (
        <Menu {...props} anchorEl={anchor}>
          <MenuItem>Rename</MenuItem>
          <MenuItem className="target">Save</MenuItem>
        </Menu>
      )}
    </Opener>
  ),
});
