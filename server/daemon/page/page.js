// The page's state: one file, the forms, and at most one question in flight. Every change ends in
// `update`, which asks again for whatever no longer matches the forms.

import { readAnswer, readInput } from "./answers.js";
import { onSelect, select, showComponents } from "./components.js";
import { clearDownloads, showDownloads } from "./downloads.js";
import { bringIntoSight, button, byId, counted } from "./elements.js";
import { MOST_DISCS, graphScene } from "./graph_scene.js";
import { imageScene } from "./image_scene.js";
import { hasOption, optionsForm, question, readingQuestion, showDirection } from "./options.js";
import { pathScene } from "./path_scene.js";
import { prepareRace } from "./race.js";
import { showCommand, showError, showHint, showNoReply, showReply, whatFailed } from "./report.js";
import { Refusal, address, get, setToken, withFields } from "./requests.js";
import { findPath, listPath, pointIn, routeForm, rowOfPoint, source, target } from "./route.js";
import { samples } from "./samples.js";
import { canvas, forgetView, onPick, redraw, reveal, showScene } from "./stage.js";
import { suggest } from "./suggestion.js";
import { afterAnyClick, replaceTask } from "./work.js";

let file = null;
let input = null, answer = null; // each with the `address` that it answers
let scene = null;
let picksByItself = false; // with just one component, a click has nothing to choose between
const marks = { layer: "answer", selected: -1, ends: [], search: null };

function showLayer(layer) {
  marks.layer = layer;
  for (const choice of byId("layers").children) choice.ariaPressed = choice.value === layer;
  redraw();
}

// `reply` is that of a search, or null for the components.
function setSearch(reply) {
  const path = input?.kind === "graph" && reply?.distance >= 0 ? reply.arrays.path : null;
  marks.search = reply;
  scene = input?.planes ? imageScene(input, answer, marks) : path ? pathScene(answer, path)
    : input?.kind === "graph" && answer?.reply.count ? graphScene(answer, marks) : null;
  showScene(scene);
  listPath(path);
}

function setAnswer(next) {
  answer = next;
  marks.selected = -1;
  showComponents(answer);
  setSearch(null);
}

function setInput(next) {
  input = next;
  marks.ends = [];
  byId("layers").hidden = !input?.planes;
  routeForm.hidden = Boolean(input?.batch || input?.isRecords);
  source.placeholder = target.placeholder =
    input?.shape ? ["z", "y", "x"].slice(-input.shape.length) : "id";
  if (input) { // while a file is read again, the controls stay where they are
    document.body.dataset.input = input.isRecords ? "records" : input.kind;
    showDirection(Boolean(input.isDirected));
  }
  if (input?.planes?.length > 1) byId("planes").open = true;
  setAnswer(null);
  clearDownloads();
}

const isPicking = () => byId("pick").ariaPressed === "true";

function setPicking(picking) {
  byId("pick").ariaPressed = picking;
  canvas.classList.toggle("picking", picking);
}

function hintFor({ reply: { count } }) {
  const drawn = count > MOST_DISCS ? `each of the ${MOST_DISCS} largest components` : "each component";
  if (input.kind === "graph")
    return count ? `A disc for ${drawn}. Click one for its members, or zoom in for their names.` : "";
  if (!scene) return "This image is empty, or too large to show. The table and downloads are whole.";
  if (!isPicking()) return "Click an object to find its row. For a path, choose Pick on the picture first.";
  return source.value && !target.value ? "Now click where the path should end."
                                       : "Click two points for the shortest path between them.";
}

async function showPath(watch) {
  const search = await findPath(input, answer, watch);
  setSearch(search.reply);
  showLayer("answer");
  showReply(search.headline, input, search.reply);
  showHint(search.hint);
  showCommand(search.question);
  showDownloads(input, answer.question, search, marks);
  prepareRace(search.question, input.kind);
}

function showAnswer(isNew) {
  const { question: asked, reply, stats } = answer, suggested = suggest(input, answer);
  marks.ends = [source, target].map((end) => pointIn(end, input)).filter(Boolean);
  if (marks.search) setSearch(null);
  if (isNew) {
    const picks = Boolean(input.planes) && !routeForm.hidden && reply.count === 1 && !suggested;
    if (picks !== picksByItself) setPicking(picksByItself = picks);
    // Where one component covers most of the picture, it would hide all that there is to see.
    const covered = suggested && stats.size.data.some((size) => size > input.planes[0].length / 2);
    marks.layer = marks.layer === "outlines" ? "outlines" : covered ? "original" : "answer";
  }
  showLayer(marks.layer);
  showReply(counted(reply.count, "component"), input, reply);
  showHint(hintFor(answer));
  showCommand(withFields(asked, hasOption(asked, "measure", "spacing") ? "stats" : "none"));
  showDownloads(input, asked, null, marks);
  prepareRace(asked, input.kind);
}

// What the forms ask. If they hold something that cannot be read, the last answer is not theirs.
function readForms(read) {
  try {
    return read();
  } catch (error) {
    setAnswer(null);
    throw error;
  }
}

async function catchUp(watch) {
  const reading = readForms(() => readingQuestion(file));
  if (input?.address !== address(reading)) {
    showNoReply("Reading…", file);
    setInput(null);
    setInput({ ...await readInput(reading, watch), address: address(reading) });
  }
  const asked = readForms(() => question("label", input)), isNew = answer?.address !== address(asked);
  if (isNew) {
    showNoReply("Labelling…", file);
    setAnswer(null);
    setAnswer({ ...await readAnswer(asked, input, watch), address: address(asked) });
  }
  showAnswer(isNew);
  if (source.value && target.value && !routeForm.hidden) await showPath(watch);
}

function run(task) {
  prepareRace(null);
  return replaceTask(task, () => {
    if (answer) return;
    if (!input) document.body.dataset.input = "";
    showNoReply("No answer", file);
    clearDownloads();
  });
}

// On a phone the controls are far below the picture.
const showStage = () => bringIntoSight(canvas, byId("view"));

// `origin` is the control that changed. Someone who has gone on to type elsewhere is left there.
const update = (origin) => file && run(async (watch) => {
  await catchUp(watch);
  const focused = document.activeElement;
  const isTyping = focused.matches("input:not([type=checkbox])");
  if (isTyping && focused !== origin && focused.form !== origin) return;
  if (origin?.name === "measure") bringIntoSight(byId("components"));
  else showStage();
});

function open(make, sampleButton) {
  file = null;
  marks.layer = "answer";
  setInput(null);
  forgetView();
  showNoReply("Reading…");
  for (const choice of byId("samples").children) choice.ariaPressed = choice === sampleButton;
  showDirection(false);
  for (const form of [optionsForm, routeForm, byId("lookup")]) form.reset();
  for (const folded of optionsForm.querySelectorAll("details")) folded.open = false;
  setPicking(picksByItself = false);
  return run(async (watch) => {
    const made = await make();
    watch.signal.throwIfAborted();
    file = Object.assign(made, { madeAs: sampleButton && "the sample" });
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

async function retry() {
  const again = whatFailed();
  await connect();
  again?.();
}

function pickEnd(point) {
  const end = !source.value || target.value ? source : target;
  try {
    rowOfPoint(end, point, input, answer);
  } catch (error) {
    showError(error);
    return;
  }
  if (end === source) routeForm.reset();
  end.value = point;
  setPicking(end === source || picksByItself);
  update();
}

onPick((aim, slop) => {
  if (!answer) return;
  const place = scene.snap?.(aim, slop) ?? aim;
  if (input.planes && isPicking()) pickEnd(scene.pointOf(place));
  else select(scene.rowAt(place), { byStage: true });
});

onSelect((row, { byStage, show }) => {
  const place = row >= 0 && !byStage && scene?.placeOf(row);
  marks.selected = row;
  if (place) reveal(place);
  else redraw();
  if (show && input.planes) showStage(); // a graph's members are listed beside its table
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
  const isFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
  open(() => {
    if (isFolder) throw new Refusal(400, `"${dropped.name}" is a folder. Drop one file from inside it.`);
    return dropped;
  });
};

optionsForm.onchange = ({ target: control }) => afterAnyClick(() => update(control));
optionsForm.onsubmit = (event) => event.preventDefault();

routeForm.onsubmit = (event) => {
  event.preventDefault();
  update(routeForm);
};
byId("pick").onclick = () => {
  setPicking(!isPicking());
  if (answer) showHint(hintFor(answer));
  if (!isPicking()) return;
  canvas.focus({ preventScroll: true });
  showStage();
};
byId("clear").onclick = () => {
  routeForm.reset();
  setPicking(picksByItself);
  update();
};

byId("retry").onclick = retry;
byId("token-form").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value.trim());
  retry();
};

connect();
