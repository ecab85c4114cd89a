import { buildSync } from "../../extension/node_modules/esbuild/lib/main.js";

/** The minified bytes that importing a package adds to a React app. */
export function addedBytes(name) {
  const { outputFiles } = buildSync({
    stdin: { contents: `export * from "${name}"`, resolveDir: import.meta.dirname },
    external: ["react", "react-dom"],
    format: "esm",
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles[0].contents.length;
}
