// Requests to the daemon that served this page, and the curl commands that match them.
// A question is {route, options, file}: options are [name, value] pairs, and the file is the body.
// A watch is {signal, onProgress}; the second hears of a step, and of how much of it is done.

import { readNpz } from "./arrays.js";

let token = sessionStorage.getItem("token");

export class Refusal extends Error {
  constructor(status, detail, code) {
    super(detail);
    Object.assign(this, { status, code });
  }
}

export function setToken(value) {
  token = value;
  sessionStorage.setItem("token", value);
}

export function address({ route, options }) {
  const query = new URLSearchParams(options).toString().replaceAll("%2C", ",");
  return new URL(route + (query && "?" + query), document.baseURI).href;
}

const parse = (buffer) => JSON.parse(new TextDecoder().decode(buffer));

function refusalOf({ status, response }) {
  if (status === 0) return new Refusal(0, "No reply came. The daemon may have stopped.");
  if (status === 401)
    return new Refusal(401, token === null ? "Enter the token above. Whoever runs the daemon has it."
                                           : "The daemon did not accept that token.");
  try {
    const { detail, code } = parse(response);
    return new Refusal(status, detail, code);
  } catch {
    return new Refusal(status, `The reply was HTTP ${status}.`);
  }
}

// A request whose file cannot be read fails just as one does that reaches no daemon.
const checkReadable = (file) => file.slice(0, 1).arrayBuffer().catch(() => {
  throw new Refusal(400, "The file cannot be read. It may have been changed or moved, so choose it again.");
});

// Unlike fetch, XMLHttpRequest says how an upload is going.
async function send(url, body, { signal, onProgress } = {}) {
  signal?.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open(body ? "POST" : "GET", url);
  request.responseType = "arraybuffer";
  // A header holds only Latin-1, so the token goes as its UTF-8 bytes.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token ?? ""));
  if (token !== null) request.setRequestHeader("Authorization", `Bearer ${bytes}`);
  request.upload.onprogress = ({ loaded, total }) =>
    loaded < total ? onProgress?.("Sending", loaded / total) : onProgress?.("Working");
  request.onprogress = ({ loaded, total }) =>
    onProgress?.("Receiving", total ? loaded / total : undefined);
  const stop = () => request.abort();
  signal?.addEventListener("abort", stop);
  await new Promise((done) => {
    request.onloadend = done;
    request.send(body);
  });
  signal?.removeEventListener("abort", stop);
  signal?.throwIfAborted();
  if (request.status === 0 && body) await checkReadable(body);
  if (request.status !== 200) throw refusalOf(request);
  return request;
}

export const get = async (route, watch) => parse((await send(route, null, watch)).response);

// The file is sliced to drop the browser's guess at a type: the daemon reads the bytes.
const post = (question, watch) => send(address(question), question.file.slice(), watch).catch((error) => {
  throw error instanceof Refusal ? Object.assign(error, { file: question.file }) : error;
});

export const withOptions = (question, more) =>
  ({ ...question, options: [...question.options, ...Object.entries(more)] });

const USING_SPACING = ["split", "expand", "min_physical_size", "max_physical_size"];

// The daemon refuses options that would do nothing for the reply that is asked for.
export function withFields(question, fields, output) {
  const hasStats = fields.includes("stats");
  const isUsed = {
    measure: hasStats, intensity_channel: hasStats, label_dtype: fields.includes("labels"),
    sieve: fields === "cleaned", overlay: output === "png",
    spacing: hasStats || output === "tiff" || output === "nifti" ||
      question.options.some(([name]) => USING_SPACING.includes(name)),
  };
  const options = question.options.filter(([name]) => isUsed[name] !== false);
  return withOptions({ ...question, options }, output ? { fields, output } : { fields });
}

// The reply's summary, with its `arrays` by name.
export async function ask(question, fields, watch) {
  const request = await post(withFields(question, fields, "npz"), watch);
  const summary = JSON.parse(request.getResponseHeader("Skerry-Summary"));
  return { ...summary, arrays: readNpz(request.response) };
}

export const askForFile = async (question, watch) => new Blob([(await post(question, watch)).response]);

const quoted = (word) => /^[\w@./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

// It prints the answer, and writes no file.
export function curlCommand(question) {
  const { name } = question.file, words = ["curl", "-sS", quoted(address(question))];
  if (token !== null) words.push("-H", '"Authorization: Bearer $SKERRY_TOKEN"');
  words.push("--data-binary", quoted(name === "-" ? "@./-" : "@" + name));
  return words.join(" ");
}
