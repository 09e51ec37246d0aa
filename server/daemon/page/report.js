// The words and figures around the stage.

import { bringIntoSight, button, byId, counted, element, figure, milliseconds } from "./elements.js";
import { choose } from "./options.js";
import { choicesIn, controlsAtFault, pageWords } from "./refusals.js";
import { curlCommand } from "./requests.js";

let shown = { error: null, again: null };

export const showHint = (text) => byId("hint").textContent = text;

// A file that the page made has `madeAs`, and must be saved before the command can run.
export function showCommand(question) {
  const { file } = question, save = byId("save");
  byId("curl").textContent = curlCommand(question);
  byId("command").hidden = false;
  URL.revokeObjectURL(save.href);
  Object.assign(save, { hidden: !file.madeAs, textContent: `Save ${file.madeAs} first`,
                        href: URL.createObjectURL(file), download: file.name });
}

// Each choice is [its text, its options].
export const showChoices = (row, choices) =>
  row.replaceChildren(...choices.map(([text, options]) => button(text, () => choose(options))));

export function showProgress(step, fraction) {
  byId("step").textContent = `${step}…`;
  if (fraction === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = fraction;
}

// Returns the first of the controls that can be seen.
function markControls(controls) {
  for (const label of document.querySelectorAll(".needed")) label.classList.remove("needed");
  for (const control of controls) {
    control.closest("label").classList.add("needed");
    control.closest("details")?.setAttribute("open", "");
  }
  return controls.find((control) => control.checkVisibility());
}

// With null, the last one is taken away. `again` repeats what failed, once the daemon is back.
export function showError(error, again) {
  shown = { error, again };
  byId("error").hidden = !error;
  const control = markControls(error ? controlsAtFault(error) : []);
  byId("error-text").textContent = error ? pageWords(error) : "";
  showChoices(byId("choices"), error ? choicesIn(error) : []);
  if (!error) return;
  byId("retry").hidden = error.status >= 400 && error.status < 429; // it would be refused again
  Object.assign(byId("mend"), { hidden: !control, onclick: () => control.focus() });
  bringIntoSight(byId("error"), byId("view"));
  if (error.status !== 401) return;
  byId("token-form").hidden = false;
  byId("token").focus();
}

export const withdrawError = (error) => error && error === shown.error && showError(null);
export const whatFailed = () => shown.again;

function showTiming({ total, ...stages }) {
  const parts = Object.entries(stages).map(([stage, time]) => {
    const part = element("div"), entry = element("li", `${stage} ${milliseconds(time)}`);
    part.dataset.stage = entry.dataset.stage = stage;
    part.title = entry.textContent;
    part.style.flexGrow = 1000 * time / total;
    return { part, entry };
  });
  byId("timing-bar").replaceChildren(...parts.map(({ part }) => part));
  byId("timing-legend").replaceChildren(...parts.map(({ entry }) => entry));
}

export const valuesOf = ({ planes, range }) =>
  `${planes.length > 1 ? "colours" : "values"} from ${figure(range.least)} to ${figure(range.most)}`;

export function showReply(headline, input, reply) {
  const facts = [
    input.file.name,
    reply.shape?.join(" × ") ??
      `${counted(reply.num_vertices, "vertex", "vertices")}, ${counted(reply.num_edges, "edge")}`,
    input.range && !input.isMask && valuesOf(input),
    typeof reply.threshold === "number" && `threshold ${figure(reply.threshold)}`,
    reply.ignored_values && `${counted(reply.ignored_values, "value")} ignored`,
    reply.algorithm];
  byId("headline").textContent = headline;
  byId("subject").textContent = facts.filter(Boolean).join(" · ");
  byId("warnings").replaceChildren(
    ...(reply.warnings ?? []).map((message) => element("li", pageWords({ message }))));
  showTiming(reply.timing_ms);
  byId("timing").hidden = false;
}

// Leaves nothing of the last answer.
export function showNoReply(headline, file) {
  byId("headline").textContent = headline;
  byId("subject").textContent = file?.name ?? "";
  byId("warnings").replaceChildren();
  byId("timing").hidden = byId("suggestion").hidden = byId("command").hidden = true;
  showHint("");
}
