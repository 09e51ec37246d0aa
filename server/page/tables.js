// The figures beside the picture: statistics, and where the time went.

import { byId, element, milliseconds, tableRow, whole } from "./elements.js";
import { markBoxes } from "./picture.js";

const MOST_ROWS = 100;

// `numbered` says whether a row's position gives its label, which it does unless some were left out.
export function showStats(stats, count, numbered) {
  const order = stats.size.map((_, row) => row).sort((a, b) => stats.size[b] - stats.size[a]);
  const columns = { size: (row) => whole(stats.size[row]) };
  if (stats.image) columns.image = (row) => stats.image[row];
  if (stats.first_vertex) columns["first vertex"] = (row) => stats.first_vertex[row];
  if (stats.centroid) {
    const axes = stats.centroid[0]?.length === 3 ? "z, y, x" : "y, x";
    columns[`centroid (${axes})`] = (row) => stats.centroid[row].map((at) => at.toFixed(1)).join(", ");
    columns.extent = (row) =>
      stats.bbox_stop[row].map((stop, axis) => stop - stats.bbox_start[row][axis]).join(" × ");
  }
  if (stats.value) columns.value = (row) => stats.value[row];

  const labelled = numbered && !stats.image; // a batch starts again in each image
  const firstLabel = stats.centroid ? 1 : 0;
  const rows = order.slice(0, MOST_ROWS).map((row, rank) => {
    const line = tableRow("td", [labelled ? row + firstLabel : rank + 1,
                                 ...Object.values(columns).map((cell) => cell(row))]);
    if (stats.bbox_start?.[row].length === 2 && !stats.image) {
      line.onpointerenter = () => markBoxes([[stats.bbox_start[row], stats.bbox_stop[row]]]);
      line.onpointerleave = () => markBoxes([]);
    }
    return line;
  });
  const head = tableRow("th", [labelled ? "label" : "rank", ...Object.keys(columns)]);
  byId("stats").replaceChildren(head, ...rows);
  byId("stats-note").textContent =
    rows.length < count ? `the ${rows.length} largest of ${whole(count)}` : "largest first";
}

export function clearStats() {
  byId("stats").replaceChildren();
  byId("stats-note").textContent = "";
  markBoxes([]);
}

export function showTiming({ total, ...stages }) {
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
