// Zoom and pan for the map.
import type { Point } from "@dagrejs/dagre";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Below this the labels cannot be read, so a larger map starts on its chosen box. */
const SMALLEST_AT_FIRST = 0.7;
const MARGIN = 28;
const DRAG_STARTS_AT = 4;
const KEY_STEPS: Record<string, Point> = {
  ArrowLeft: { x: -60, y: 0 },
  ArrowRight: { x: 60, y: 0 },
  ArrowUp: { x: 0, y: -60 },
  ArrowDown: { x: 0, y: 60 },
};

/** `x` and `y` are the point of the map that is in the middle of the frame. */
interface View extends Point {
  scale: number;
}

export function useMapView(map: { width: number; height: number }, focus: Point) {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 1, height: 1 });
  const [moved, setMoved] = useState<View>();
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([entry]) => entry?.contentRect.width && setSize(entry.contentRect));
    if (frame.current) watcher.observe(frame.current);
    return () => watcher.disconnect();
  }, []);
  useLayoutEffect(() => setMoved(undefined), [map.width, map.height, focus.x, focus.y]);

  const fitting = Math.min(1, size.width / (map.width + MARGIN), size.height / (map.height + MARGIN));
  const whole = { x: map.width / 2, y: map.height / 2, scale: fitting };
  const within = (at: number, length: number, room: number) => {
    const half = (room / SMALLEST_AT_FIRST - MARGIN) / 2;
    return length <= 2 * half ? length / 2 : Math.min(Math.max(at, half), length - half);
  };
  const nearFocus = {
    x: within(focus.x, map.width, size.width),
    y: within(focus.y, map.height, size.height),
    scale: SMALLEST_AT_FIRST,
  };
  const view = moved ?? (fitting >= SMALLEST_AT_FIRST ? whole : nearFocus);
  const zoom = (factor: number) =>
    setMoved({ ...view, scale: Math.min(3, Math.max(fitting / 2, view.scale * factor)) });
  const pan = ({ x, y }: Point) => setMoved({ ...view, x: view.x + x / view.scale, y: view.y + y / view.scale });

  const handlers = {
    onPointerDown: (down: PointerEvent) => {
      const ended = new AbortController();
      const drag = ({ clientX, clientY }: PointerEvent) => {
        const by = { x: down.clientX - clientX, y: down.clientY - clientY };
        if (Math.hypot(by.x, by.y) < DRAG_STARTS_AT) return;
        // The click that ends a drag then goes to the frame, and chooses no box.
        frame.current?.setPointerCapture(down.pointerId);
        pan(by);
      };
      addEventListener("pointermove", drag, ended);
      for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => ended.abort(), ended);
    },
    // The wheel alone scrolls the page. A pinch arrives as the wheel with Ctrl.
    onWheel: (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 300));
    },
    onKeyDown: (event: KeyboardEvent) => {
      const step = KEY_STEPS[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      pan(step);
    },
  };
  const [width, height] = [size.width / view.scale, size.height / view.scale];
  const viewBox = `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`;
  return { frame, viewBox, handlers, zoom, showAll: () => setMoved(whole), naturalHeight: map.height + MARGIN };
}
