import { h } from "vue";
import Action from "./Action.vue";

const row = { first: "Same", second: "Same" };

export const cells = [
  () => h("p", { class: "cell" }, row.first),
  () => h("p", { class: "cell" }, row.second), // is .cell:nth-of-type(2)
];

export const badge = () => h(Action, { kind: "new" }, () => row.first); // is aside button
