// A graph on the stage: a disc for each of its largest components, with a dot for each vertex.
// Names appear as there is room for them. `marks` has the `selected` row.

import { cssColour, labelColour } from "./colours.js";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
export const MOST_DISCS = 600;
const MOST_DOTS = 20000;
const NAMED_DISC = 20, NAMED_DOTS = 34; // CSS pixels of a radius, and of the scale

// Sets each disc at the first free place along a spiral. Radii come largest first.
function packDiscs(radii) {
  const discs = [];
  let angle = 0, distance = 0, smallestTried = Infinity;
  for (const radius of radii) {
    if (radius < 0.8 * smallestTried) { // gaps that were passed over may fit now
      distance = 0;
      smallestTried = radius;
    }
    const gap = radius * 1.25;
    for (;;) {
      const x = 1.3 * distance * Math.cos(angle), y = distance * Math.sin(angle);
      if (discs.every((disc) => (disc.x - x) ** 2 + (disc.y - y) ** 2 >= (disc.radius + gap) ** 2)) {
        discs.push({ x, y, radius });
        break;
      }
      const turn = radius / Math.max(distance, radius) / 2;
      angle += turn;
      distance += radius * turn / (4 * Math.PI);
    }
  }
  return discs;
}

function layOut(answer) {
  const sizeOf = (row) => Number(answer.stats.size.at(row));
  const rows = Array.from({ length: answer.reply.count }, (_, row) => row)
    .sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_DISCS);
  const smallest = Math.sqrt(sizeOf(rows[0])) / 40; // keeps specks visible beside a giant
  const discs = packDiscs(rows.map((row) => Math.max(Math.sqrt(sizeOf(row)) + 0.4, smallest)));
  const dotted = rows.reduce((sum, row) => sum + sizeOf(row), 0) <= MOST_DOTS;
  const margin = discs[0].radius / 8;
  const extent = (axis, side) =>
    Math.max(...discs.map((disc) => side * disc[axis] + disc.radius)) + margin;
  const left = extent("x", -1), top = extent("y", -1);
  return {
    dotted, width: left + extent("x", 1), height: top + extent("y", 1),
    discs: discs.map(({ x, y, radius }, rank) => ({
      x: x + left, y: y + top, radius, row: rows[rank],
      members: answer.membersOf(rows[rank], dotted ? Infinity : 1),
    })),
  };
}

export function fillCircle(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function write(pen, text, x, y, room) {
  let kept = text.slice(0, 40);
  while (kept.length > 2 && pen.measureText(kept).width > room) kept = kept.slice(0, -1);
  if (kept !== text) kept = kept.slice(0, -1) + "…";
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#000a" });
  pen.strokeText(kept, x, y);
  pen.fillText(kept, x, y);
}

export function graphScene(answer, marks) {
  const { discs, dotted, width, height } = layOut(answer);

  function paintDisc(pen, { members, row, ...disc }, { left, top, scale, ratio }) {
    const x = (disc.x - left) * scale, y = (disc.y - top) * scale, radius = disc.radius * scale;
    const colour = labelColour(row), namesDots = dotted && scale >= NAMED_DOTS * ratio;
    if (Math.max(-x, -y, x - pen.canvas.width, y - pen.canvas.height) > radius) return;
    fillCircle(pen, x, y, radius, cssColour(colour, dotted ? 0.25 : 0.8));
    pen.strokeStyle = "#fff";
    if (row === marks.selected) pen.stroke();
    const dots = (dotted ? members : []).map((vertex, dot) => {
      const out = members.length > 1 ? 0.93 * Math.sqrt(dot + 0.5) * scale : 0;
      const angle = dot * GOLDEN_ANGLE;
      return [answer.idOf(vertex), x + out * Math.cos(angle), y + out * Math.sin(angle)];
    });
    for (const [, ...place] of dots) fillCircle(pen, ...place, scale / 2, cssColour(colour));
    if (namesDots) dots.forEach((dot) => write(pen, ...dot, 1.7 * scale));
    else if (radius >= NAMED_DISC * ratio) write(pen, answer.idOf(members[0]), x, y, 2 * radius);
  }

  return {
    width, height, slices: 1,
    nameSlice: () => "",
    rowAt: ({ x, y }) =>
      discs.find((disc) => Math.hypot(disc.x - x, disc.y - y) <= disc.radius)?.row ?? -1,
    placeOf: (row) => discs.find((disc) => disc.row === row),
    paint(pen, view) {
      Object.assign(pen, { font: `${12 * view.ratio}px sans-serif`, textAlign: "center",
                           textBaseline: "middle", lineWidth: 3 * view.ratio, lineJoin: "round" });
      discs.forEach((disc) => paintDisc(pen, disc, view));
    },
  };
}
