// An image on the stage: its own values, its components, or the distances of a search.
// `marks` has the `layer` to show, the `selected` row, the path's `ends` and the `search`'s reply.

import { product } from "./arrays.js";
import { distanceColour, labelColour, packed } from "./colours.js";
import { clamp } from "./elements.js";

const BLACK = packed(0, 0, 0), WHITE = packed(255, 255, 255), UNREACHED = packed(56, 56, 60);

// The colour of the input's pixel at an index, at a brightness of up to 1.
function originalColours({ planes, range: { dark, bright } }, brightness) {
  const level = (value) =>
    255 * brightness * clamp(dark < bright ? (value - dark) / (bright - dark) : Math.sign(dark), 0, 1);
  const [red, green = red, blue = red] = planes;
  return (pixel) => packed(level(red[pixel]), level(green[pixel]), level(blue[pixel]));
}

function chooseColours(input, answer, { layer, selected, search }) {
  if (layer === "original" || !answer) return originalColours(input, 1);
  const { labels } = answer;
  if (search) {
    const distances = search.arrays.distances.data, depth = search.depth || 1;
    return (pixel) => distances[pixel] >= 0 ? distanceColour(distances[pixel] / depth)
      : labels[pixel] ? UNREACHED : BLACK;
  }
  const behind = input.isMask ? () => BLACK : originalColours(input, 0.6);
  const wanted = selected < 0 ? -1 : answer.labelOf(selected);
  return (pixel) => !labels[pixel] ? behind(pixel)
    : labels[pixel] === wanted && answer.rowAt(pixel) === selected ? WHITE : labelColour(labels[pixel]);
}

export function imageScene(input, answer, marks) {
  const { shape } = input, [height, width] = shape.slice(-2), leading = shape.slice(0, -2);
  const indexOf = (point) => point.reduce((index, at, axis) => index * shape[axis] + at, 0);
  const sliceOf = (point) => indexOf(point.slice(0, -2));
  const planeOf = (slice) =>
    leading.map((length, axis) => Math.floor(slice / product(leading.slice(axis + 1))) % length);
  const pointOf = ({ slice, y, x }) => [...planeOf(slice), Math.floor(y), Math.floor(x)];

  // A column of `stats` that has an entry for each axis, as a point of the whole array.
  function pointIn(name, row) {
    const { data, shape: [, axes] } = answer.stats[name];
    const point = Array.from(data.subarray(row * axes, (row + 1) * axes), Number);
    return input.batch ? [Number(answer.stats.image.at(row)), ...point] : point;
  }

  function paintPixels(pen, { slice, left, top, scale }) {
    const image = pen.createImageData(pen.canvas.width, pen.canvas.height);
    const words = new Uint32Array(image.data.buffer), colourOf = chooseColours(input, answer, marks);
    const columns = Int32Array.from({ length: image.width }, (_, at) =>
      Math.floor(left + (at + 0.5) / scale));
    for (let line = 0; line < image.height; line++) {
      const y = Math.floor(top + (line + 0.5) / scale), start = (slice * height + y) * width;
      for (let at = 0; y >= 0 && y < height && at < image.width; at++)
        if (columns[at] >= 0 && columns[at] < width)
          words[line * image.width + at] = colourOf(start + columns[at]);
    }
    pen.putImageData(image, 0, 0);
  }

  function paintMarks(pen, { slice, left, top, scale, ratio }) {
    const onScreen = (point, inset = 0.5) =>
      [(point.at(-1) + inset - left) * scale, (point.at(-2) + inset - top) * scale];
    const path = marks.search?.arrays.path.data ?? [];
    Object.assign(pen, { strokeStyle: "#ff2d40", lineWidth: 3 * ratio });
    pen.lineJoin = pen.lineCap = "round";
    pen.beginPath();
    for (let at = 0, joined = false; at < path.length; at += shape.length) {
      const point = Array.from(path.subarray(at, at + shape.length), Number);
      const here = sliceOf(point) === slice;
      if (here && !joined) pen.moveTo(...onScreen(point));
      if (here) pen.lineTo(...onScreen(point));
      joined = here;
    }
    pen.stroke();

    Object.assign(pen, { strokeStyle: "#fff", fillStyle: "#e5484d", lineWidth: 2 * ratio });
    for (const end of marks.ends.filter((point) => sliceOf(point) === slice)) {
      pen.beginPath();
      pen.arc(...onScreen(end), 6 * ratio, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
    if (marks.selected < 0) return;
    const start = pointIn("bbox_start", marks.selected), stop = pointIn("bbox_stop", marks.selected);
    const [x, y] = onScreen(start, 0), [right, bottom] = onScreen(stop, 0), margin = 4 * ratio;
    if (slice >= sliceOf(start) && slice < sliceOf(stop) + (input.isVolume ? 0 : 1))
      pen.strokeRect(x - margin, y - margin, right - x + 2 * margin, bottom - y + 2 * margin);
  }

  return {
    width, height, slices: product(leading), pointOf, indexOf,
    nameSlice: (slice) => planeOf(slice).map((at, axis) =>
      `${input.batch && axis === 0 ? "image" : "z"} ${at} of 0–${shape[axis] - 1}`).join(", "),
    rowAt: (place) => answer.rowAt(indexOf(pointOf(place))),
    placeOf(row) {
      const centroid = pointIn("centroid", row), [y, x] = centroid.slice(-2);
      return { slice: sliceOf(centroid.map(Math.round)), y: y + 0.5, x: x + 0.5 };
    },
    paint(pen, view) {
      paintPixels(pen, view);
      paintMarks(pen, view);
    },
  };
}
