// The canvas, as a window on a scene: zoom, panning, slices, and picking by pointer or keyboard.
// Only what is in view is painted, so a scene may be far larger than any canvas.
//
// A scene has `width`, `height`, `slices`, `nameSlice(slice)` and `paint(pen, view)`. A view has the
// `slice`, the scene's `left` and `top` at the corner, its `scale` and the screen's pixel `ratio`.

import { byId, clamp } from "./elements.js";

export const canvas = byId("stage");
const slider = byId("slice");
const MOST_SCALE = 64, LEAST_SIDE = 40, DRAG_SLOP = 5, AIM_SLOP = 8, KEY_STEP = 8; // in CSS pixels

let scene = null, sized = null; // the second is the size that the zoom and the slice belong to
let zoom = 1, centre = { x: 0, y: 0 };
let cursor = null; // where Enter would pick
let anchor = null; // the last place of interest, which zooming keeps in view
let drag = null;
let pick = () => {};

// `handler` gets {slice, y, x}, and how far from there an aim may have strayed.
export const onPick = (handler) => pick = handler;

// The whole scene is in view, unless that would leave a thin one as a hair.
function fittingScale() {
  const fit = Math.min(canvas.clientWidth / scene.width, canvas.clientHeight / scene.height);
  return Math.max(fit, Math.min(1, LEAST_SIDE / Math.min(scene.width, scene.height)));
}

const scale = () => zoom * fittingScale();
const reach = () => ({ x: canvas.clientWidth / 2 / scale(), y: canvas.clientHeight / 2 / scale() });

function paintCursor(pen, view) {
  const x = (cursor.x - view.left) * view.scale, y = (cursor.y - view.top) * view.scale;
  for (const [colour, width] of [["#000", 4], ["#fff", 2]]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width * view.ratio });
    pen.beginPath();
    pen.arc(x, y, 7 * view.ratio, 0, 2 * Math.PI);
    pen.stroke();
  }
}

export function redraw() {
  const ratio = Math.min(devicePixelRatio, 2);
  Object.assign(canvas, { width: canvas.clientWidth * ratio, height: canvas.clientHeight * ratio });
  if (!scene || !canvas.width) return;
  const { x, y } = reach();
  const within = (at, half, length) => 2 * half >= length ? length / 2 : clamp(at, half, length - half);
  centre = { x: within(centre.x, x, scene.width), y: within(centre.y, y, scene.height) };
  canvas.classList.toggle("pannable", 2.01 * x < scene.width || 2.01 * y < scene.height);
  byId("slice-name").value = scene.nameSlice(slider.valueAsNumber);
  const pen = canvas.getContext("2d");
  const view = { slice: slider.valueAsNumber, left: centre.x - x, top: centre.y - y,
                 scale: scale() * ratio, ratio };
  scene.paint(pen, view);
  if (cursor) paintCursor(pen, view);
}

// A scene of the same size as the last keeps its zoom and its slice.
export function showScene(next) {
  if (next && ["width", "height", "slices"].some((key) => next[key] !== sized?.[key])) {
    sized = { width: next.width, height: next.height, slices: next.slices };
    zoom = 1;
    centre = { x: 0, y: 0 };
    cursor = anchor = null;
    slider.max = next.slices - 1;
    slider.value = next.slices >> 1;
  }
  scene = next;
  byId("tools").hidden = !scene;
  byId("slices").hidden = !(scene?.slices > 1);
  redraw();
}

export const forgetView = () => sized = null;

// Brings a place {slice, y, x} into view.
export function reveal({ slice = slider.value, y, x }) {
  slider.value = slice;
  anchor = { x, y };
  if (Math.abs(x - centre.x) > 0.9 * reach().x || Math.abs(y - centre.y) > 0.9 * reach().y)
    centre = anchor;
  redraw();
}

function zoomBy(factor, about = anchor ?? centre) {
  const before = zoom;
  zoom = clamp(zoom * factor, 1, Math.max(4, MOST_SCALE / fittingScale()));
  const nearer = (axis) => about[axis] + (centre[axis] - about[axis]) * before / zoom;
  centre = { x: nearer("x"), y: nearer("y") };
  redraw();
}

const placeOf = ({ offsetX, offsetY }) =>
  ({ x: centre.x - reach().x + offsetX / scale(), y: centre.y - reach().y + offsetY / scale() });

function pickAt({ x, y }) {
  if (x < 0 || y < 0 || x >= scene.width || y >= scene.height) return;
  anchor = { x, y };
  pick({ slice: slider.valueAsNumber, y, x }, AIM_SLOP / scale());
}

function moveCursor(right, down) {
  const step = KEY_STEP / scale(), from = cursor ?? centre;
  cursor = { x: clamp(from.x + right * step, 0, scene.width - 0.5),
             y: clamp(from.y + down * step, 0, scene.height - 0.5) };
  reveal(cursor);
}

function turnSlice(by) {
  slider.valueAsNumber += by;
  redraw();
}

const KEYS = {
  ArrowLeft: () => moveCursor(-1, 0), ArrowRight: () => moveCursor(1, 0),
  ArrowUp: () => moveCursor(0, -1), ArrowDown: () => moveCursor(0, 1),
  PageUp: () => turnSlice(-1), PageDown: () => turnSlice(1),
  "+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(1 / 2),
  Enter: () => pickAt(cursor ?? centre),
};

canvas.onkeydown = (event) => {
  if (!scene || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
};
canvas.onpointerdown = ({ pointerId, clientX, clientY, button }) => {
  if (!scene || button) return;
  canvas.setPointerCapture(pointerId);
  cursor = null;
  drag = { clientX, clientY, centre, moved: false };
};
canvas.onpointermove = ({ clientX, clientY }) => {
  if (!drag || !scene) return;
  const right = clientX - drag.clientX, down = clientY - drag.clientY;
  drag.moved ||= Math.hypot(right, down) > DRAG_SLOP;
  if (!drag.moved) return;
  anchor = null;
  centre = { x: drag.centre.x - right / scale(), y: drag.centre.y - down / scale() };
  redraw();
};
canvas.onpointerup = (event) => {
  if (scene && drag && !drag.moved) pickAt(placeOf(event));
  drag = null;
};
canvas.onpointercancel = () => drag = null;
// Until the picture is clicked, the wheel is for the page.
canvas.onwheel = (event) => {
  if (!scene || !(event.ctrlKey || document.activeElement === canvas)) return;
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 1.25 : 0.8, placeOf(event));
};

slider.oninput = redraw;
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(1 / 2);
byId("zoom-fit").onclick = () => zoomBy(0);
new ResizeObserver(redraw).observe(canvas);
