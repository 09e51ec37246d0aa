// The page's state: one file, the forms, and at most one question in flight. Every change ends in
// `update`, which asks again for whatever no longer matches the forms.

import { readAnswer, readInput } from "./answers.js";
import { onSelect, select, showComponents } from "./components.js";
import { clearDownloads, showDownloads } from "./downloads.js";
import { button, byId, counted } from "./elements.js";
import { MOST_DISCS, graphScene } from "./graph_scene.js";
import { imageScene } from "./image_scene.js";
import { hasOption, optionsForm, question, readingQuestion } from "./options.js";
import { prepareRace } from "./race.js";
import { showCommand, showError, showHint, showNoReply, showProgress, showReply, suggestThreshold }
  from "./report.js";
import { Refusal, address, ask, get, setToken, withFields, withOptions } from "./requests.js";
import { samples } from "./samples.js";
import { canvas, onPick, redraw, reveal, showScene } from "./stage.js";

const routeForm = byId("route"), { source, target } = routeForm.elements;

let file = null;
let input = null, answer = null; // each with the `address` that it answers
let scene = null;
let pending = null;
const marks = { layer: "answer", selected: -1, ends: [], search: null };

function showLayer(layer) {
  marks.layer = layer;
  for (const choice of byId("layers").children) choice.ariaPressed = choice.value === layer;
  redraw();
}

function setAnswer(next) {
  answer = next;
  Object.assign(marks, { selected: -1, search: null });
  scene = input?.planes ? imageScene(input, answer, marks)
    : input?.kind === "graph" && answer?.reply.count ? graphScene(answer, marks) : null;
  showScene(scene);
  showComponents(answer);
  clearDownloads();
}

function setInput(next) {
  input = next;
  marks.ends = [];
  document.body.dataset.input = input?.kind ?? "";
  byId("layers").hidden = !input?.planes;
  routeForm.hidden = Boolean(input?.batch);
  source.placeholder = target.placeholder =
    input?.shape ? ["z", "y", "x"].slice(-input.shape.length) : "id";
  setAnswer(null);
}

function setPicking(picking) {
  byId("pick").ariaPressed = picking;
  canvas.classList.toggle("picking", picking);
}

function hintFor({ reply: { count } }) {
  const drawn = count > MOST_DISCS ? `each of the ${MOST_DISCS} largest components` : "each component";
  if (input.kind === "graph")
    return count ? `A disc for ${drawn}. Click one for its members, or zoom in for their names.` : "";
  if (!scene) return "This image is empty, or too large to show. The table and downloads are whole.";
  return "Click an object to find its row. For a path, choose Pick on the picture first.";
}

// The point that an end of the path names, if it lies in a picture that is on the stage.
function pointIn({ value }) {
  const point = value.split(",").map(Number);
  const fits = input.planes && point.length === input.shape.length &&
    point.every((at, axis) => Number.isInteger(at) && at >= 0 && at < input.shape[axis]);
  return fits ? point : null;
}

function checkEnd(point, name) {
  if (point && answer.rowAt(scene.indexOf(point)) < 0)
    throw new Refusal(422, `The ${name}, ${point}, is on the background. Pick a point on an object.`);
}

async function search(watch) {
  checkEnd(pointIn(source), "start");
  checkEnd(pointIn(target), "end");
  const ends = { source: source.value.trim(), target: target.value.trim() };
  const asked = withOptions(question("bfs", input), ends);
  const reply = await ask(asked, input.planes ? "distances,path" : "path", watch);
  const { distance, arrays: { path } } = reply;
  marks.search = reply;
  showLayer("answer");
  showReply(distance < 0 ? "No path" : `A path of ${counted(distance, "step")}`, input, reply);
  showHint(input.kind === "image" ? "Colour shows the distance from the start."
    : Array.from({ length: path.shape[0] }, (_, step) => path.at(step)).join(" → "));
  showCommand(asked);
  showDownloads(input, answer.question, asked);
  prepareRace(asked, input.kind);
}

async function catchUp(watch) {
  const reading = readingQuestion(file);
  if (input?.address !== address(reading)) {
    showNoReply("Reading…", file);
    setInput(null);
    setInput({ ...await readInput(reading, watch), address: address(reading) });
  }
  const asked = question("label", input), isNew = answer?.address !== address(asked);
  if (isNew) {
    showNoReply("Labelling…", file);
    setAnswer(null);
    setAnswer({ ...await readAnswer(asked, input, watch), address: address(asked) });
  }
  const { reply, stats } = answer, suggested = suggestThreshold(input, asked);
  Object.assign(marks, { search: null, ends: [source, target].map(pointIn).filter(Boolean) });
  // Where one component covers most of the picture, it would hide all that there is to see.
  const covered = suggested && stats.size.data.some((size) => size > input.planes[0].length / 2);
  showLayer(!isNew ? marks.layer : covered ? "original" : "answer");
  showReply(counted(reply.count, "component"), input, reply);
  showHint(hintFor(answer));
  showCommand(withFields(asked, hasOption(asked, "measure", "spacing") ? "stats" : "none"));
  showDownloads(input, asked, asked);
  prepareRace(asked, input.kind);
  if (source.value && target.value && !input.batch) await search(watch);
}

// Drops the question in flight, and runs `task` in its place.
async function run(task) {
  pending?.abort();
  const controller = pending = new AbortController();
  prepareRace(null);
  showError(null);
  showProgress("Working");
  byId("view").ariaBusy = "true";
  try {
    await task({ signal: controller.signal, onProgress: showProgress });
  } catch (error) {
    if (controller !== pending) return;
    if (!answer) showNoReply("No answer", file);
    showError(controller.signal.aborted ? new Refusal(499, "You cancelled the request.") : error);
    if (!(error instanceof Refusal || controller.signal.aborted)) console.error(error);
  }
  if (controller === pending) byId("view").ariaBusy = "false";
}

const update = () => file && run(catchUp);

function open(make, sampleButton) {
  file = null;
  setInput(null);
  showNoReply("Reading…");
  for (const choice of byId("samples").children) choice.ariaPressed = choice === sampleButton;
  optionsForm.reset();
  routeForm.reset();
  byId("lookup").reset();
  setPicking(false);
  return run(async (watch) => {
    const made = await make(), save = byId("save");
    watch.signal.throwIfAborted();
    file = made;
    URL.revokeObjectURL(save.href);
    save.href = URL.createObjectURL(file);
    Object.assign(save, { hidden: !sampleButton, download: file.name });
    await catchUp(watch);
  });
}

// The daemon may be another than before, so nothing that it said is kept.
const connect = () => run(async (watch) => {
  setInput(null);
  const { device, software } = await get("info", watch);
  byId("token-form").hidden = true;
  byId("device").textContent = device + (software ? " · software, not a GPU" : "");
  byId("device").classList.toggle("software", software);
  byId("device").hidden = false;
  if (file) await catchUp(watch);
  else byId("samples").firstChild.click();
});

function pickEnd(point) {
  const isStart = !source.value || Boolean(target.value);
  try {
    checkEnd(point, isStart ? "start" : "end");
  } catch (error) {
    showError(error);
    return;
  }
  if (isStart) routeForm.reset();
  (isStart ? source : target).value = point;
  setPicking(isStart);
  update();
  if (isStart) showHint("Now click where the path should end.");
}

onPick((place) => {
  if (!answer) return;
  if (input.planes && byId("pick").ariaPressed === "true") pickEnd(scene.pointOf(place));
  else select(scene.rowAt(place), { byStage: true });
});

onSelect((row, byStage) => {
  const place = row >= 0 && !byStage && scene?.placeOf(row);
  marks.selected = row;
  if (byStage) showHint(byId("selection").textContent); // on a phone the table is out of sight
  if (place) reveal(place);
  else redraw();
});

for (const [name, make] of Object.entries(samples))
  byId("samples").append(button(name, ({ target: pressed }) => open(make, pressed)));
for (const choice of byId("layers").children) choice.onclick = () => showLayer(choice.value);

byId("file").onchange = ({ target: picker }) => {
  const [chosen] = picker.files;
  if (chosen) open(() => chosen);
  picker.value = ""; // so that the same file can be chosen again
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  const [dropped] = event.dataTransfer.files;
  document.body.classList.remove("dragging");
  if (!dropped) return;
  event.preventDefault();
  open(() => dropped);
};

function setOption(name, value) {
  optionsForm.elements[name].value = value;
  update();
}

optionsForm.onchange = update;
optionsForm.onsubmit = (event) => event.preventDefault();
byId("use-threshold").onclick = () => setOption("threshold", "otsu");
byId("use-values").onclick = () => setOption("mode", "value");

routeForm.onsubmit = (event) => {
  event.preventDefault();
  update();
};
byId("pick").onclick = () => {
  const picking = byId("pick").ariaPressed !== "true";
  setPicking(picking);
  showHint(picking ? "Click where the path should start." : "");
  if (picking) canvas.focus();
};
byId("clear").onclick = () => {
  routeForm.reset();
  setPicking(false);
  update();
};

byId("cancel").onclick = () => pending.abort();
byId("retry").onclick = connect;
byId("token-form").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value.trim());
  connect();
};

connect();
