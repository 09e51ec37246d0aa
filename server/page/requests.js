// Requests to the daemon that served this page, and the curl commands that match them.
// A question is {route, options, file}: options are [name, value] pairs, and the file is the body.

let token = sessionStorage.getItem("token");

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => token !== null;

export function setToken(value) {
  token = value;
  sessionStorage.setItem("token", value);
}

// Ids may be 64-bit, which a JavaScript number would round.
function parse(text) {
  if (!/\d{16}[,\]]/.test(text.replace(/\.\d+/g, ""))) return JSON.parse(text);
  return JSON.parse(text, (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source ?? value : value);
}

function address({ route, options }) {
  const query = new URLSearchParams(options).toString().replaceAll("%2C", ",");
  return new URL(route + (query && "?" + query), document.baseURI).href;
}

async function send(url, init) {
  // A header holds only Latin-1, so the token goes as its UTF-8 bytes.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token ?? ""));
  const headers = hasToken() ? { Authorization: `Bearer ${bytes}` } : {};
  let response;
  try {
    response = await fetch(url, { ...init, headers });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Refusal(0, "No reply came. Is the daemon still running, and the file unchanged?");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `The reply was HTTP ${response.status}.`);
}

export async function get(route) {
  return (await send(route)).json();
}

// The reply's fields. One that is not JSON also has its bytes, as `blob`.
export async function ask(question, signal) {
  const { file } = question;
  // Sliced to drop the browser's guess at a type: the daemon reads the bytes.
  const response = await send(address(question), { method: "POST", body: file.slice(), signal });
  const summary = response.headers.get("Skerry-Summary");
  const fields = summary ? { ...parse(summary), blob: await response.blob() }
                         : parse(await response.text());
  signal.throwIfAborted();
  return fields;
}

export const withOptions = (question, more) =>
  ({ ...question, options: [...question.options, ...Object.entries(more)] });

const quoted = (word) => /^[\w@./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function curlCommand(question, saveAs) {
  const words = ["curl", quoted(address(question))];
  if (hasToken()) words.push("-H", '"Authorization: Bearer $SKERRY_TOKEN"');
  words.push("--data-binary", quoted("@" + question.file.name));
  if (saveAs) words.push("-o", saveAs);
  return words.join(" ");
}
