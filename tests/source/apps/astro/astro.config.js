export default { vite: { resolve: { noExternal: ["ui-kit"] } } };
