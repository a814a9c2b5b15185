// Times and numbers as people read them, and text that stays text.

const UNITS = [["h", 3600e9], ["min", 60e9], ["s", 1e9], ["ms", 1e6], ["µs", 1e3], ["ns", 1]];
const STEPS = [1e9, 2e9, 5e9, 10e9, 30e9, 60e9, 120e9, 300e9, 600e9, 1800e9, 3600e9, 7200e9, 21600e9];

export function add(parent, tag, text = "", className = "") {
  const element = Object.assign(document.createElement(tag), { textContent: text });
  if (className) element.className = className;
  return parent.appendChild(element);
}

/** Nanoseconds, exactly, as neurosvm reads them: "3h17min", "40.303s". */
export function exact(time) {
  const hours = Math.floor(time / 3600e9), minutes = Math.floor((time % 3600e9) / 60e9);
  const rest = time % 60e9, [unit, size] = UNITS.find(([, size]) => rest >= size) ?? [];
  const text = (hours ? `${hours}h` : "") + (minutes ? `${minutes}min` : "");
  return text + (rest ? `${+(rest / size).toFixed(9)}${unit}` : "") || "0ms";
}

/** A length of time, to four digits. */
export function rough(time) {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(time) >= size) ?? ["ms", 1e6];
  return `${number(time / size)} ${unit}`;
}

export function number(value) {
  if (typeof value !== "number") return String(value ?? "–");
  const tiny = value && Math.abs(value) < 1e-4;
  const text = Number.isInteger(value) ? value : tiny ? value.toExponential(2) : +value.toPrecision(4);
  return String(text).replaceAll("-", "−");
}

/** The least of 1, 2 or 5 times a power of ten that is no less than `least`. */
export function round(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((times) => times * power >= least);
}

/** Round times for an axis. Late in a run their labels count on from `origin`, to stay short. */
export function ticks(since, until, most) {
  const least = Math.max((until - since) / most, 1);
  const step = (least > 5e8 && STEPS.find((step) => step >= least)) || (least > 1e9 ? 86400e9 * Math.ceil(least / 86400e9) : round(least));
  const whole = step < 1e5 ? 1e6 : step < 1e9 ? 1e9 : step < 60e9 ? 60e9 : Infinity;
  const origin = since - (since % whole), times = [];
  for (let time = Math.ceil(since / step) * step; time <= until; time += step) times.push(time);
  const inMs = step < 1e9 && until - origin < 2e9 && whole === 1e9;
  const label = (time) => (inMs ? `${+((time - origin) / 1e6).toFixed(6)}ms` : exact(time - origin));
  return { origin, marks: times.map((time) => [time, (origin ? "+" : "") + label(time)]) };
}
