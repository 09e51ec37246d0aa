// The table of components, a page at a time, and the one that is selected.

import { cssColour, labelColour } from "./colours.js";
import { button, byId, clamp, counted, element, figure, whole } from "./elements.js";

const table = byId("stats"), wanted = byId("wanted");
const PAGE_ROWS = 100, MOST_MEMBERS = 500;

let answer = null, columns = [];
let order = [], sorting = null; // the rows as they are listed; {column, descending}
let firstShown = 0, selected = -1;
let knownNames = []; // of the last table's columns
let notify = () => {};

// `handler` hears of each row that is selected from now on, or of -1, and of how that came about.
export const onSelect = (handler) => notify = handler;

// The units of the columns that are not simply counts of pixels or values.
function unitsOf({ unit, spacing, arrays }, { centroid }) {
  const length = unit?.replace(/^um$/, "µm") ?? (spacing ?? arrays.spacing ? "units" : "px");
  return { physical_size: length + (centroid?.shape[1] === 3 ? "³" : "²"), axis_lengths: length,
           perimeter: length, surface: `${length}²`, orientation: "rad" };
}

// Each has a `name`, a row's `text`, and the `key` that it sorts by.
function listColumns({ stats, labelOf, reply }) {
  const units = unitsOf(reply, stats);
  const { size, bbox_start: start, bbox_stop: stop, centroid, first_vertex: first, ...others } = stats;
  const entries = ({ data, shape: [, width = 1] }, row) =>
    [...data.subarray(row * width, (row + 1) * width)];
  const plain = ([name, array]) => ({
    name: name.replaceAll("_", " ") + (units[name] ? ` (${units[name]})` : ""),
    text: (row) => entries(array, row).map(figure).join(name === "axis_lengths" ? " × " : ", "),
    key: (row) => array.data[row * (array.shape[1] ?? 1)],
  });
  const listed = [{ name: "label", text: labelOf, key: (row) => row },
                  ...Object.entries({ size, ...others }).map(plain)];
  if (first) return [...listed, { name: "first vertex", text: first.at, key: (row) => row }];
  const extent = (row) => entries(stop, row).map((end, axis) => end - entries(start, row)[axis]);
  return [...listed,
          { ...plain([`centroid (${centroid.shape[1] === 3 ? "z, " : ""}y, x)`, centroid]),
            text: (row) => entries(centroid, row).map((at) => at.toFixed(1)).join(", ") },
          { name: "extent", text: (row) => extent(row).join(" × ") }];
}

function sortBy(column) {
  const descending = sorting?.column === column ? !sorting.descending : column !== columns[0];
  const { key } = column, sign = descending ? -1 : 1;
  sorting = { column, descending };
  order.sort((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))) || a - b);
  showPage(0);
}

function heading(column) {
  const cell = element("th", column.key ? button(column.name, () => sortBy(column)) : column.name);
  if (column === sorting.column) cell.ariaSort = sorting.descending ? "descending" : "ascending";
  return cell;
}

function line(row, rank) {
  const made = element("tr", ...columns.map(({ text }) => element("td", text(row))));
  made.style.setProperty("--colour", cssColour(labelColour(answer.labelOf(row))));
  made.ariaCurrent = row === selected;
  made.tabIndex = row === selected || rank === 0 ? 0 : -1;
  made.onclick = () => select(row, { focus: true, show: true });
  made.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    select(order[clamp(firstShown + rank + step, 0, order.length - 1)], { focus: true });
  };
  return made;
}

function showPage(first) {
  const rows = Array.from(order.slice(first, first + PAGE_ROWS));
  if (first !== firstShown) table.parentElement.scrollTop = 0;
  firstShown = first;
  const focused = [...table.querySelectorAll("th")].indexOf(document.activeElement.closest("th"));
  table.replaceChildren(element("thead", element("tr", ...columns.map(heading))),
                        element("tbody", ...rows.map(line)));
  table.querySelectorAll("th")[focused]?.querySelector("button")?.focus({ preventScroll: true });
  byId("stats-note").textContent =
    `${whole(first + 1)} to ${whole(first + rows.length)} of ${whole(order.length)}`;
  byId("pager").hidden = order.length <= PAGE_ROWS;
  byId("earlier").disabled = first === 0;
  byId("later").disabled = first + PAGE_ROWS >= order.length;
}

function describeSelection(vertex) {
  const size = selected < 0 ? 0 : Number(answer.stats.size.at(selected));
  const members = size && answer.membersOf ? answer.membersOf(selected, MOST_MEMBERS) : [];
  if (vertex >= 0 && !members.includes(vertex)) members.splice(0, 1, vertex);
  const chip = (member) => Object.assign(element("li", answer.idOf(member)),
                                         { className: member === vertex ? "wanted" : "" });
  byId("members").replaceChildren(...members.map(chip));
  const has = answer?.membersOf ? counted(size, "vertex", "vertices") : counted(size, "pixel");
  const caption = size ? `Component ${answer.labelOf(selected)} has ${has}.` : "";
  const isCut = members.length > 0 && members.length < size;
  byId("caption").textContent = caption;
  byId("selection").textContent =
    caption + (isCut ? ` Here are ${members.length}; the labels have all.` : "");
}

// Makes room for a table of many columns, and scrolls to those that the last one did not have.
function revealNewColumns() {
  const names = columns.map(({ name }) => name), box = table.parentElement;
  const cells = [...table.querySelectorAll("th")];
  const added = cells.filter((_, i) => !knownNames.includes(names[i]));
  knownNames = names;
  document.body.classList.toggle("many-columns", names.length > 5);
  if (!added.length) return;
  const last = added.at(-1), overhang = last.offsetLeft + last.offsetWidth - box.clientWidth;
  box.scrollLeft = Math.min(overhang, added[0].offsetLeft - cells[0].offsetWidth);
}

// Turns to a row, or with -1 selects none. `vertex` is the member that was looked for.
export function select(row, { focus, vertex, ...how } = {}) {
  selected = row;
  const rank = order.indexOf(row);
  showPage(rank < 0 ? firstShown : rank - rank % PAGE_ROWS);
  describeSelection(vertex);
  const current = table.querySelector('[aria-current="true"]'), box = table.parentElement;
  if (focus) current.focus();
  else if (current) box.scrollTop = current.offsetTop - box.clientHeight / 2; // and the page stays put
  notify(row, how);
}

// With null, the table is emptied.
export function showComponents(next) {
  answer = next;
  selected = -1;
  sorting = null;
  order = Int32Array.from({ length: answer?.reply.count ?? 0 }, (_, row) => row);
  columns = order.length ? listColumns(answer) : [];
  wanted.hidden = !order.length;
  wanted.placeholder = answer?.findVertex ? "Find an id" : "Find a label";
  describeSelection();
  if (order.length) {
    sortBy(columns[1]);
    revealNewColumns();
  } else {
    showPage(0);
  }
}

function lookUp(text) {
  if (!answer.findVertex) {
    select(order.find((row) => answer.labelOf(row) === Number(text.replace(/,(?=\d{3}\b)/g, ""))) ?? -1);
    return `No component has the label "${text}".`;
  }
  const vertex = answer.findVertex(text), row = vertex < 0 ? -1 : answer.rowAt(vertex);
  select(row, row < 0 ? {} : { vertex });
  return vertex < 0 ? `No vertex has the id "${text}".`
                    : `The options drop the component of "${text}".`;
}

byId("lookup").onsubmit = (event) => {
  event.preventDefault();
  const otherwise = lookUp(wanted.value.trim());
  if (selected < 0) byId("selection").textContent = otherwise;
};
byId("earlier").onclick = () => showPage(firstShown - PAGE_ROWS);
byId("later").onclick = () => showPage(firstShown + PAGE_ROWS);
