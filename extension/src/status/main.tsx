// The status page: the connection, its diagnosis, and what agents may reach.

import { render } from "preact";
import type { StatusForWorker, WorkerForStatus } from "../shared/messages.ts";
import { connectToWorker, type Peer } from "../shared/peer.ts";
import { followStoredKeys } from "../shared/stored-keys.ts";
import { adoptStyles } from "../shared/styles.ts";
import { watchTheme } from "../shared/theme.ts";
import { Access } from "./Access.tsx";
import { Connection } from "./Connection.tsx";
import { Keys } from "./Keys.tsx";
import css from "./status.css";

watchTheme((theme) => (document.documentElement.dataset.theme = theme));
adoptStyles(document, css);
followStoredKeys();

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
          forget={(origin) => worker.notify("forgetOrigin", origin)}
        />
        <Keys />
      </main>,
      document.body,
    );
  },
});
