import { h } from "vue";

const row = { first: "Same", second: "Same" };

export const cells = [
  () => h("p", { class: "cell" }, row.first),
  () => h("p", { class: "cell" }, row.second), // is .cell:nth-of-type(2)
];
