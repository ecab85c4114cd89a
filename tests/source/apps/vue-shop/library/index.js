import { h } from "vue";

export const Field = {
  name: "Field",
  inheritAttrs: false,
  setup:
    (_, { attrs }) =>
    () =>
      h("label", h("input", { class: "kit-input", ...attrs })),
};

export const Badge = {
  name: "Badge",
  setup:
    (_, { slots }) =>
    () =>
      h("span", { class: "kit-badge" }, slots.default()),
};
