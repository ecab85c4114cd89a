import { useEffect } from "react";
import { hydrateRoot } from "react-dom/client";

function Page() {
  useEffect(() => void (window.hydrated = true), []);
  return (
    <html lang="en">
      <head>
        <title>Shop</title>
      </head>
      <body>
        <button id="buy">Buy</button>
        <button id="wish">Wish</button>
        <script src="/app.js" />
      </body>
    </html>
  );
}

window.problems = [];
window.hydrate = () =>
  hydrateRoot(document, <Page />, { onRecoverableError: (error) => window.problems.push(`${error}`) });
