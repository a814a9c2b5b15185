// The whole run at a glance: its phases, changes and learning curves. It can be zoomed.

import { draw, fitted, polyline, sheet, whenResized } from "./svg.js";
import { handle } from "./timeline.js";
import { exact, number, ticks } from "./words.js";

const TINTS = ["#dcebf7", "#e6e0f3", "#dff1e4", "#fbeed5", "#f9e2e2", "#dcf1f0"];
const PHASES = 22, CURVE = 54, AXIS = 18;

export class Strip {
  constructor(element, go) {
    this.element = element;
    const timeAt = (event) => {
      const share = (event.clientX - element.getBoundingClientRect().left) / element.clientWidth;
      // No finer than a pixel, so that a click gives a round time.
      const [since, until] = this.range(), grain = 10 ** Math.floor(Math.log10((until - since) / element.clientWidth || 1));
      return Math.max(Math.round((since + share * (until - since)) / grain) * grain, 0);
    };
    handle(element, {
      click: (event) => go(Math.round(timeAt(event))),
      drag: (_, event) => go(Math.round(timeAt(event))),
      zoom: (factor, event) => {
        const about = timeAt(event), [since, until] = this.range().map((end) => about + (end - about) * factor);
        if (until - since > 1e6) this.zoomed = [Math.max(since, 0), until];
        this.draw();
      },
    });
    element.ondblclick = () => ((this.zoomed = null), this.draw());
    whenResized(element, () => this.draw());
  }

  range() {
    const whole = Math.max(...this.outlines.map((each) => Math.max(each.planned, each.end)));
    return this.zoomed ? [this.zoomed[0], Math.min(this.zoomed[1], whole)] : [0, whole];
  }

  /** The first outline is the original's, and a second the branch's. */
  draw(outlines = this.outlines) {
    if (!(this.outlines = outlines)) return;
    const [original, branch] = outlines, width = this.element.clientWidth, [since, until] = this.range();
    const { changes } = branch ?? original;
    const floor = PHASES + CURVE * original.progress.length + (changes.length ? 18 : 6);
    const svg = sheet(this.element, width, floor + AXIS);
    const x = (this.x = (time) => ((time - since) / (until - since)) * width);
    const within = (time) => Math.min(Math.max(x(time), 0), width);
    const kinds = [...new Set(original.phases.map(([, , kind]) => kind))];
    original.phases.forEach(([start, name, kind], place) => {
      const [left, right] = [start, original.phases[place + 1]?.[0] ?? original.end].map(within);
      const look = { x: left, width: Math.max(right - left - 1, 1), fill: TINTS[kinds.indexOf(kind) % TINTS.length] };
      draw(svg, "rect", { ...look, height: floor, opacity: 0.35 });
      draw(draw(svg, "rect", { ...look, height: PHASES, rx: 3, class: "phase" }), "title", {}, `${name}, from ${exact(start)}`);
      draw(svg, "text", { x: left + 5, y: 15, class: "strong" }, fitted(name, right - left - 8));
    });
    original.progress.forEach((curve, place) => {
      const lines = [curve, branch?.progress.find((each) => each.title === curve.title)].filter(Boolean).map((each) => each.series[0]);
      const values = lines.flatMap((line) => line.y), low = Math.min(...values), high = Math.max(...values);
      const top = PHASES + CURVE * place + 18, scale = low > 0 && high > 2 * low ? Math.log : (value) => value;
      const y = (value) => top + (CURVE - 18) * (high > low ? (scale(high) - scale(value)) / (scale(high) - scale(low)) : 0.5);
      lines.forEach((line, own) => draw(svg, "path", { d: polyline(line.x, line.y, x, y), stroke: line.colour, class: own ? "curve branch" : "curve" }));
      const label = `${curve.title}: ${number(lines[0].y[0])} → ${number(lines[0].y.at(-1))}${lines[1] ? `; dashed, the branch: ${number(lines[1].y.at(-1))}` : ""}`;
      draw(svg, "text", { x: width - 6, y: top - 6, "text-anchor": "end", class: "rimmed" }, fitted(label, width));
    });
    changes.forEach(([time, text], place) => {
      draw(draw(svg, "path", { d: `M${x(time)} ${PHASES}V${floor}`, class: "change" }), "title", {}, `${text}, at ${exact(time)}`);
      const room = within(changes[place + 1]?.[0] ?? until) - x(time) - 8, flipped = !place && room > 0 && room < 120 && x(time) > room;
      const at = { x: x(time) + (flipped ? -4 : 4), y: floor - 4, "text-anchor": flipped ? "end" : "start" };
      draw(svg, "text", { ...at, class: "changed rimmed" }, fitted(text, flipped ? x(time) - 8 : room));
    });
    const { marks } = ticks(since, until, width / 90);
    for (const [time] of marks) {
      draw(svg, "path", { d: `M${x(time)} ${floor}v4`, class: "tick" });
      const anchor = x(time) < 20 ? "start" : x(time) > width - 30 ? "end" : "middle";
      draw(svg, "text", { x: x(time), y: floor + 15, "text-anchor": anchor }, exact(time));
    }
    this.window = draw(svg, "rect", { height: floor, class: "window" });
    this.needle = draw(svg, "path", { d: `M0 0V${floor}M-4 0h8l-4 5z`, class: "needle" });
    if (this.view) this.mark(this.view);
  }

  mark(view) {
    this.view = view;
    this.needle?.setAttribute("transform", `translate(${this.x(view.at)})`);
    this.window?.setAttribute("x", this.x(view.since));
    this.window?.setAttribute("width", this.x(view.until) - this.x(view.since));
  }
}
