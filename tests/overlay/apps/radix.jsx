import * as Dialog from "@radix-ui/react-dialog";
import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Popover from "@radix-ui/react-popover";
import * as Tooltip from "@radix-ui/react-tooltip";
import { BOX, Form, show } from "./parts.jsx";

show({
  dialog: (
    <Dialog.Root>
      <Dialog.Trigger id="open">Open</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0006" }} />
        <Dialog.Content style={BOX} aria-describedby={undefined}>
          <Dialog.Title>Profile</Dialog.Title>
          <Form />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  ),
  menu: (
    <Menu.Root>
      <Menu.Trigger id="open">Open</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content style={{ background: "white" }}>
          <Menu.Item>Rename</Menu.Item>
          <Menu.Item className="target">Save</Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  ),
  popover: (
    <Popover.Root>
      <Popover.Trigger id="open">Open</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content style={{ background: "white" }}>
          <Form />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  ),
  tooltip: (
    <Tooltip.Provider delayDuration={0}>
      <Tooltip.Root>
        <Tooltip.Trigger id="open">Open</Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content side="bottom" aria-label="Hint">
            <span className="target">Save</span>
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  ),
});
