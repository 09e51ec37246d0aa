// The shortest path: its ends, the search that agrees with the components, and the words for it.

import { maskFile } from "./arrays.js";
import { byId, counted, element, whole } from "./elements.js";
import { hasOption, question } from "./options.js";
import { Refusal, ask, withOptions } from "./requests.js";

export const routeForm = byId("route");
export const { source, target } = routeForm.elements;

// These change which pixels belong together, and a search does not take them.
const RESHAPING = ["mode", "fill_holes", "split", "expand"];
const MOST_LISTED = 200;

const refuse = (end, words) => Object.assign(
  new Refusal(422, `The ${end === source ? "start" : "end"}, ${words}`), { field: end.name });

// The point that an end of the path names, or null if it names none in the picture.
export function pointIn({ value }, { shape }) {
  const point = value.trim().split(/\s*,\s*|\s+/).map((at) => /^\d+$/.test(at) ? Number(at) : NaN);
  return point.length === shape?.length && point.every((at, axis) => at < shape[axis]) ? point : null;
}

export function rowOfPoint(end, point, { shape }, answer) {
  const row = answer.rowAt(point.reduce((index, at, axis) => index * shape[axis] + at, 0));
  if (row < 0) throw refuse(end, `${point}, is on the background. Pick a point on an object.`);
  return row;
}

// An end as {place, row}: what the daemon calls it, and its component if the page knows that.
function readEnd(end, input, answer) {
  const text = end.value.trim();
  if (input.kind === "graph") {
    const vertex = answer.findVertex(text), row = vertex < 0 ? undefined : answer.rowAt(vertex);
    if (row < 0) throw refuse(end, `"${text}", is in a component that the options drop.`);
    return { place: text, row };
  }
  const point = pointIn(end, input);
  if (!point)
    throw refuse(end, `"${text}", is no point of this image. Write ${end.placeholder}, from ` +
                      `${input.shape.map(() => 0)} to ${input.shape.map((length) => length - 1)}.`);
  return { place: point.join(), row: answer.labels && rowOfPoint(end, point, input, answer) };
}

// The start's component alone, as the file of a search.
function withinComponent(asked, input, answer, row) {
  if (!answer.labels)
    throw new Refusal(422, "This image is too large for the page to find a path with these options.");
  const file = maskFile("component.npy", input.shape, answer.labels, answer.labelOf(row));
  const options = asked.options.filter(([name]) => ["connectivity", "max_depth", "avoid"].includes(name));
  return { ...asked, file: Object.assign(file, { madeAs: "the component" }), options };
}

function explain(reply, input, asked, together) {
  const isGraph = input.kind === "graph";
  if (reply.distance >= 0)
    return !isGraph ? "Colour shows the distance from the start."
      : "Each edge is one step, and weights are ignored." +
        (reply.directed ? " Edges are followed one way." : "") +
        (together === false ? " There is no way back, so the ends are in different components." : "");
  if (together === false) return "The ends are in different components.";
  if (!together || hasOption(asked, "max_depth", "avoid")) return "The search did not reach the end.";
  return isGraph ? "The ends are in one component, but the edges run one way, and none leads there."
    : "The ends are in one component, but in pieces of it that do not touch within the picture.";
}

// Gives the `question` that was asked, its `reply`, and the `headline` and `hint` for that.
export async function findPath(input, answer, watch) {
  const [start, end] = [source, target].map((field) => readEnd(field, input, answer));
  let asked = question("bfs", input);
  if (hasOption(answer.question, ...RESHAPING)) asked = withinComponent(asked, input, answer, start.row);
  asked = withOptions(asked, { source: start.place, target: end.place });
  const reply = await ask(asked, input.planes ? "distances,path" : "path", watch);
  const together = start.row >= 0 && end.row >= 0 ? start.row === end.row : undefined;
  return { question: asked, reply, hint: explain(reply, input, asked, together),
           headline: reply.distance < 0 ? "No path" : `A path of ${counted(reply.distance, "step")}` };
}

// Lists a graph's path, which is an array of ids, or with null nothing.
export function listPath(path) {
  const length = path?.shape[0] ?? 0, listed = Math.min(length, MOST_LISTED);
  byId("steps").replaceChildren(...Array.from({ length: listed }, (_, i) => element("li", path.at(i))));
  byId("steps-note").textContent =
    listed < length ? `These are the first ${listed} of ${whole(length)}. The download has all.` : "";
}
