import { createRoot } from "react-dom/client";
import Guide from "./Guide.mdx";

createRoot(document.getElementById("app")).render(<Guide />);
