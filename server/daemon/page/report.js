// The words and figures around the stage.

import { byId, counted, element, figure, milliseconds } from "./elements.js";
import { hasOption, pointToOptions } from "./options.js";
import { curlCommand } from "./requests.js";

export const showHint = (text) => byId("hint").textContent = text;

export function showCommand(question) {
  byId("curl").textContent = curlCommand(question);
  byId("command").hidden = false;
}

export function showProgress(step, fraction) {
  byId("step").textContent = `${step}…`;
  if (fraction === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = fraction;
}

// With null, the last one is taken away.
export function showError(error) {
  const { message = "", status } = error ?? {};
  byId("error").hidden = !error;
  byId("error-text").textContent = message;
  byId("retry").hidden = status >= 400 && status < 429; // it would be refused again
  const control = pointToOptions(message);
  Object.assign(byId("mend"), { hidden: !control, onclick: () => control.focus() });
  if (status !== 401) return;
  byId("token-form").hidden = false;
  byId("token").focus();
}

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

const valuesOf = ({ planes, range }) =>
  `${planes.length > 1 ? "colours" : "values"} from ${figure(range.least)} to ${figure(range.most)}`;

export function showReply(headline, input, reply) {
  const facts = [
    input.file.name,
    reply.shape?.join(" × ") ??
      `${counted(reply.num_vertices, "vertex", "vertices")}, ${counted(reply.num_edges, "edge")}`,
    input.range && !input.isMask && valuesOf(input),
    typeof reply.threshold === "number" && `threshold ${figure(reply.threshold)}`,
    reply.algorithm];
  byId("headline").textContent = headline;
  byId("subject").textContent = facts.filter(Boolean).join(" · ");
  byId("warnings").replaceChildren(...(reply.warnings ?? []).map((text) => element("li", text)));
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

// Offers a threshold for an image that is no mask and has none yet. Returns whether it did.
export function suggestThreshold(input, question) {
  const needed = input.isMask === false && !hasOption(question, "threshold", "mode", "background");
  byId("suggestion").hidden = !needed;
  if (!needed) return false;
  byId("suggestion-text").textContent =
    `This image has ${valuesOf(input)}, and all that is not 0 counts as foreground.`;
  byId("use-threshold").textContent = typeof input.otsu === "number"
    ? `Threshold at ${figure(input.otsu)} (Otsu)` : "Use Otsu's threshold";
  return true;
}
