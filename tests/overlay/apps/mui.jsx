import Dialog from "@mui/material/Dialog";
import Menu from "@mui/material/Menu";
import MenuItem from "@mui/material/MenuItem";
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
