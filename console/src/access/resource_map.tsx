import { useMemo } from "preact/hooks";

import type { Resource } from "../api";
import { shortened } from "../figures";
import { Card } from "../parts/card";
import { rowsInWords } from "./access_words";
import { BOX, layOutMap, resourcesToDraw } from "./map_layout";
import { useMapView } from "./map_view";

interface Props {
  resources: Resource[];
  chosen: Resource;
  choose: (name: string) => void;
}

const SCOPE_LABELS = { public: "all rows", closed: "no rows", refused: "needs an attribute" };

function scopeInBrief(resource: Resource): string {
  const kind = resource.scopeKind;
  if (kind !== "scoped") return SCOPE_LABELS[kind];
  return resource.rows.replace("rows where ", "").replace(/^its (\S+) is a visible row of .*$/, "through $1");
}

/** A picture of what the list and the detail beside it also say, so its boxes are no stops for the keyboard. */
export function ResourceMap({ resources, chosen, choose }: Props) {
  const drawn = useMemo(() => resourcesToDraw(resources, chosen), [resources, chosen]);
  const map = useMemo(() => layOutMap(drawn, resources.length, chosen.name), [drawn, chosen]);
  const view = useMapView(map, map.boxes[drawn.indexOf(chosen)] ?? { x: 0, y: 0 });
  const actions = (
    <>
      <span class="legend" aria-hidden="true">
        <span class="dot scoped" /> scoped <span class="dot public" /> public <span class="dot refused" /> refused{" "}
        <span class="dashes" /> through relations only <span class="arrows">»</span> to many
      </span>
      <button aria-label="Zoom out" onClick={() => view.zoom(0.75)}>
        −
      </button>
      <button aria-label="Zoom in" onClick={() => view.zoom(1 / 0.75)}>
        +
      </button>
      <button onClick={view.showAll}>Fit</button>
    </>
  );
  return (
    <Card title="Map" note={map.partial && `Only the part nearest to ${chosen.name}`} actions={actions}>
      <div
        class="map"
        role="img"
        aria-label="The resources and the relations between them"
        tabIndex={0}
        ref={view.frame}
        style={{ height: `${view.naturalHeight}px` }}
        {...view.handlers}
      >
        <svg viewBox={view.viewBox}>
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
          {map.arrows.map(({ from, to, many, path }) => (
            <path
              class="arrow"
              data-chosen={from === chosen.name || to === chosen.name}
              d={path}
              marker-end={`url(#${many ? "many" : "one"})`}
            />
          ))}
          {map.arrows.map(({ from, to, label, x, y }) => (
            <text class="arrow-label" data-chosen={from === chosen.name || to === chosen.name} x={x} y={y}>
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
                <circle class={resource.scopeKind} cx="16" cy="35" r="3.5" />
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
