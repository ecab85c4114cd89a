// Solid leaves nothing on an element. Its tree of computations knows the components around one,
// and the way into that tree is a hot-reloadable component: reading it tracks a signal, whose
// other observers are the component's instances.

import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";

interface Computation {
  value?: unknown;
  owner?: Computation;
  owned?: Computation[];
  sources?: { observers?: Computation[] }[];
  /** Its location is `file:line:column`. A library's components have none. */
  component?: { name: string; location?: string };
}

interface Solid {
  createRoot<T>(run: (dispose: () => void) => T): T;
  createComputed(run: () => void): void;
  getOwner(): Computation;
}

const REFRESHED = "[solid-refresh]";

function instancesOf(library: Solid, component: () => unknown): Computation[] {
  let instances: Computation[] = [];
  library.createRoot((dispose) => {
    library.createComputed(() => {
      void component.length;
      instances = [...(library.getOwner().sources?.[0]?.observers ?? [])];
    });
    dispose();
  });
  return instances;
}

function* ownersOf(computation?: Computation): Generator<Computation> {
  for (let at = computation; at; at = at.owner) yield at;
}

function* holders(computation: Computation, element: Element): Generator<Computation> {
  const nodes = [computation.value].flat();
  if (nodes.some((node) => node instanceof Node && node.contains(element))) yield computation;
  for (const child of computation.owned ?? []) yield* holders(child, element);
}

export async function solid(element: Element): Promise<ProbedFrame[] | undefined> {
  if (!("Solid$$" in window)) return;
  // These modules have run already, so importing them again does nothing but hand them over.
  const scripts = (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
    .filter(({ initiatorType }) => initiatorType === "script")
    .map(({ name }) => name);
  const address = scripts.find((script) => script.includes("/deps/solid-js.js"));
  if (!address) return;
  const library: Solid = await import(address);
  const modules = await Promise.all(
    scripts
      .filter((script) => script.startsWith(`${new URL(address).origin}/`))
      .filter((script) => /\.[jt]sx(\?|$)/.test(script))
      .map((script) => import(script).catch(() => ({}))),
  );

  const [innermost = []] = modules
    .flatMap((module) => Object.values<() => unknown>(module))
    .filter((value) => typeof value === "function" && value.name.startsWith(REFRESHED))
    .flatMap((component) => instancesOf(library, component))
    .flatMap((instance) => [...holders(instance, element)])
    .map((holder) => [...ownersOf(holder)])
    .toSorted((one, other) => other.length - one.length);
  const around = innermost.flatMap(({ component }) => component ?? []).slice(0, MAX_FRAMES);
  return around.map(({ location }, index) => ({
    file: location?.replace(/:\d+:\d+$/, "") ?? "",
    component: around[index - 1]?.name.replace(REFRESHED, ""),
    enclosing: true,
  }));
}
