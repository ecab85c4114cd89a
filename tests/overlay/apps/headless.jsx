import * as Ui from "@headlessui/react";
import { useState } from "react";
import { BOX, Form, show } from "./parts.jsx";

function Modal() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button id="open" onClick={() => setOpen(true)}>
        Open
      </button>
      <Ui.Dialog open={open} onClose={setOpen}>
        <Ui.DialogPanel style={BOX}>
          <Form />
        </Ui.DialogPanel>
      </Ui.Dialog>
    </>
  );
}

show({
  dialog: <Modal />,
  menu: (
    <Ui.Menu>
      <Ui.MenuButton id="open">Open</Ui.MenuButton>
      <Ui.MenuItems anchor="bottom" style={{ background: "white" }}>
        <Ui.MenuItem as="div">Rename</Ui.MenuItem>
        <Ui.MenuItem as="div" className="target">
          Save
        </Ui.MenuItem>
      </Ui.MenuItems>
    </Ui.Menu>
  ),
  popover: (
    <Ui.Popover>
      <Ui.PopoverButton id="open">Open</Ui.PopoverButton>
      <Ui.PopoverPanel anchor="bottom" focus style={{ background: "white" }}>
        <Form />
      </Ui.PopoverPanel>
    </Ui.Popover>
  ),
});
