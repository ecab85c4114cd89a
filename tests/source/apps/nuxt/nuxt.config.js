export default { compatibilityDate: "2025-07-15", devtools: { enabled: false }, telemetry: false };
