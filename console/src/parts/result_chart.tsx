import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { useContext, useEffect, useRef, useState } from "preact/hooks";

import { shortened } from "../figures";
import { Dark } from "./dark";
import type { ChartShape } from "./chart_shape";

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Legend, Tooltip);

type Measure = ChartShape["measures"][number];

/** How a figure in a unit is shown. */
type Format = (value: number, unit: string) => string;

function configure(
  canvas: HTMLCanvasElement,
  shape: ChartShape,
  { series, unit }: Measure,
  format: Format,
): ChartConfiguration {
  const { labels, times } = shape;
  // A canvas knows no CSS variables, so each is resolved through the element's own colour.
  const colour = (name: string) => {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  };
  Chart.defaults.color = colour("quiet");
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const datasets = series.map(({ name, values }, index) => ({
    label: name,
    data: times ? values.map((y, at) => ({ x: times[at] ?? 0, y })) : values,
    backgroundColor: colour(`series-${index}`),
    borderColor: colour(`series-${index}`),
    borderWidth: times ? 2 : 0,
    borderRadius: 4,
    maxBarThickness: 64,
    pointRadius: labels.length > 60 && series.length === 1 ? 1 : 3.5,
  }));
  const labelAt = (value: string | number) =>
    shortened(labels[times?.indexOf(Number(value)) ?? Number(value)] ?? "", 25);
  const line = { color: colour("line") };
  return {
    type: times ? "line" : "bar",
    data: { labels: times ? undefined : labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: {
          display: series.length > 1,
          position: "bottom",
          labels: { boxWidth: 8, boxHeight: 8, usePointStyle: true },
        },
        tooltip: {
          callbacks: {
            title: ([item]) => labels[item?.dataIndex ?? 0],
            label: ({ dataset, parsed }) => `${dataset.label ?? ""}: ${format(parsed.y ?? 0, unit)}`,
          },
        },
      },
      scales: {
        x: {
          type: times ? "linear" : "category",
          ...(times && {
            bounds: "data",
            afterBuildTicks: (axis: { ticks: { value: number }[] }) => (axis.ticks = times.map((value) => ({ value }))),
          }),
          offset: true,
          grid: { display: false },
          border: line,
          ticks: { callback: labelAt, maxRotation: times ? 0 : 45, autoSkipPadding: 16 },
        },
        y: {
          beginAtZero: true,
          grid: line,
          border: { display: false },
          ticks: { maxTicksLimit: 6, callback: (value) => format(Number(value), unit) },
        },
      },
    },
  };
}

export function ResultChart({ shape, format }: { shape: ChartShape; format?: Format }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [name, choose] = useState("");
  const measure = shape.measures.find((each) => each.name === name) ?? shape.measures[0];
  const dark = useContext(Dark);
  useEffect(() => {
    if (!canvas.current || !measure) return;
    const chart = new Chart(
      canvas.current,
      configure(canvas.current, shape, measure, format ?? ((value) => value.toLocaleString())),
    );
    return () => chart.destroy();
  }, [shape, measure, dark]);
  if (!measure) return null;
  return (
    <figure class="chart">
      <figcaption>
        {shape.measures.length === 1 ? (
          <strong>{measure.name}</strong>
        ) : (
          <select
            aria-label="The figure to chart"
            value={measure.name}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            {shape.measures.map((each) => (
              <option value={each.name}>{each.name}</option>
            ))}
          </select>
        )}{" "}
        by {shape.by} <span class="unit">{format ? measure.unit.replace(/^currency:/, "") : measure.unit}</span>
      </figcaption>
      <div>
        <canvas
          ref={canvas}
          role="img"
          aria-label={`${shape.times ? "Line" : "Bar"} chart of ${measure.name} by ${shape.by}`}
        />
      </div>
    </figure>
  );
}
