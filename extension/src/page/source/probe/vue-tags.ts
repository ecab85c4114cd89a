// What a Vue template's tags were rendered with, which tells one tag in a file from another.
// Values leave the page only as 16-bit hashes, and what was typed does not leave it at all.

import type { RenderedTag } from "../../../wire.ts";
import { djb2 } from "../../hash.ts";

export interface VNode {
  type: string | symbol | Instance["type"];
  /** The component whose template has it. For a slot's content, that is not the one around it. */
  ctx?: Instance;
  key?: unknown;
  patchFlag: number;
  el?: Node;
  props?: Record<string, unknown>;
  children?: unknown;
  component?: Instance;
  suspense?: { activeBranch?: VNode };
}

type Registry = Record<string, unknown>;

export interface Instance {
  type: { __file?: string; __name?: string; name?: string; components?: Registry };
  vnode: VNode;
  subTree: VNode;
  parent?: Instance;
  devtoolsRawSetupState?: Registry;
  appContext: { components: Registry };
}

const MAX_DEPTH = 8;
const MAX_WORDS = 200;
const PRIVATE_PROP = /value$|pass|secret|token|key$/i;
/** The patch flags of fragments: those whose children may come and go, and the others. */
const [CHANGING_LIST, STABLE] = [128 | 256, 64];
/** These put no tag of their own between a template's tags. */
const TRANSPARENT = /^(Base)?(Transition|KeepAlive|Teleport|Suspense)$/;

/** src/source/rendered.rs computes the same. */
const shortHash = (text: string): number => djb2(text) & 0xffff;

export function wordHashes(code: string): number[] {
  return [...new Set(code.match(/\w+/g))].slice(0, MAX_WORDS).map(shortHash);
}

function childrenOf({ component, suspense, children }: VNode): VNode[] {
  const all = component ? [component.subTree] : suspense ? [suspense.activeBranch] : children;
  return Array.isArray(all) ? all.filter((child) => child?.type) : [];
}

function isTagOf(owner: Instance, { ctx, type }: VNode): boolean {
  const name = typeof type === "string" || typeof type === "symbol" ? "" : type.name;
  return (ctx ?? owner) === owner && typeof type !== "symbol" && !TRANSPARENT.test(name ?? "");
}

/** Vue copies nodes, so the same tag is known by what it mounted. */
const isSame = (one: VNode, other: VNode): boolean =>
  one.type === other.type &&
  (other.component ? one.component === other.component : one.el === other.el);

/** The nodes from `from` down to `target`. Only the components around the element are entered. */
function pathTo(target: VNode, from: VNode, around: Set<Instance>): VNode[] | undefined {
  if (isSame(from, target)) return [from];
  if (from.component && !around.has(from.component)) return;
  for (const child of childrenOf(from)) {
    const path = pathTo(target, child, around);
    if (path) return [from, ...path];
  }
  return undefined;
}

/** The outermost of the owner's tags among `nodes` and under them. */
function tagsAmong(nodes: VNode[], owner: Instance): VNode[] {
  return nodes.flatMap((node) =>
    isTagOf(owner, node) ? [node] : tagsAmong(childrenOf(node), owner),
  );
}

function namesOf({ type }: VNode, owner: Instance): string[] {
  if (typeof type === "string" || typeof type === "symbol") return [String(type)];
  const known = [owner.devtoolsRawSetupState, owner.type.components, owner.appContext.components];
  const aliases = known.flatMap((all = {}) => Object.keys(all).filter((key) => all[key] === type));
  return [...new Set([...aliases, type.name ?? [], type.__name ?? []].flat())];
}

function propsOf({ props }: VNode): RenderedTag["props"] {
  return Object.entries(props ?? {}).map(([name, value]) => [
    name,
    typeof value === "string" && !PRIVATE_PROP.test(name) ? shortHash(value) : null,
  ]);
}

/** The tag that made `vnode`, then the tags around it in its owner's template. */
export function renderedTags(vnode: VNode, owner: Instance, around: Set<Instance>): RenderedTag[] {
  const found = pathTo(vnode, owner.subTree, around);
  const tags: RenderedTag[] = [];
  let branches: number[] = [];
  let level = [owner.subTree];
  for (const node of found ?? [vnode]) {
    // The compiler numbers the branches of conditions, and makes that number the key.
    if (typeof node.key === "number" && node.key === node.key >>> 0) branches.push(node.key);
    if (!isTagOf(owner, node) && !isSame(node, vnode)) continue;
    const alike = found ? tagsAmong(level, owner).filter(({ type }) => type === node.type) : [];
    const classes = node.props?.class;
    tags.unshift({
      names: namesOf(node, owner),
      props: propsOf(node),
      classes: typeof classes === "string" ? classes.split(/\s+/).map(shortHash) : [],
      branches: branches.toReversed(),
      place: alike.includes(node) ? [alike.indexOf(node), alike.length] : undefined,
    });
    [branches, level] = [[], childrenOf(node)];
  }
  return tags.slice(0, MAX_DEPTH);
}

/** Whether the node at `depth` is the fragment of a `v-for`. */
function isList(path: VNode[], depth: number): boolean {
  const node = path[depth];
  if (!node || node.patchFlag < 0) return false;
  if (node.patchFlag & CHANGING_LIST) return true;
  // A loop over a constant is stable. So are slots and branches, which have keys, a template with
  // several roots, and a loop's round with several tags.
  const isRoot = depth === 0 || Boolean(path[depth - 1]!.component);
  return (
    Boolean(node.patchFlag & STABLE) && node.key === null && !isRoot && !isList(path, depth - 1)
  );
}

/** The way to a tag through its owner's template. The rounds of a `v-for` have the same. */
export function tagPathOf(
  vnode: VNode,
  owner: Instance,
  around: Set<Instance>,
): string | undefined {
  const path = pathTo(vnode, owner.subTree, around);
  const steps = path?.map((node, depth) => {
    const parent = path[depth - 1];
    const isFragment = typeof node.type === "symbol";
    // Of another component's nodes only its slots count. Their keys are `_` and their names.
    if ((node.ctx ?? owner) !== owner) {
      return isFragment && String(node.key).startsWith("_") ? shortHash(String(node.key)) : [];
    }
    if (isList(path, depth - 1)) return "each";
    const index = parent ? childrenOf(parent).indexOf(node) : 0;
    const branch = typeof node.key === "number" ? node.key : "";
    return `${index} ${branch} ${isFragment ? "" : namesOf(node, owner)[0]}`;
  });
  return steps?.flat().join("/");
}
