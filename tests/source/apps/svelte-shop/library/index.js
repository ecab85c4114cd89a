export { default as Badge } from "./Badge.svelte";
export { default as Field } from "./Field.svelte";
