// An image on the stage: its own values, its components or their outlines, or the distances of a search.
// `marks` has the `layer` to show, the `selected` row, the path's `ends` and the `search`'s reply.

import { product } from "./arrays.js";
import { distanceColour, labelColour, packed } from "./colours.js";
import { clamp } from "./elements.js";

const BLACK = packed(0, 0, 0), WHITE = packed(255, 255, 255), UNREACHED = packed(56, 56, 60);
const SPECK_SIDE = 4; // in CSS pixels
const FEW_SPECKS = 2000, SPECKS_SHARE = 0.02, MOST_SPECK_PIXELS = 2 ** 19; // of a slice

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
  if (search && layer === "answer") {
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

  // A picture that is shrunk skips pixels, and so could skip whole components. These are the pixels
  // of a slice that belong to the smallest ones.
  let specks = { slice: -1 };
  function specksIn(slice) {
    if (specks.slice === slice) return specks.pixels;
    const area = width * height, sizes = answer.stats.size.data, pixels = [];
    let room = Math.min(SPECKS_SHARE * area, MOST_SPECK_PIXELS) * product(leading), greatest = 0;
    for (const size of sizes.slice().sort()) {
      if ((room -= Number(size)) < 0) break;
      greatest = size;
    }
    const { labels, rowAt } = answer, stop = (slice + 1) * area;
    for (let pixel = slice * area; pixel < stop && pixels.length < MOST_SPECK_PIXELS; pixel++)
      if (labels[pixel] && sizes[rowAt(pixel)] <= greatest) pixels.push(pixel);
    specks = { slice, pixels };
    return pixels;
  }

  function paintSpecks(words, image, { slice, left, top, scale, ratio }, colourOf) {
    const widest = answer.reply.count <= FEW_SPECKS * product(leading) ? Math.round(SPECK_SIDE * ratio) : 1;
    for (const pixel of specksIn(slice)) {
      const isTiny = Number(answer.stats.size.at(answer.rowAt(pixel))) * scale ** 2 < widest ** 2;
      const side = isTiny ? widest : 1;
      const x = Math.round((pixel % width + 0.5 - left) * scale - side / 2);
      const y = Math.round((Math.floor(pixel / width) % height + 0.5 - top) * scale - side / 2);
      const from = clamp(x, 0, image.width), to = clamp(x + side, 0, image.width), colour = colourOf(pixel);
      for (let line = Math.max(y, 0); line < Math.min(y + side, image.height); line++)
        words.fill(colour, line * image.width + from, line * image.width + to);
    }
  }

  // The labelled place that is nearest to an aim, if one is within `slop`.
  function snap(aim, slop) {
    const reach = Math.floor(slop), row = Math.floor(aim.y), column = Math.floor(aim.x);
    let best = aim, least = Infinity;
    for (let y = Math.max(row - reach, 0); y <= Math.min(row + reach, height - 1); y++)
      for (let x = Math.max(column - reach, 0); x <= Math.min(column + reach, width - 1); x++) {
        const distance = (y - row) ** 2 + (x - column) ** 2;
        if (distance < least && answer.labels[(aim.slice * height + y) * width + x])
          [best, least] = [{ ...aim, y, x }, distance];
      }
    return best;
  }

  function paintPixels(pen, view) {
    const { slice, left, top, scale, ratio } = view, original = originalColours(input, 1);
    const image = pen.createImageData(pen.canvas.width, pen.canvas.height);
    const words = new Uint32Array(image.data.buffer), colourOf = chooseColours(input, answer, marks);
    const columns = Int32Array.from({ length: image.width }, (_, at) =>
      Math.floor(left + (at + 0.5) / scale));
    const starts = Array.from({ length: image.height }, (_, line) => {
      const y = Math.floor(top + (line + 0.5) / scale);
      return y >= 0 && y < height ? (slice * height + y) * width : NaN;
    });
    // Outlines are found on the screen, so that they are as thin at any zoom.
    const outlines = answer && marks.layer === "outlines", thickness = Math.round(1.5 * ratio);
    const labelAt = (line, at) => {
      const x = columns[clamp(at, 0, image.width - 1)];
      return x >= 0 && x < width && answer.labels[starts[clamp(line, 0, image.height - 1)] + x];
    };
    const isOutline = (line, at, label) => label &&
      (labelAt(line - thickness, at) !== label || labelAt(line + thickness, at) !== label ||
       labelAt(line, at - thickness) !== label || labelAt(line, at + thickness) !== label);
    starts.forEach((start, line) => {
      for (let at = 0; start >= 0 && at < image.width; at++) {
        if (columns[at] < 0 || columns[at] >= width) continue;
        const pixel = start + columns[at];
        words[line * image.width + at] =
          outlines && !isOutline(line, at, answer.labels[pixel]) ? original(pixel) : colourOf(pixel);
      }
    });
    if (answer && marks.layer !== "original" && scale < ratio) paintSpecks(words, image, view, colourOf);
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
    width, height, slices: product(leading), pointOf, snap,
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
