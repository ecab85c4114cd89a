import react from "@vitejs/plugin-react";

export default {
  plugins: [react()],
  resolve: { alias: { react: "react18", "react-dom": "react-dom18" } },
};
