// The buttons that save an answer. Each file is named after the input, and never as the input.

import { button, byId, element } from "./elements.js";
import { hasOption, narrowed } from "./options.js";
import { showError, withdrawError } from "./report.js";
import { askForFile, withFields, withOptions } from "./requests.js";
import { canvas } from "./stage.js";
import { settled } from "./work.js";

const CLEANING = ["min_size", "max_size", "min_physical_size", "max_physical_size", "largest",
                  "fill_holes", "clear_border", "expand"];

let files = [], stem = "";
let failure = null; // of the last download

function save(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// As [what it is, its extension, a function that makes it].
function listFiles(input, question, search, marks) {
  const from = (asked, fields, output) => () => askForFile(withFields(asked, fields, output));
  const table = ["table", "csv", from(question, "stats", "csv")];
  const path = search?.reply.distance >= 0 ? [["path", "csv", from(search.question, "path", "csv")]] : [];
  if (input.kind === "graph")
    return [table, ["labels", "csv", from(question, "labels", "csv")],
            ["picture", "png", () => new Promise((done) => canvas.toBlob(done))], ...path];
  const isScan = /\.nii(\.gz)?$/i.test(input.file.name);
  const [output, extension] = isScan ? ["nifti", "nii"] : ["tiff", "tif"];
  const picture = () => marks.layer === "outlines"
    ? from(withOptions(question, { overlay: "true" }), "labels", "png")()
    : from(search?.question ?? question, search ? "distances" : "labels", "png")();
  const cleaned =
    hasOption(question, ...CLEANING) ? [["cleaned", extension, from(question, "cleaned", output)]] : [];
  return [table, ["labels", extension, from(narrowed(question), "labels", output)],
          ["picture", "png", picture], ...cleaned, ...path];
}

async function download(wanted) {
  await settled();
  const [what, extension, make] = files.find(([name]) => name === wanted) ?? [];
  if (!make) return; // the options have changed, and the page says what came of that
  const listed = files, name = `${stem}-${what}.${extension}`;
  withdrawError(failure);
  try {
    save(await make(), name);
  } catch (error) {
    if (files === listed) showError(failure = error, () => download(wanted));
  }
}

export function clearDownloads() {
  files = [];
  byId("downloads").replaceChildren();
}

// `search` is the path that is shown, if any, and `marks` has the stage's layer.
export function showDownloads(input, question, search, marks) {
  files = listFiles(input, question, search, marks);
  stem = input.file.name.replace(/(\.\w+)?(\.gz|\.zst)?$/, "");
  const buttons = files.map(([what, extension]) => button(`${what} (.${extension})`, async ({ target }) => {
    if (target.ariaDisabled === "true") return;
    target.ariaDisabled = true; // unlike `disabled`, this keeps the focus
    await download(what);
    target.ariaDisabled = false;
  }));
  const row = byId("downloads"), text = buttons.map(({ textContent }) => textContent).join("");
  if (row.textContent !== `Download${text}`) row.replaceChildren("Download", ...buttons);
}
