// What the page learns from the daemon: a file's input, and its components.

import { findId, product } from "./arrays.js";
import { hasOption, narrowed } from "./options.js";
import { Refusal, ask, withOptions } from "./requests.js";

const MOST_PIXELS = 2 ** 28; // that are brought to the browser
const SAMPLES = 50000;

// The least and greatest finite values, whether any lie between, and the span that is worth showing.
function survey(values) {
  let least = Infinity, most = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least && values[i] > -Infinity) least = values[i];
    if (values[i] > most && values[i] < Infinity) most = values[i];
  }
  if (least > most) least = most = 0;
  const graded = values.some((value) => value > least && value < most);
  const stride = Math.ceil(values.length / SAMPLES) | 1; // odd, so as not to follow a column
  const sample = Float64Array.from({ length: values.length / stride }, (_, i) => values[i * stride])
    .filter(Number.isFinite).sort();
  const outliers = Math.floor(sample.length / 1000);
  const dark = sample[outliers], bright = sample.at(-1 - outliers);
  return { least, most, graded, ...(dark < bright ? { dark, bright } : { dark: least, bright: most }) };
}

// Whether the values come in flat patches, as labels do. In a photograph or a smoothed drawing, only
// a few of them do.
function isLabelMap(planes, width) {
  const valueAt = (pixel) => planes.reduce((value, plane) => value * 65536 + plane[pixel], 0);
  const { length } = planes[0], stride = Math.ceil(length / SAMPLES) | 1, tallies = new Map();
  for (let pixel = 0; pixel + width < length; pixel += stride) {
    const value = valueAt(pixel), isFlat = value === valueAt(pixel + 1) && value === valueAt(pixel + width);
    if (Number.isInteger(value)) tallies.set(value, (tallies.get(value) ?? 0) + (isFlat ? 1 : -1));
    else if (!Number.isNaN(value)) return false;
  }
  const flat = [...tallies.values()].filter((tally) => tally >= 0).length;
  return tallies.size > 2 && flat > 0.6 * tallies.size;
}

// The reply, or null where the daemon finds that the question does not suit the file.
const unlessUnsuited = (asking) => asking.catch((error) => {
  if (error.status !== 422 && error.code !== "bad_option") throw error;
  return null;
});

const areEqual = ([first, ...others]) =>
  others.every((plane) => plane.every((value, i) => value === first[i]));

// The input's own values, which `cleaned` gives when there is nothing to clean. It refuses colours,
// and gives a palette's indices, so those come as three planes.
async function readPlanes(question, watch) {
  const plane = async (more) => {
    const { data } = (await ask(withOptions(question, more), "cleaned", watch)).arrays.cleaned;
    return typeof data[0] === "bigint" ? Float64Array.from(data, Number) : data;
  };
  if (hasOption(question, "channel")) return { planes: [await plane({})] };
  const single = await unlessUnsuited(plane({}));
  const blue = !single ? await plane({ channel: 2 })
    : single instanceof Uint8Array && await unlessUnsuited(plane({ channel: 2 }));
  if (!blue) return { planes: [single] };
  const planes = [await plane({ channel: 0 }), await plane({ channel: 1 }), blue];
  if (!areEqual(planes)) return { planes };
  // A drawing that is all black has its shape in its transparency, which one plane would lose.
  return { planes: [single ?? blue], isGreyInColour: !single && blue.some(Boolean) };
}

export async function readInput(question, watch) {
  if (!question.file.size) throw new Refusal(400, "The file is empty.");
  // Only the daemon can tell an image from a graph.
  const { shape, directed } = await ask(question, "none", watch), { file } = question;
  const isRecords = hasOption(question, "link_by");
  if (!shape) return { file, kind: "graph", isRecords, isDirected: directed };
  const batch = question.options.some(([name, value]) => name === "batch" && value !== "false");
  const input = { file, kind: "image", shape, batch, isVolume: shape.length - batch === 3 };
  if (!product(shape) || product(shape) > MOST_PIXELS) return input;

  Object.assign(input, await readPlanes(question, watch));
  const ranges = input.planes.map(survey), each = (name) => ranges.map((range) => range[name]);
  input.range = { least: Math.min(...each("least")), most: Math.max(...each("most")),
                  dark: Math.min(...each("dark")), bright: Math.max(...each("bright")) };
  input.isLabelMap = isLabelMap(input.planes, shape.at(-1));
  input.isMask = !input.isLabelMap && ranges.every(({ least, most, graded }) =>
    !graded && (least === most || least === 0 || most === 0));
  if (!input.isMask && !input.isLabelMap)
    input.otsu = (await ask(withOptions(question, { threshold: "otsu" }), "none", watch)).threshold;
  return input;
}

// A component is known by its row in `stats`. `rowAt` gives a pixel's or a vertex's, or -1.
function imageAnswer(input, { labels, counts }, stats) {
  const firstRows = [0];
  for (const count of counts?.data ?? []) firstRows.push(firstRows.at(-1) + Number(count));
  const itemSize = product(input.shape.slice(input.batch ? 1 : 0));
  return {
    labels: labels?.data,
    labelOf: (row) => row + 1 - firstRows[stats.image?.at(row) ?? 0],
    rowAt: (pixel) =>
      labels.data[pixel] ? firstRows[Math.floor(pixel / itemSize)] + labels.data[pixel] - 1 : -1,
  };
}

function graphAnswer({ labels, vertices }, count) {
  if (labels.shape.length > 1) throw new Refusal(422, "The page shows one `min_weight` at a time.");
  // Each component's vertices, as a list that is linked in ascending order.
  const first = new Int32Array(count).fill(-1), next = new Int32Array(labels.data.length);
  for (let vertex = next.length - 1; vertex >= 0; vertex--) {
    next[vertex] = first[labels.data[vertex]];
    first[labels.data[vertex]] = vertex;
  }
  return {
    labelOf: (row) => row,
    rowAt: (vertex) => labels.data[vertex],
    idOf: (vertex) => String(vertices?.at(vertex) ?? vertex),
    findVertex(id) {
      if (vertices) return findId(vertices, id);
      return /^\d+$/.test(id) && Number(id) < next.length ? Number(id) : -1;
    },
    membersOf(row, most) {
      const members = [];
      for (let vertex = first[row]; vertex >= 0 && members.length < most; vertex = next[vertex])
        members.push(vertex);
      return members;
    },
  };
}

export async function readAnswer(question, input, watch) {
  const isImage = input.kind === "image";
  const reply = isImage && !input.planes ? await ask(question, "stats", watch)
    : await ask(isImage ? narrowed(question) : question, "labels,stats", watch);
  const { labels, vertices, counts, thresholds, spacing, ...columns } = reply.arrays;
  const stats = Object.fromEntries(
    Object.entries(columns).filter(([, { shape }]) => shape[0] === reply.count));
  const lookups =
    isImage ? imageAnswer(input, reply.arrays, stats) : graphAnswer(reply.arrays, reply.count);
  return { question, reply, stats, ...lookups };
}
