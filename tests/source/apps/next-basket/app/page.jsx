export { Basket as default } from "../src/Basket.jsx";
