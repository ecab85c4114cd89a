import { once } from "node:events";
import { createServer } from "node:http";
import { extname } from "node:path";
import sirv from "sirv";

const TYPES = { ".js": "text/javascript", ".css": "text/css", ".pdf": "application/pdf" };

/** Serves a folder, a request handler, or `{ "/path": body or handler }` on loopback. */
export async function servePages(pages) {
  const server = createServer(handlerFor(pages));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function handlerFor(pages) {
  if (typeof pages === "string") return sirv(pages, { dev: true });
  if (typeof pages === "function") return pages;
  return (request, response) => {
    const [path] = request.url.split("?");
    // Looked up each time, so that a test can change a page as a fix would.
    const page = pages[path];
    if (typeof page === "function") return page(request, response);
    const type = TYPES[extname(path)] ?? "text/html; charset=utf-8";
    response.writeHead(page === undefined ? 404 : 200, { "content-type": type }).end(page);
  };
}
