import solid from "vite-plugin-solid";

export default { plugins: [solid()], optimizeDeps: { exclude: ["ui-kit"] } };
