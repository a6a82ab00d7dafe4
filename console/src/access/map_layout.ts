// Places resources and relations, with dagre.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

import type { Resource } from "../api";
import { shortened } from "../figures";

/** Past these a map is no longer read at a glance. */
const MOST_BOXES = 16;
const MOST_ARROWS = 40;
/** The chosen resource's own neighbours and relations come first, and have more room. */
const MOST_OWN = 120;
export const BOX = { width: 196, height: 50 };
const LETTER_WIDTH = 6.7;

export interface MapLayout {
  width: number;
  height: number;
  /** In the order of the resources drawn. */
  boxes: Point[];
  arrows: (Point & { from: string; to: string; label: string; many: boolean; path: string })[];
  /** Some resource or relation was left out. */
  partial: boolean;
}

/** All of them, or else those nearest to `centre`. */
export function resourcesToDraw(resources: Resource[], centre: Resource): Resource[] {
  if (resources.length <= MOST_BOXES) return resources;
  const leadsTo = (from: Resource, to: Resource) =>
    from.relations.some(({ target, via }) => target === to.name || via === to.name);
  const near = new Set([centre]);
  for (const each of near) {
    for (const next of resources) {
      if (near.size < (each === centre ? MOST_OWN : MOST_BOXES) && (leadsTo(each, next) || leadsTo(next, each)))
        near.add(next);
    }
  }
  return [...near];
}

/** A curve from the first point to the last, rounding the corners between. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

export function layOutMap(drawn: Resource[], total: number, centre: string): MapLayout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 18, edgesep: 12, ranksep: 36, marginx: 8, marginy: 8 });
  // A name such as `constructor` must not become a key in the library's objects.
  const ids = new Map(drawn.map(({ name }, index) => [name, `r${index}`]));
  for (const id of ids.values()) graph.setNode(id, { ...BOX });
  const relations = drawn.flatMap(({ name: from, relations }) =>
    relations
      .filter(({ target }) => ids.has(target))
      .map(({ name, target: to, many }) => ({ from, to, many, label: shortened(name, 22) })),
  );
  const isOwn = ({ from, to }: { from: string; to: string }) => from === centre || to === centre;
  const own = relations.filter(isOwn).slice(0, 2 * MOST_OWN);
  const kept = new Set([
    ...own,
    ...relations.filter((each) => !isOwn(each)).slice(0, Math.max(0, MOST_ARROWS - own.length)),
  ]);
  const edges = relations
    .filter((each) => kept.has(each))
    .map((relation, index) => {
      const edge: EdgeLabel = { width: relation.label.length * LETTER_WIDTH, height: 14, labelpos: "c" };
      graph.setEdge(ids.get(relation.from) ?? "", ids.get(relation.to) ?? "", edge, `e${index}`);
      return { relation, edge };
    });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: [...ids.values()].map((id) => ({ x: graph.node(id).x ?? 0, y: graph.node(id).y ?? 0 })),
    arrows: edges.map(({ relation, edge: { x = 0, y = 0, points = [] } }) => ({
      ...relation,
      x,
      y,
      path: curve(points),
    })),
    partial: drawn.length < total || relations.length > kept.size,
  };
}
