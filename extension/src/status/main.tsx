// The status page: the connection, its diagnosis, and what agents may reach.

import { render } from "preact";
import { adoptStyles } from "../panel/styles.ts";
import type { StatusForWorker, WorkerForStatus } from "../shared/messages.ts";
import { connectToWorker, type Peer } from "../shared/peer.ts";
import { Access } from "./Access.tsx";
import { Connection } from "./Connection.tsx";
import css from "./status.css";

const dark = matchMedia("(prefers-color-scheme: dark)");
const applyTheme = () => (document.documentElement.dataset.theme = dark.matches ? "dark" : "light");
dark.addEventListener("change", applyTheme);
applyTheme();
adoptStyles(document, css);

const worker: Peer<WorkerForStatus> = connectToWorker<WorkerForStatus, StatusForWorker>("status", {
  show(overview) {
    render(
      <main>
        <header>
          <img src="icons/128.png" alt="" width={40} height={40} />
          <div>
            <h1>Annotation Overlay</h1>
            <p class="muted">Version {chrome.runtime.getManifest().version_name}</p>
          </div>
        </header>
        <Connection {...overview} diagnose={() => worker.call("diagnose")} />
        <Access
          origins={overview.origins}
          forget={(origin) => worker.tell("forgetOrigin", origin)}
        />
      </main>,
      document.body,
    );
  },
});
