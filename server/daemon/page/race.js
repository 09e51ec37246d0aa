// Puts one question to every algorithm that serves its route and input, and compares the answers.

import { byId, counted, element, milliseconds } from "./elements.js";
import { optionOf } from "./options.js";
import { showError, withdrawError } from "./report.js";
import { Refusal, ask, get, withOptions } from "./requests.js";
import { settled } from "./work.js";

const button = byId("race"), list = byId("lanes"), note = byId("race-note");
const REPEAT_UNDER_MS = 300;

let entry = null; // {question, kind}
let running = null, failure = null;

// Ends any race, and readies the next. With no question there is nothing to race on.
export function prepareRace(question, kind) {
  running?.abort();
  entry = question && { question, kind };
  button.disabled = !question;
  list.replaceChildren();
  note.textContent = "Every algorithm on this input, timed by the device.";
}

// The first run may pay for memory, so a quick one gets a second try.
async function bestRun(question, field, watch) {
  const first = await ask(question, field, watch);
  if (first.timing_ms.total > REPEAT_UNDER_MS) return first;
  const second = await ask(question, field, watch);
  return second.timing_ms.compute < first.timing_ms.compute ? second : first;
}

const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 1 : 0)}×`;
const finishers = (lanes) => lanes.filter((lane) => lane.time).sort((a, b) => a.time - b.time);

function showLanes(lanes) {
  const ranked = finishers(lanes);
  const item = ({ algorithm }, text, ...more) =>
    Object.assign(element("li", element("strong", algorithm.name), element("span", text), ...more),
                  { title: algorithm.summary });
  list.replaceChildren(...ranked.map((lane, place) => {
    const bar = element("div");
    bar.style.setProperty("--share", `max(2px, ${100 * lane.time / ranked.at(-1).time}%)`);
    const facts = [!lane.agrees && "a different answer", counted(lane.iterations, "iteration"),
                   milliseconds(lane.time),
                   place ? `${times(lane.time / ranked[0].time)} as long` : "fastest"];
    return item(lane, facts.filter(Boolean).join(" · "), bar);
  }), ...lanes.filter((lane) => !lane.time).map((lane) => item(lane, lane.remark)));
}

function verdict(lanes, field) {
  const ranked = finishers(lanes), [winner, second] = ranked;
  if (!winner) return "None could run this.";
  if (!second) return `Only ${winner.algorithm.name} can run this.`;
  const lead = `${times(second.time / winner.time)} as fast as ${second.algorithm.name}`;
  const agreement = ranked.every((lane) => lane.agrees) ? `All ${ranked.length} gave the same ${field}.`
                                                        : `The ${field} differ!`;
  return `${winner.algorithm.name} won, ${lead}. ${agreement}`;
}

function verdictSoFar(lanes, field) {
  const { length } = finishers(lanes);
  if (!length) return "Stopped before any had finished.";
  return `Stopped when ${length} of ${lanes.length} had finished. ${length > 1 ? verdict(lanes, field) : ""}`;
}

// Any other failure, such as a lost daemon or a missing token, says nothing about the algorithm.
const isAlgorithmsOwn = (error) => error instanceof Refusal && [413, 422, 504, 507].includes(error.status);

async function runLanes(lanes, question, field, watch) {
  const open = { ...question, options: question.options.filter(([name]) => name !== "algorithm") };
  let expected = null;
  showLanes(lanes);
  byId("racing").scrollIntoView({ block: "center" });
  for (const lane of lanes) {
    lane.remark = "running…";
    showLanes(lanes);
    lane.remark = "stopped"; // unless it gets to the end
    try {
      const reply = await bestRun(withOptions(open, { algorithm: lane.algorithm.name }), field, watch);
      const { data } = reply.arrays[field];
      expected ??= data;
      Object.assign(lane, { time: Math.max(reply.timing_ms.compute, 1e-4), iterations: reply.iterations,
                            agrees: data.every((value, i) => value === expected[i]) });
    } catch (error) {
      if (!isAlgorithmsOwn(error)) throw error;
      lane.remark = error.message;
    }
  }
}

async function race() {
  await settled();
  if (!entry || running) return;
  const raced = entry, { question } = entry, { signal } = running = new AbortController();
  const kind = optionOf(question, "connection") === "strong" ? "directed graph" : entry.kind;
  const field = question.route === "label" ? "labels" : "distances";
  let lanes = [], judge = verdict;
  withdrawError(failure);
  list.replaceChildren();
  note.textContent = "Racing…";
  button.textContent = "Stop";
  try {
    lanes = (await get("algorithms", { signal })).algorithms
      .filter((algorithm) => algorithm.route.endsWith(question.route) && algorithm.input.includes(kind))
      .map((algorithm) => ({ algorithm, remark: "not run" }));
    await runLanes(lanes, question, field, { signal });
  } catch (error) {
    judge = verdictSoFar;
    if (!signal.aborted) showError(failure = error, race);
  }
  running = null;
  button.textContent = "Run all algorithms";
  if (entry !== raced) return;
  showLanes(lanes);
  note.textContent = judge(lanes, field);
}

button.onclick = () => running ? running.abort() : race();
