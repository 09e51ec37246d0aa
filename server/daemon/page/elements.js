// Small helpers for the DOM. Text goes in only as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export const button = (text, onclick) =>
  Object.assign(element("button", text), { type: "button", onclick });

// Scrolls to `top` unless most of `wanted` is in the window already.
export function bringIntoSight(wanted, top = wanted) {
  const box = wanted.getBoundingClientRect();
  const seen = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  if (seen < 0.75 * Math.min(box.height, innerHeight)) top.scrollIntoView();
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const whole = (number) => number.toLocaleString("en");

// Integers stay exact.
export const figure = (number) => typeof number === "bigint" || Number.isInteger(number)
  ? whole(number) : number.toLocaleString("en", { maximumSignificantDigits: 5 });

export const counted = (number, one, many = one + "s") =>
  `${whole(number)} ${number === 1 ? one : many}`;

export const milliseconds = (time) =>
  `${time >= 100 ? whole(Math.round(time)) : time.toFixed(time >= 10 ? 1 : 2)} ms`;
