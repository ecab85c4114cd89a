// Reads a component's compiled code. In development each tag becomes a call whose last argument
// says where the tag is written:
//
//   jsxDEV("p", { className: "note", children: text }, key, false, { lineNumber: 20, ... })
//
// React 19 drops that argument, but the function's text still has it, and is never outdated.

/** One tag of a component. */
export interface JsxCall {
  /** As the code has it: an element's name in quotes, or what names a component. */
  type: string;
  /** The names of its props, each with its value if that is a plain string. */
  props: Map<string, string | undefined>;
  /** It may have more props than those. */
  hasSpread: boolean;
  /** The tag whose children it is among, and its place there. Fragments do not count. */
  parent?: JsxCall;
  childIndex: number;
  /** The columns that a stack trace may give for it. Unknown on the function's first line. */
  columns?: number[];
  file?: string;
  /** Line and column in the source file. */
  place?: [number, number];
}

/** A bracket that is still open. */
interface Bracket {
  commas: number;
  /** Set on a call's parentheses. */
  call?: JsxCall;
  isFragment?: boolean;
  /** Set on the braces around a call's props, with the prop that is being read. */
  propsOf?: JsxCall;
  prop?: string;
  isChildList?: boolean;
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TOKEN = new RegExp(
  String.raw`${STRING}|\`(?:\\.|[^\`\\])*\`|/\*[^]*?\*/|//.*|[()[\]{},]`,
  "g",
);
const CALLEE = /(\w*jsx\w*)$|jsx\w*["'\])]+$/;
const TYPE = /[^,]*/y;
const PROP = /\s*(?:(\.\.\.)|["']?([\w$:-]+?)["']?\s*(?=[,}]|:\s)(?::\s*"([^"\\\n]*)"\s*[,}])?)/y;
const PLACE =
  /\s*{\s*fileName: (?:("(?:\\.|[^"\\])*")|[\w$]+),\s*lineNumber: (\d+),\s*columnNumber: (\d+)/y;

/** How far below its start a call's end is looked for. */
const MAX_LINES = 3000;

const parsed = new WeakMap<object, JsxCall[]>();

/** The tags in a function. Code that is compiled for production gives them no place. */
export function callsIn(component: unknown): JsxCall[] {
  if (typeof component !== "function") return [];
  if (!parsed.has(component)) {
    const code = Function.prototype.toString.call(component);
    parsed.set(component, code.includes("jsx") ? parse(code) : []);
  }
  return parsed.get(component)!;
}

/** The call at a stack trace's place in a script. */
export function callAt(lines: string[], line: number, column: number): JsxCall | undefined {
  const text = lines[line - 1] ?? "";
  const opening = text.indexOf("(", column - 1);
  if (opening < 0 || !CALLEE.test(text.slice(Math.max(0, opening - 20), opening))) return;
  const code = [`jsxDEV${text.slice(opening)}`, ...lines.slice(line, line + MAX_LINES)].join("\n");
  const [call] = parse(code, true);
  return call?.place && call;
}

function parse(code: string, isOneCall = false): JsxCall[] {
  const calls: JsxCall[] = [];
  const open: Bracket[] = [];
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    const following = (pattern: RegExp) => ((pattern.lastIndex = index + 1), pattern.exec(code));
    const before = code.slice(Math.max(0, index - 20), index);
    const outer = open.at(-1);
    if (token === "(") {
      const callee = CALLEE.exec(before);
      const type = callee && following(TYPE)![0].trim();
      const isFragment = !!type && /Fragment\W*$/.test(type);
      const call = type && !isFragment ? newCall(open, type) : undefined;
      const lineStart = call ? code.lastIndexOf("\n", index) : -1;
      // Browsers give the start of a plain name, and else the parenthesis.
      if (call && lineStart >= 0) {
        call.columns = [0, callee![1]?.length ?? 0].map((back) => index - lineStart - back);
      }
      if (call) calls.push(call);
      open.push({ commas: 0, call, isFragment });
    } else if (token === "[") {
      open.push({ commas: 0, isChildList: !!outer?.propsOf && before.endsWith("children: ") });
    } else if (token === "{") {
      open.push({ commas: 0, propsOf: outer?.commas === 1 ? outer.call : undefined });
      readProp(open.at(-1)!, following);
    } else if (token === "," && outer) {
      outer.commas++;
      readProp(outer, following);
      const [, file, line, column] = (outer.call && following(PLACE)) || [];
      if (line) {
        outer.call!.file = file && JSON.parse(file);
        outer.call!.place = [Number(line), Number(column)];
      }
    } else if (token.length === 1) open.pop();
    if (isOneCall && open.length === 0) break;
  }
  return calls;
}

function newCall(open: Bracket[], type: string): JsxCall {
  const at = open.findLastIndex(({ propsOf, isFragment }) => propsOf || isFragment);
  const [props, list] = [open[at], open[at + 1]];
  return {
    type,
    props: new Map(),
    hasSpread: false,
    parent: props?.prop === "children" ? props.propsOf : undefined,
    childIndex: list?.isChildList ? list.commas : 0,
  };
}

function readProp(bracket: Bracket, following: (pattern: RegExp) => string[] | null): void {
  const call = bracket.propsOf;
  if (!call) return;
  const [, spread, name, value] = following(PROP) ?? [];
  bracket.prop = name;
  if (name) call.props.set(name, value);
  if (!spread) return;
  call.hasSpread = true;
  // A spread may replace the values before it.
  for (const earlier of call.props.keys()) call.props.set(earlier, undefined);
}
