import { jsx } from "react/jsx-runtime";

const Input = (props) => jsx("input", { className: "kit-input", ...props });
export const Field = (props) => jsx("label", { children: jsx(Input, props) });
export const Badge = (props) => jsx("span", { className: "kit-badge", ...props });
