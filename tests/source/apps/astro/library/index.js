export { default as Badge } from "./Badge.astro";
export { default as Field } from "./Field.astro";
