import { useMemo } from "preact/hooks";

import type { Resource } from "../api";
import { shortened } from "../figures";
import { Card } from "../parts/card";
import { rowsInWords, scopeKind } from "./access_words";
import { BOX, layOutMap, resourcesToDraw } from "./map_layout";

interface Props {
  resources: Resource[];
  chosen: Resource;
  choose: (name: string) => void;
}

const SCOPE_LABELS = { public: "all rows", closed: "no rows", refused: "needs an attribute" };

function scopeInBrief(resource: Resource): string {
  const kind = scopeKind(resource);
  if (kind !== "scoped") return SCOPE_LABELS[kind];
  return resource.rows.replace("rows where ", "").replace(/^its (\S+) is a visible row of \S+$/, "through $1");
}

/** A picture of what the list and the detail beside it also say, so it adds no stops for the keyboard. */
export function ResourceMap({ resources, chosen, choose }: Props) {
  const drawn = useMemo(() => resourcesToDraw(resources, chosen), [resources, chosen]);
  const map = useMemo(() => layOutMap(drawn, resources.length), [drawn]);
  const legend = (
    <span class="legend" aria-hidden="true">
      <span class="dot scoped" /> scoped <span class="dot public" /> public <span class="dashes" /> through relations
      only <span class="arrows">»</span> to many
    </span>
  );
  return (
    <Card title="Map" note={map.partial && `Only the part nearest to ${chosen.name}`} actions={legend}>
      <div class="map" role="img" aria-label="The resources and the relations between them" tabIndex={0}>
        <svg
          viewBox={`0 0 ${map.width} ${map.height}`}
          style={{ maxWidth: `${map.width}px`, minWidth: `${0.7 * map.width}px` }}
        >
          <defs>
            {["M7 1l5 4-5 4", "M7 1l5 4-5 4M2 1l5 4-5 4"].map((d, index) => (
              <marker
                id={index ? "many" : "one"}
                markerUnits="userSpaceOnUse"
                markerWidth="14"
                markerHeight="10"
                refX="13"
                refY="5"
                orient="auto"
              >
                <path d={d} />
              </marker>
            ))}
          </defs>
          {map.arrows.map(({ from, many, path }) => (
            <path
              class="arrow"
              data-chosen={from === chosen.name}
              d={path}
              marker-end={`url(#${many ? "many" : "one"})`}
            />
          ))}
          {map.arrows.map(({ from, label, x, y }) => (
            <text class="arrow-label" data-chosen={from === chosen.name} x={x} y={y}>
              {label}
            </text>
          ))}
          {drawn.map((resource, index) => {
            const { x = 0, y = 0 } = map.boxes[index] ?? {};
            return (
              <g
                class="box"
                data-chosen={resource === chosen}
                data-root={resource.root}
                transform={`translate(${x - BOX.width / 2} ${y - BOX.height / 2})`}
                onClick={() => choose(resource.name)}
              >
                <title>{`${resource.name}: ${rowsInWords(resource)}`}</title>
                <rect {...BOX} rx="8" />
                <text class="name" x="12" y="21">
                  {shortened(resource.name, 22)}
                </text>
                <circle class={scopeKind(resource)} cx="16" cy="35" r="3.5" />
                <text class="scope" x="25" y="39">
                  {shortened(scopeInBrief(resource), 24)}
                </text>
              </g>
            );
          })}
        </svg>
      </div>
    </Card>
  );
}
