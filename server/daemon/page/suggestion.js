// What to try on an image that is no mask, while all that is not 0 counts as foreground.

import { byId, figure } from "./elements.js";
import { hasOption } from "./options.js";
import { showChoices, valuesOf } from "./report.js";

// As [the words, the choices]. The first choice is the likeliest.
function suggestionFor(input) {
  const joinEqual = ["Join equal values", { mode: "value" }];
  if (input.isLabelMap)
    return ["This looks like a map of labels, and different ones that touch are being joined.",
            [joinEqual, ["One object for each value", { mode: "given" }]]];
  const isColour = input.planes.length > 1;
  const level = typeof input.otsu === "number" ? `${figure(input.otsu)} (Otsu)` : "Otsu's level";
  const thresholds = [
    [`Threshold ${isColour ? "brightness " : ""}at ${level}`, { threshold: "otsu" }],
    ["Dark objects", { threshold: "otsu", invert: "true" }]];
  if (!isColour)
    return [`This image has ${valuesOf(input)}, and all that is not 0 counts as foreground.`,
            [...thresholds, joinEqual]];
  return ["This picture is in colour, and all that is not black counts as foreground.",
          [...thresholds, ...["Red", "Green", "Blue"].map((name, channel) =>
            [`${name} channel`, { channel, threshold: "otsu" }])]];
}

// Returns whether there was anything to suggest. A JPEG has a threshold without being asked.
export function suggest(input, { question, reply }) {
  const needed = input.isMask === false && !("threshold" in reply || reply.arrays.thresholds) &&
    !hasOption(question, "threshold", "mode", "background");
  byId("suggestion").hidden = !needed;
  if (!needed) return false;
  const [words, choices] = suggestionFor(input);
  byId("suggestion-text").textContent = words;
  showChoices(byId("suggested"), choices);
  byId("suggested").firstChild.className = "primary";
  return true;
}
