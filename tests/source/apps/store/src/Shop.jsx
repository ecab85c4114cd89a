import { useState } from "react";
import { Button } from "./Button.jsx";

const products = ["Kettle", "Teapot", "Mug"];

function Toolbar({ onOpen }) {
  return (
    <header>
      <Button id="export">Export</Button>
      <Button id="open" onClick={onOpen}>Open</Button>
    </header>
  );
}

export function Shop() {
  const [isOpen, setOpen] = useState(false);
  return (
    <main style={{ margin: 80, display: "grid", gap: 40, width: 300 }}>
      <Toolbar onOpen={() => setOpen(true)} />
      {products.map((name) => (
        <Button key={name} id={name} className={name.toLowerCase()}>{name}</Button>
      ))}
      {isOpen && <h2>Details</h2>}
    </main>
  );
}
