// Fails if folders of lib/server, or files of the SDK, import each other in a circle. Type imports count too.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** Each area, and how many parts of a path name one of its members. */
const AREAS = { "lib/server": 3, sdk: 2 };

function importsOf(file) {
  const names = [...readFileSync(file, "utf8").matchAll(/(?:from |import ?\(?)"([.@][^"]*)"/g)].map(([, name]) => name);
  return names.map((name) => (name.startsWith("@/") ? name.slice(2) : posix.join(posix.dirname(file), name)));
}

function graphOf(area, depth) {
  const memberOf = (path) =>
    path
      .replace(/\.[jt]s$/, "")
      .split("/")
      .slice(0, depth)
      .join("/");
  const graph = new Map();
  for (const name of readdirSync(area, { recursive: true }).filter((each) => each.endsWith(".ts"))) {
    const file = posix.join(area, name.replaceAll("\\", "/"));
    const others = importsOf(file)
      .map(memberOf)
      .filter((member) => member.startsWith(area) && member !== memberOf(file));
    graph.set(memberOf(file), new Set([...(graph.get(memberOf(file)) ?? []), ...others]));
  }
  return graph;
}

function findCircle(graph, path, cleared) {
  const member = path.at(-1);
  if (path.indexOf(member) < path.length - 1) return path.slice(path.indexOf(member));
  if (cleared.has(member)) return undefined;
  for (const next of graph.get(member) ?? []) {
    const circle = findCircle(graph, [...path, next], cleared);
    if (circle) return circle;
  }
  cleared.add(member);
}

for (const [area, depth] of Object.entries(AREAS)) {
  const [graph, cleared] = [graphOf(area, depth), new Set()];
  const circle = [...graph.keys()].map((member) => findCircle(graph, [member], cleared)).find(Boolean);
  if (!circle) continue;
  console.error(`These import each other in a circle: ${circle.join(" → ")}`);
  process.exitCode = 1;
}
