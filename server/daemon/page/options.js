// Turns the form of options into questions.

import { byId } from "./elements.js";
import { withOptions } from "./requests.js";

export const optionsForm = byId("options");

const READING = ["format", "input", "dtype", "shape", "channel", "frame", "batch", "header",
                 "columns", "source_columns", "target_columns", "weight_column", "ids", "bipartite",
                 "num_vertices", "directed"];
const SEARCH_ONLY = ["max_depth", "direction"];
const SEARCHING = [...READING, ...SEARCH_ONLY, "connectivity", "background", "threshold", "invert",
                   "min_weight"];

// As [name, value] pairs. The controls for the other kind of input are left out.
function chosenOptions(kind) {
  const foreign = kind === "image" ? ".for-graph" : ".for-image", values = new Map();
  for (const control of optionsForm.querySelectorAll("[name]:not([name=others])")) {
    const { name, type, checked } = control, value = control.value.trim();
    if (value && (type !== "checkbox" || checked) && !(kind && control.closest(foreign)))
      values.set(name, values.has(name) ? `${values.get(name)},${value}` : value);
  }
  const others = [...new URLSearchParams(optionsForm.elements.others.value.trim())];
  return [...values, ...others.map(([name, value]) => [name, value || "true"])]; // a bare flag
}

// What is in the file, with nothing done to it.
export const readingQuestion = (file) =>
  ({ route: "label", file, options: chosenOptions().filter(([name]) => READING.includes(name)) });

export function question(route, input) {
  const options = chosenOptions(input.kind)
    .filter(([name]) => route === "bfs" ? SEARCHING.includes(name) : !SEARCH_ONLY.includes(name))
    .map(([name, value]) =>
      [name, name === "connectivity" && value === "corners" ? (input.isVolume ? 26 : 8) : value]);
  return { route, file: input.file, options };
}

export const hasOption = ({ options }, ...names) => options.some(([name]) => names.includes(name));

// For an image's labels in the smallest type that holds them.
export const narrowed = (asked) =>
  hasOption(asked, "label_dtype") ? asked : withOptions(asked, { label_dtype: "smallest" });

// Marks the controls for the options that a refusal names. An option with none goes in the last.
// Returns the first.
export function pointToOptions(detail) {
  const names = Array.from(detail.matchAll(/`(\w+)`|\b([a-z_]+)=/g), (match) => match[1] ?? match[2]);
  optionsForm.querySelectorAll(".needed").forEach((label) => label.classList.remove("needed"));
  return names.map((name) => {
    const control = optionsForm.querySelector(`[name="${name}"]`) ?? optionsForm.elements.others;
    control.closest("label").classList.add("needed");
    control.closest("details")?.setAttribute("open", "");
    return control;
  })[0];
}
