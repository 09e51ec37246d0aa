// Puts one question to every algorithm that serves its route and input.

import { byId, element, milliseconds, tableRow, whole } from "./elements.js";
import { Refusal, ask, get, withOptions } from "./requests.js";

const button = byId("race"), table = byId("race-table"), note = byId("race-note");
const REPEAT_UNDER_MS = 300;

let entry = null; // {question, input}
let running = null;

// Ends any race, and readies the next. With no question there is nothing to race on.
export function prepareRace(question, input) {
  running?.abort();
  entry = question && { question, input };
  button.disabled = !question;
  table.replaceChildren();
  note.textContent = "Every algorithm on this input, timed by the device.";
}

// The first run may pay for memory, so a quick one gets a second try.
async function bestRun(question, signal) {
  const first = await ask(question, signal);
  if (first.timing_ms.total > REPEAT_UNDER_MS) return first;
  const second = await ask(question, signal);
  return second.timing_ms.compute < first.timing_ms.compute ? second : first;
}

function showLanes(lanes) {
  const time = (lane) => lane.reply?.timing_ms.compute ?? Number.MAX_VALUE;
  const longest = Math.max(...lanes.filter((lane) => lane.reply).map(time));
  const rows = [...lanes].sort((a, b) => time(a) - time(b)).map((lane) => {
    const { algorithm, reply, remark } = lane;
    const bar = element("div");
    const row = tableRow("td", reply
      ? [algorithm.name, reply.count === undefined ? reply.distance : whole(reply.count),
         whole(reply.iterations), milliseconds(time(lane)), bar]
      : [algorithm.name, remark]);
    row.title = lane.refusal ?? algorithm.summary;
    bar.style.width = `${100 * time(lane) / longest}%`;
    Object.assign(row.lastChild, reply ? { className: "lane" } : { className: "remark", colSpan: 4 });
    return row;
  });
  const answer = entry.question.route === "label" ? "count" : "steps";
  table.replaceChildren(tableRow("th", ["algorithm", answer, "iterations", "compute", ""]), ...rows);
}

async function race({ question, input }, signal) {
  const { algorithms } = await get("algorithms");
  signal.throwIfAborted();
  const lanes = algorithms
    .filter((algorithm) => algorithm.route.endsWith(question.route) && algorithm.input.includes(input))
    .map((algorithm) => ({ algorithm, remark: "not run" }));
  const open = { ...question, options: question.options.filter(([name]) => name !== "algorithm") };
  for (const lane of lanes) {
    lane.remark = "running…";
    showLanes(lanes);
    try {
      lane.reply = await bestRun(
        withOptions(open, { algorithm: lane.algorithm.name, output: "npz" }), signal);
    } catch (error) {
      if (!(error instanceof Refusal) || signal.aborted) throw error;
      lane.refusal = error.message;
      lane.remark = error.status === 422 ? "cannot take this request" : error.message;
    }
  }
  showLanes(lanes);
}

button.onclick = async () => {
  if (running) {
    running.abort();
    return;
  }
  running = new AbortController();
  button.textContent = "Stop";
  try {
    await race(entry, running.signal);
  } catch (error) {
    if (!running.signal.aborted) note.textContent = error.message;
    for (const cell of table.querySelectorAll(".remark"))
      if (cell.textContent === "running…") cell.textContent = "stopped";
  } finally {
    running = null;
    button.textContent = "Run all algorithms";
  }
};
