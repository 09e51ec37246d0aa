// Turns the form of options into questions.

import { byId } from "./elements.js";
import { Refusal, withOptions } from "./requests.js";

export const optionsForm = byId("options");
const { others, directed } = optionsForm.elements;

const READING = ["format", "input", "dtype", "shape", "channel", "frame", "batch", "header",
                 "delimiter", "decimal", "missing", "columns", "source_columns", "target_columns",
                 "weight_column", "link_by", "id_column", "max_shared", "ids", "bipartite",
                 "num_vertices", "directed", "connectivity"];
const SEARCH_ONLY = ["max_depth", "direction", "avoid"];
const SEARCHING = [...READING, ...SEARCH_ONLY, "background", "threshold", "invert", "min_weight"];

// These controls start from how the file is read, so they overrule a typed option that decided that.
const OVERRULING = ["connectivity", "directed"];

export const controlFor = (name) => document.querySelector(`.controls [name="${CSS.escape(name)}"]`);

// What the page calls an option, if one control stands for it.
export function nameOf(name) {
  const label = name !== "measure" && controlFor(name)?.closest("label");
  return label && [...label.childNodes].find((node) => node instanceof Text).data.trim();
}

// A comma parts thousands where it stands as the page itself prints it. Any other is a decimal mark.
function readNumber(control) {
  const typed = control.value.trim(), isWhole = control.dataset.number === "whole";
  const text = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(typed) ? typed.replaceAll(",", "")
    : typed.replace(",", ".").toLowerCase();
  const words = control.dataset.words?.split(" ") ?? [];
  if (!text || words.includes(text) || (isWhole ? /^\d+$/.test(text) : !Number.isNaN(Number(text))))
    return control.value = text; // which shows how it was read
  const wanted = [isWhole ? "a whole number" : "a number", ...words].join(", or ");
  throw Object.assign(new Refusal(400, `\`${control.name}\` takes ${wanted}, not "${typed}".`),
                      { field: control.name });
}

function valueOf(control) {
  if (control.type === "checkbox")
    return control.checked === control.defaultChecked ? "" : control.checked ? control.value : "false";
  return control.dataset.number ? readNumber(control) : control.value.trim().replace(/\s*,\s*/g, ",");
}

export const otherOptions = () => // a name alone is a flag
  [...new URLSearchParams(others.value.trim())].map(([name, value]) => [name, value || "true"]);

// As [name, value] pairs, from the controls that `applies` lets through and from what is typed.
function chosenOptions(applies) {
  const values = new Map();
  for (const control of optionsForm.querySelectorAll("[name]:not([name=others])")) {
    const { name } = control, value = applies(control) && valueOf(control);
    if (value) values.set(name, values.has(name) ? `${values.get(name)},${value}` : value);
  }
  return [...values,
          ...otherOptions().filter(([name]) => !(OVERRULING.includes(name) && values.has(name)))];
}

// What is in the file, with nothing done to it.
export function readingQuestion(file) {
  const options = chosenOptions(({ name }) => READING.includes(name) && !OVERRULING.includes(name));
  return { route: "label", file, options: options.filter(([name]) => READING.includes(name)) };
}

// A grey picture that was saved in colour is read by one plane, which can be measured and cleaned.
function impliedOptions(asked, input) {
  const namesColour = Number(optionOf(asked, "background")) > input.range?.most;
  if (input.isGreyInColour && !namesColour) return { channel: 0 };
  const isWeak = asked.route === "label" && optionOf(asked, "directed") === "true";
  return isWeak && !hasOption(asked, "connection") ? { connection: "weak" } : {};
}

export function question(route, input) {
  const foreign = input.kind === "image" ? ".for-graph, .for-table"
    : input.isRecords ? ".for-image, .for-graph" : ".for-image";
  const options = chosenOptions((control) => !control.closest(foreign))
    .filter(([name]) => route === "bfs" ? SEARCHING.includes(name) : !SEARCH_ONLY.includes(name))
    .map(([name, value]) =>
      [name, name === "connectivity" && value === "corners" ? (input.isVolume ? 26 : 8) : value]);
  const asked = { route, file: input.file, options };
  return withOptions(asked, impliedOptions(asked, input));
}

export const optionOf = ({ options }, wanted) => options.find(([name]) => name === wanted)?.[1];
export const hasOption = ({ options }, ...names) => options.some(([name]) => names.includes(name));

// For an image's labels in the smallest type that holds them.
export const narrowed = (asked) =>
  hasOption(asked, "label_dtype") ? asked : withOptions(asked, { label_dtype: "smallest" });

// "One way" starts as the file has it, and is sent only when it differs.
export const showDirection = (isDirected) => directed.defaultChecked = isDirected;

// Sets options as the user would: each in its own control if that can hold it, or else as text.
export function choose(options) {
  for (const [name, value] of Object.entries(options)) {
    const control = controlFor(name), typed = new URLSearchParams(others.value.trim());
    typed.delete(name);
    if (!control || !control.checkVisibility() && !control.closest("details") ||
        name === "connectivity" || name === "measure") typed.set(name, value);
    else if (control.type === "checkbox") control.checked = value === "true";
    else control.value = value;
    control?.closest("details")?.setAttribute("open", "");
    others.value = typed.toString().replaceAll("%2C", ",");
  }
  optionsForm.dispatchEvent(new Event("change"));
}
