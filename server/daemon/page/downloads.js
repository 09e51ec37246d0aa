// The buttons that save an answer. Each file is named after the input, and never as the input.

import { button, byId, element } from "./elements.js";
import { hasOption, narrowed } from "./options.js";
import { showError } from "./report.js";
import { askForFile, withFields } from "./requests.js";
import { canvas } from "./stage.js";

const CLEANING = ["min_size", "max_size", "largest", "fill_holes", "clear_border"];

function save(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// As [what it is, its extension, a function that makes it].
function listFiles(input, question, pictured) {
  const from = (asked, fields, output) => () => askForFile(withFields(asked, fields, output));
  const table = ["table", "csv", from(question, "stats", "csv")];
  if (input.kind === "graph")
    return [table, ["labels", "csv", from(question, "labels", "csv")],
            ["picture", "png", () => new Promise((done) => canvas.toBlob(done))]];
  const isScan = /\.nii(\.gz)?$/i.test(input.file.name);
  const [output, extension] = isScan ? ["nifti", "nii"] : ["tiff", "tif"];
  const drawn = pictured.route === "bfs" ? "distances" : "labels";
  const files = [table, ["labels", extension, from(narrowed(question), "labels", output)],
                 ["picture", "png", from(pictured, drawn, "png")]];
  if (hasOption(question, ...CLEANING))
    files.push(["cleaned", extension, from(question, "cleaned", output)]);
  return files;
}

export const clearDownloads = () => byId("downloads").replaceChildren();

// `pictured` is the question that the stage answers: the same, or a search.
export function showDownloads(input, question, pictured) {
  const stem = input.file.name.replace(/(\.\w+)?(\.gz|\.zst)?$/, "");
  const buttons = listFiles(input, question, pictured).map(([what, extension, make]) =>
    button(`${what} (.${extension})`, async ({ target }) => {
      target.disabled = true;
      try {
        save(await make(), `${stem}-${what}.${extension}`);
      } catch (error) {
        if (target.isConnected) showError(error);
      }
      target.disabled = false;
    }));
  byId("downloads").replaceChildren("Download", ...buttons);
}
