// Loaded into each dev server. Some ask a registry whether they are outdated.

const { fetch } = globalThis;

globalThis.fetch = async (request, options) => {
  const { hostname } = new URL(request.url ?? request);
  if (!["127.0.0.1", "localhost", ""].includes(hostname)) throw new Error(`Offline: ${hostname}`);
  return fetch(request, options);
};
