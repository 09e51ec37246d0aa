// The stage: the daemon's picture of an image, or a graph's components, with marks on top.

import { byId } from "./elements.js";

const canvas = byId("picture"), marks = byId("marks");
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MOST_DISCS = 600, MOST_DOTS = 20000;

function resize(width, height) {
  Object.assign(canvas, { width, height });
  marks.setAttribute("viewBox", `0 0 ${width} ${height}`);
  canvas.classList.toggle("enlarged", scale() >= 2);
  return canvas.getContext("2d");
}

function scale() {
  const box = canvas.getBoundingClientRect();
  return Math.min(box.width / canvas.width, box.height / canvas.height);
}

export async function showImage(blob, signal) {
  const bitmap = await createImageBitmap(blob);
  signal.throwIfAborted();
  resize(bitmap.width, bitmap.height).drawImage(bitmap, 0, 0);
}

// The [y, x] under the pointer, or null if it is off the picture.
export function pixelAt(event) {
  const box = canvas.getBoundingClientRect();
  const y = Math.floor((event.clientY - box.top - box.height / 2) / scale() + canvas.height / 2);
  const x = Math.floor((event.clientX - box.left - box.width / 2) / scale() + canvas.width / 2);
  return y >= 0 && x >= 0 && y < canvas.height && x < canvas.width ? [y, x] : null;
}

function replaceMarks(tag, shapes) {
  marks.querySelectorAll(tag).forEach((old) => old.remove());
  for (const attributes of shapes) {
    const mark = document.createElementNS(marks.namespaceURI, tag);
    Object.entries(attributes).forEach(([name, value]) => mark.setAttribute(name, value));
    marks.append(mark);
  }
}

export function markPoints(points) {
  replaceMarks("circle", points.map(([y, x]) => ({ cx: x + 0.5, cy: y + 0.5, r: 6 / scale() })));
}

// The picture's own path is one pixel wide, which vanishes when a large image is scaled down.
export function markPath(path) {
  const points = path.map(([y, x]) => `${x + 0.5},${y + 0.5}`).join(" ");
  replaceMarks("polyline", points ? [{ points }] : []);
}

// Each box is [[top, left], [bottom, right]].
export function markBoxes(boxes) {
  replaceMarks("rect", boxes.map(([[y, x], [bottom, right]]) =>
    ({ x, y, width: right - x, height: bottom - y })));
}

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

// A disc for each of the largest components, with a dot for each vertex if there are few.
// Returns how many it drew.
export function showComponents(sizes) {
  const shown = sizes.slice(0, MOST_DISCS);
  const smallest = Math.sqrt(shown[0]) / 40; // keeps specks visible beside a giant
  const discs = packDiscs(shown.map((size) => Math.max(Math.sqrt(size) + 0.4, smallest)));
  const pen = resize(1600, 1200);
  const reach = (axis) => Math.max(...discs.map((disc) => Math.abs(disc[axis]) + disc.radius));
  const zoom = 0.48 * Math.min(canvas.width / reach("x"), canvas.height / reach("y"));
  pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2, canvas.height / 2);

  const fillCircle = (x, y, radius) => {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  const dotted = shown.reduce((sum, size) => sum + size, 0) <= MOST_DOTS;
  discs.forEach(({ x, y, radius }, index) => {
    const hue = 185 + index * 137.5;
    pen.fillStyle = `hsl(${hue} 60% ${dotted ? 20 : 58}%)`;
    fillCircle(x, y, radius);
    pen.fillStyle = `hsl(${hue} 80% 68%)`;
    for (let dot = 0; dotted && dot < shown[index]; dot++) {
      const out = shown[index] > 1 ? 0.93 * Math.sqrt(dot + 0.5) : 0;
      fillCircle(x + out * Math.cos(dot * GOLDEN_ANGLE), y + out * Math.sin(dot * GOLDEN_ANGLE), 0.5);
    }
  });
  return discs.length;
}
