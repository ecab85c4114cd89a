// Each is its key in capitals, which no search of the files finds.
export const words = new Proxy({}, { get: (_, key) => String(key).toUpperCase() });
