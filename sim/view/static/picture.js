// The small charts that a model makes of a box, a decision or a dream.

import { draw, polyline, sheet } from "./svg.js";
import { add, number, round } from "./words.js";

const HEIGHT = 132, LEFT = 46, TOP = 8, FOOT = 30;

function extent(values, fromZero) {
  const low = values.reduce((a, b) => Math.min(a, b), fromZero ? 0 : Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), fromZero ? 0 : -Infinity);
  return high > low ? [low, high] : [low, low + 1];
}

function steps([low, high], most, whole) {
  const step = Math.max(round((high - low) / most), whole ? 1 : 0), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, place) => +((first + place) * step).toPrecision(12));
}

export function picture(parent, { title, shape, series, x: xTitle, y: yTitle, now }, width) {
  const figure = add(parent, "figure"), caption = add(figure, "figcaption");
  add(caption, "strong", title);
  for (const { name, colour } of series.length > 1 ? series : []) add(caption, "span", name).style.setProperty("--swatch", colour);
  const svg = sheet(add(figure, "div"), width, HEIGHT), floor = HEIGHT - FOOT;
  // A bar without a width stands round its place.
  const ends = (each, place) => (each.widths.length ? [each.x[place], each.x[place] + each.widths[place]] : [each.x[place] - 0.45, each.x[place] + 0.45]);
  const xs = extent(series.flatMap((each) => (shape === "bars" ? each.x.flatMap((_, place) => ends(each, place)) : each.x)).concat(now ?? []));
  const ys = extent(series.flatMap((each) => each.y), shape === "bars");
  const x = (value) => LEFT + ((value - xs[0]) / (xs[1] - xs[0])) * (width - LEFT - 10);
  const y = (value) => floor - ((value - ys[0]) / (ys[1] - ys[0])) * (floor - TOP);
  for (const value of steps(ys, 4, shape === "strokes")) {
    draw(svg, "path", { d: `M${LEFT} ${y(value)}H${width - 10}`, class: value ? "grid" : "tick" });
    draw(svg, "text", { x: LEFT - 4, y: y(value) + 3.5, "text-anchor": "end" }, number(value));
  }
  const counted = shape === "bars" && !series[0]?.widths.length;
  for (const value of steps(xs, 6, counted)) draw(svg, "text", { x: x(value), y: floor + 14, "text-anchor": "middle" }, number(value));
  draw(svg, "text", { x: width - 10, y: HEIGHT - 3, "text-anchor": "end" }, xTitle && `${xTitle} →`);
  draw(svg, "text", { x: 0, y: HEIGHT - 3 }, yTitle && `↑ ${yTitle}`);

  for (const each of series) {
    const stroke = each.colour;
    if (shape === "strokes") draw(svg, "path", { d: each.x.map((at, place) => `M${x(at).toFixed(1)} ${y(each.y[place]) - 1.5}v3`).join(""), stroke, class: "curve" });
    if (shape === "lines") draw(svg, "path", { d: polyline(each.x, each.y, x, y), stroke, class: "curve" });
    if (shape !== "bars") continue;
    each.y.forEach((value, place) => {
      const [since, until] = ends(each, place), [top, base] = [y(value), y(0)].sort((a, b) => a - b);
      const across = x(until) - x(since), present = now !== null && since <= now && now < until;
      const look = { x: x(since), y: top, width: Math.max(across - (across > 5), 0.8), height: base - top, fill: stroke };
      const label = each.labels[place] ?? number(each.x[place]);
      draw(draw(svg, "rect", { ...look, class: "bar" }), "title", {}, `${label}: ${number(value)}`);
      if (present) add(caption, "em", `now: ${label}`);
      if (across > 6.2 * label.length && base - top > 14) draw(svg, "text", { x: x(since) + 4, y: top + 12, class: "inside" }, label);
    });
  }
  if (now === null) return;
  draw(svg, "rect", { x: x(now), y: 0, width: width - x(now) - 9, height: floor + 2, class: "future" });
  draw(svg, "path", { d: `M${x(now)} 0V${floor + 2}`, class: "needle" });
}
