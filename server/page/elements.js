// Small helpers for the DOM. Text goes in only as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export const tableRow = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));

export const whole = (number) => number.toLocaleString("en");

export const counted = (number, one, many = one + "s") =>
  `${whole(number)} ${number === 1 ? one : many}`;

export const milliseconds = (time) =>
  `${time >= 100 ? whole(Math.round(time)) : time.toFixed(time >= 10 ? 1 : 2)} ms`;
