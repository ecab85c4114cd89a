import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../panel/controls.tsx";

// The browser takes no picture without the user's click under any narrower permission.
const EVERY_SITE = { origins: ["<all_urls>"] };

interface Props {
  origins: string[];
  forget(origin: string): void;
}

export function Access({ origins, forget }: Props): JSX.Element {
  const [granted, setGranted] = useState(false);
  const look = () => void chrome.permissions.contains(EVERY_SITE).then(setGranted);
  useEffect(() => {
    look();
    chrome.permissions.onAdded.addListener(look);
    chrome.permissions.onRemoved.addListener(look);
  }, []);

  return (
    <section>
      <div class="title">
        <h2 id="access">Let agents reach your sites without a click</h2>
        <Button
          class="switch"
          role="switch"
          aria-labelledby="access"
          aria-checked={granted}
          onClick={() => void chrome.permissions[granted ? "remove" : "request"](EVERY_SITE)}
        />
      </div>
      <p class="muted">
        While this is off, an agent sees a tab only after you press the extension's button on it.
        While it is on, an agent also sees any tab on the sites below. The browser asks for access
        to all sites, but only these are reached, with the frames that they embed.
      </p>
      <h3>Sites on which you have opened the overlay</h3>
      {origins.length === 0 ? (
        <p class="muted">None yet. Press the extension's button on a page to start.</p>
      ) : (
        <ul>
          {origins.map((origin) => (
            <li key={origin}>
              <span class="grow">{origin}</span>
              <Button class="link" aria-label={`Forget ${origin}`} onClick={() => forget(origin)}>
                Forget
              </Button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
