// The daemon words its refusals for programs. This finds what they mean for someone on the page.

import { controlFor, nameOf, otherOptions } from "./options.js";

const QUOTED = /("[^"]*")/; // the file's own text, which is never reworded or obeyed
const OPTION_NAME = /(?<=`)\w+(?=`)|\b[a-z_]+(?==)|\b[a-z]+_[a-z_]+/g;
const CUT_SHORT = /ends early|ends at byte|got \d+ bytes, expected/;
const MOST_CHOICES = 8;

const REWORDINGS = [
  [/ (For bare values|For several sources)\b.*/, ""],
  [/ [^.]*(format=raw|skip_missing=).*/, ""],
  [/\b([Tt]he|[Tt]his) body\b/g, "$1 file"],
  [/\bSend\b/g, "Use"],
  [/\bsend\b/g, "use"],
  [/\badd invert=true\b/, "tick `invert`"],
  [/The `source`/, "The start"],
  [/The `target`/, "The end"],
  [/`(\w+)`/g, (written, name) => nameOf(name) ? `“${nameOf(name)}”` : written],
];

const ownWords = (message) => message.split(QUOTED).filter((_, i) => i % 2 === 0).join("");

export function pageWords({ message, code, file }) {
  if (code === "unknown_format" && /\.(xls[xmb]?|ods|numbers)$/i.test(file?.name))
    return "This is a spreadsheet, which Skerry does not read. Save the sheet as CSV, and use that.";
  if (code === "unknown_format" && message.includes("no known binary format"))
    return "Skerry does not recognise this file. It may be cut short or damaged. Images can be " +
           "PNG, TIFF, JPEG, NIfTI or npy, and graphs CSV, JSON or Matrix Market.";
  const reword = (text) => REWORDINGS.reduce((sofar, rule) => sofar.replace(...rule), text);
  const isCut = code === "malformed" && CUT_SHORT.test(ownWords(message));
  return message.split(QUOTED).map((part, i) => i % 2 ? part : reword(part)).join("") +
         (isCut ? " The file seems to be cut short, so copy or save it again." : "");
}

// The controls for the options that a refusal names.
export function controlsAtFault({ message, code, field }) {
  if (field || code === "unknown_option") return [controlFor(field ?? "others")];
  const typed = otherOptions().map(([name]) => name);
  // Where the buttons hold every choice, no field is at fault.
  const isOffered = (name) => code === "ambiguous" && message.includes(`${name}=`) &&
    !message.includes(` to ${name}=`);
  return (ownWords(message).match(OPTION_NAME) ?? [])
    .filter((name) => !isOffered(name))
    .map((name) => controlFor(typed.includes(name) ? "others" : name)).filter(Boolean);
}

// The ways out that a refusal spells as name=value, each as [its text, its options].
export function choicesIn({ message, code }) {
  if (code === "inapplicable_option" && message.includes("is in colour")) {
    const name = message.includes("intensity_channel") ? "intensity_channel" : "channel";
    return ["Red", "Green", "Blue"].map((colour, plane) => [colour, { [name]: plane }]);
  }
  const words = ownWords(message);
  const advice = code === "ambiguous" ? words
    : code === "impossible" || code === "inapplicable_option" ? words.match(/\b(Give|Pick) .*/)?.[0] : "";
  const spelt = (advice ?? "").replace(/\b([a-z_]+=)0 to (\d+)/, (range, name, last) => last >= MOST_CHOICES
    ? range : Array.from({ length: Number(last) + 1 }, (_, i) => name + i).join(" or "));
  // A value may end in a full stop, as in "missing=n.a. or missing=none."
  const choices = spelt.match(/\b[a-z_]+=[^\s,.]\S*?(?= or |,? |\.(?! or )(\s|$)|$)/g) ?? [];
  return [...new Set(choices)].filter((text) => !/^(skip_missing|source|fields|output)=/.test(text))
    .map((text) => [text, Object.fromEntries(text.split("&").map((pair) => pair.split("=")))]);
}
