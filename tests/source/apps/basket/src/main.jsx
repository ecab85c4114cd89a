import { createRoot } from "react-dom/client";
import { Basket } from "./Basket.jsx";

const root = createRoot(document.getElementById("app"));
root.render(<Basket />);
import.meta.webpackHot?.accept("./Basket.jsx", () => root.render(<Basket />));
