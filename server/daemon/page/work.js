// The one task that is in flight, and a change that waits for a click to end.

import { byId } from "./elements.js";
import { showError, showProgress } from "./report.js";
import { Refusal } from "./requests.js";

let pending = null, finished = null;
let isPressing = false, postponed = null;

async function attempt(task, onFailure, controller) {
  try {
    await task({ signal: controller.signal, onProgress: showProgress });
  } catch (error) {
    if (controller !== pending) return;
    onFailure();
    showError(controller.signal.aborted ? new Refusal(499, "You cancelled the request.") : error);
    if (!(error instanceof Refusal || controller.signal.aborted)) console.error(error);
  }
  if (controller === pending) byId("view").ariaBusy = "false";
}

// Drops the task in flight, and runs this one in its place.
export function replaceTask(task, onFailure) {
  pending?.abort();
  pending = new AbortController();
  postponed = null;
  showError(null);
  showProgress("Working");
  byId("view").ariaBusy = "true";
  return finished = attempt(task, onFailure, pending);
}

// Pressing a button commits what was typed. If the page changed at once, the button could move from
// under the pointer, and the click would be lost.
export function afterAnyClick(action) {
  if (isPressing) postponed = action;
  else action();
}

function endPress() {
  const action = postponed;
  isPressing = false;
  postponed = null;
  action?.();
}

// Resolves once the page answers all that has been typed.
export async function settled() {
  endPress();
  for (let awaited = null; awaited !== finished;) await (awaited = finished);
}

addEventListener("mousedown", ({ button, target }) =>
  isPressing = button === 0 && Boolean(target.closest?.("button")));
addEventListener("mouseup", () => setTimeout(endPress));
byId("cancel").onclick = () => pending.abort();
