// A graph's path on the stage, winding from side to side. Names appear as there is room for them.

import { cssColour, distanceColour } from "./colours.js";
import { fillCircle, write } from "./graph_scene.js";

const CELL_WIDTH = 1.6; // of a step, whose height is 1
const NAMED_SCALE = 34, MOST_RADIUS = 14; // in CSS pixels

export function pathScene(answer, path) {
  const [length] = path.shape, columns = Math.min(length, Math.max(4, Math.ceil(Math.sqrt(length))));
  const across = (line, column) => line % 2 ? columns - 1 - column : column;
  function centreOf(step) {
    const line = Math.floor(step / columns);
    return { x: (across(line, step % columns) + 0.5) * CELL_WIDTH, y: line + 0.5 };
  }

  function paint(pen, { left, top, scale, ratio }) {
    const first = Math.max(0, Math.floor(top) - 1) * columns;
    const stop = Math.min(length, Math.ceil(top + pen.canvas.height / scale + 1) * columns);
    const dots = Array.from({ length: stop - first }, (_, i) => {
      const { x, y } = centreOf(first + i);
      return { step: first + i, x: (x - left) * scale, y: (y - top) * scale };
    });
    const radius = Math.min(scale / 5, MOST_RADIUS * ratio);
    Object.assign(pen, { strokeStyle: "#ff2d40", lineWidth: Math.min(3 * ratio, scale / 3) });
    pen.beginPath();
    for (const { x, y } of dots) pen.lineTo(x, y);
    pen.stroke();
    Object.assign(pen, { font: `${12 * ratio}px sans-serif`, textAlign: "center", textBaseline: "top",
                         lineWidth: 3 * ratio, lineJoin: "round" });
    for (const { step, x, y } of radius >= ratio ? dots : []) {
      fillCircle(pen, x, y, radius, cssColour(distanceColour(step / (length - 1 || 1))));
      if (scale >= NAMED_SCALE * ratio)
        write(pen, String(path.at(step)), x, y + radius + 3 * ratio, 0.95 * CELL_WIDTH * scale);
    }
  }

  return {
    width: columns * CELL_WIDTH, height: Math.ceil(length / columns), slices: 1, paint,
    nameSlice: () => "",
    placeOf: () => null,
    rowAt({ x, y }) {
      const step = Math.floor(y) * columns + across(Math.floor(y), Math.floor(x / CELL_WIDTH));
      return step < length ? answer.rowAt(answer.findVertex(String(path.at(step)))) : -1;
    },
  };
}
