// The page's state: one file, the options in the forms, and at most one question in flight.

import { byId, counted, element } from "./elements.js";
import { markPath, markPoints, pixelAt, showComponents, showImage } from "./picture.js";
import { prepareRace } from "./race.js";
import { ask, curlCommand, get, hasToken, setToken, withOptions } from "./requests.js";
import { samples } from "./samples.js";
import { clearStats, showStats, showTiming } from "./tables.js";

const optionsForm = byId("options"), routeForm = byId("route");
const { source, target } = routeForm.elements;
const LABEL_ONLY = ["mode", "delta", "periodic", "batch", "min_size", "largest", "label_dtype"];
const BFS_ONLY = ["max_depth"];
const MOST_STATS = 50000; // beyond this, only the largest are fetched

let file = null;
let shape = null; // of the image, once the daemon has read it
let pending = null;

function question(route) {
  const { others, ...fields } = Object.fromEntries(new FormData(optionsForm));
  if (fields.connectivity) fields.connectivity = shape?.length === 3 ? 26 : 8;
  const foreign = route === "label" ? BFS_ONLY : LABEL_ONLY;
  const options = [...Object.entries(fields).filter(([, value]) => value !== ""),
                   ...new URLSearchParams(others.trim())];
  return { route, file, options: options.filter(([name]) => !foreign.includes(name)) };
}

function showReply(reply, headline, hint) {
  const size = reply.shape?.join(" × ") ??
    `${counted(reply.num_vertices, "vertex", "vertices")}, ${counted(reply.num_edges, "edge")}`;
  byId("headline").textContent = headline;
  byId("subject").textContent = `${file.name} · ${size} · ${reply.algorithm}`;
  byId("hint").textContent = hint;
  byId("warnings").replaceChildren(...(reply.warnings ?? []).map((text) => element("li", text)));
  showTiming(reply.timing_ms);
  byId("stage").hidden = byId("timing").hidden = false;
}

function askShowingCommand(asked, signal, saveAs) {
  byId("curl").textContent = curlCommand(asked, saveAs);
  return ask(asked, signal);
}

async function label(signal) {
  const asked = question("label");
  clearStats();
  // Only the daemon can tell an image from a graph, and how long the table would be.
  const outline = await askShowingCommand(withOptions(asked, { fields: "none" }), signal);
  shape = outline.shape ?? null;
  const input = document.body.dataset.input = shape ? "image" : "graph";
  source.placeholder = target.placeholder = shape ? ["z", "y", "x"].slice(-shape.length) : "id";
  byId("stage").classList.toggle("pickable", shape?.length === 2);

  const complete = outline.count <= MOST_STATS || asked.options.some(([name]) => name === "largest");
  const forStats = withOptions(asked, { fields: "stats", ...(complete ? {} : { largest: 1000 }) });
  const headline = counted(outline.count, "component");
  if (shape) {
    const reply = await askShowingCommand(withOptions(asked, { output: "png" }), signal, "labels.png");
    await showImage(reply.blob, signal);
    showReply(reply, headline, shape.length === 2 ? "Click two points for the path between them." : "");
    showStats((await ask(forStats, signal)).stats, outline.count, complete);
  } else {
    const reply = await askShowingCommand(forStats, signal);
    const drawn = showComponents([...reply.stats.size].sort((a, b) => b - a));
    const which = drawn < outline.count ? `each of the ${drawn} largest components` : "each component";
    showReply(reply, headline, `A disc for ${which}, sized by its vertices.`);
    showStats(reply.stats, outline.count, complete);
  }
  prepareRace(asked, input);
}

async function search(signal) {
  const asked = withOptions(question("bfs"), { source: source.value, target: target.value });
  const reply = shape
    ? await askShowingCommand(withOptions(asked, { output: "png" }), signal, "path.png")
    : await askShowingCommand(asked, signal);
  if (shape) await showImage(reply.blob, signal);
  showReply(reply, reply.distance < 0 ? "No path" : `A path of ${counted(reply.distance, "step")}`,
            shape ? "Colour shows the distance from the start." : reply.path.join(" → "));
  if (shape?.length === 2 && reply.distance > 0) markPath((await ask(asked, signal)).path);
  prepareRace(asked, shape ? "image" : "graph");
}

function showError(error) {
  if (error.status === 401) {
    byId("token-note").textContent = hasToken() ? "The daemon did not accept that token." : "";
    byId("token-form").hidden = false;
    byId("token").focus();
  }
  byId("error").textContent = error.message;
  byId("error").hidden = false;
}

// The ends that are points on a flat picture.
const chosenPoints = () => [source, target].map((end) => end.value.split(",").map(Number))
  .filter((point) => shape?.length === 2 && point.length === 2 && point.every(Number.isFinite));

// Drops the question in flight, and runs `task` in its place.
async function run(task) {
  pending?.abort();
  const { signal } = pending = new AbortController();
  prepareRace(null);
  markPath([]);
  byId("error").hidden = true;
  byId("stage").hidden = false;
  byId("view").ariaBusy = "true";
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    showError(error);
    byId("headline").textContent = "No answer";
    byId("subject").textContent = file.name;
    byId("warnings").replaceChildren();
    byId("hint").textContent = "";
    byId("timing").hidden = true;
    byId("stage").hidden = task === label; // after a bad click, the picture is needed for the next
  }
  markPoints(chosenPoints());
  byId("view").ariaBusy = "false";
}

function open(chosen, sampleButton) {
  file = chosen;
  shape = null;
  delete document.body.dataset.input;
  for (const button of byId("samples").children) button.ariaPressed = button === sampleButton;
  const save = byId("save");
  URL.revokeObjectURL(save.href);
  Object.assign(save, { hidden: !sampleButton, download: file.name, href: URL.createObjectURL(file) });
  optionsForm.reset();
  routeForm.reset(); // which labels it
}

async function connect() {
  try {
    const { device, software } = await get("info");
    byId("token-form").hidden = true;
    byId("device").textContent = device + (software ? " · software, not a GPU" : "");
    byId("device").classList.toggle("software", software);
    byId("device").hidden = false;
  } catch (error) {
    showError(error);
    byId("view").ariaBusy = "false";
    return;
  }
  if (file) run(label);
  else byId("samples").firstChild.click();
}

for (const [name, make] of Object.entries(samples)) {
  const button = element("button", name);
  button.onclick = async () => {
    pending?.abort();
    byId("view").ariaBusy = "true";
    open(await make(), button);
  };
  byId("samples").append(button);
}

byId("file").onchange = ({ target: picker }) => {
  if (picker.files.length) open(picker.files[0]);
  picker.value = ""; // so that the same file can be chosen again
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};

optionsForm.onchange = () => routeForm.reset();
optionsForm.onsubmit = (event) => event.preventDefault();
routeForm.onreset = () => {
  source.value = target.value = ""; // the form itself clears them only after this returns
  if (file) run(label);
};
routeForm.onsubmit = (event) => {
  event.preventDefault();
  if (file) run(search);
};

byId("stage").onclick = (event) => {
  const point = shape?.length === 2 && pixelAt(event);
  if (!point) return;
  if (source.value && !target.value) {
    target.value = point;
    run(search);
  } else {
    source.value = point;
    target.value = "";
    byId("hint").textContent = "Now click where the path should end.";
  }
  markPoints(chosenPoints());
};

byId("token-form").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value.trim());
  connect();
};

connect();
