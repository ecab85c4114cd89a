export default { devIndicators: false, turbopack: { root: process.env.WORKSPACE_ROOT } };
