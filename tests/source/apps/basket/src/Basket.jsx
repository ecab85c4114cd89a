"use client";
import { useEffect, useState } from "react";
import { Total } from "./Total.jsx";
import { words } from "./words.js";

function Status({ isReady }) {
  if (!isReady) return <div className={words.kind} title="wait">{words.loading}</div>;
  return <div className={words.kind} lang="en">{words.status}</div>;
}

// Nothing on the page tells these paragraphs apart. Only their recorded lines do.
export function Basket() {
  const [isReady, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  return (
    <section style={{ margin: 80, width: 300 }}>
      <p>{words.shipping}</p>
      {isReady && <p>{words.returns}</p>}
      <Status isReady={isReady} />
      <Total />
    </section>
  );
}
