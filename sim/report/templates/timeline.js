// The timeline of the report and of the live page: zooming, panning, pointing and picking.

import { arrange, arrival, Painter } from "./paint.js";
import { add, exact, number, rough } from "./words.js";

const REACH = { mouse: 6, pen: 10, touch: 16 }; // Pixels from a mark that still hit it.
const SHORTEST = 100; // Nanoseconds.

/** Lets an element be dragged, clicked, and zoomed by a pinch or by the wheel with Ctrl. */
export function handle(element, { drag, click, zoom }) {
  let from = null, moved = false;
  element.onpointerdown = (event) => {
    [from, moved] = [event.clientX, false];
    element.setPointerCapture(event.pointerId);
  };
  element.addEventListener("pointermove", (event) => {
    if (from === null || !(moved ||= Math.abs(event.clientX - from) > 4)) return;
    drag(event.clientX - from, event);
    from = event.clientX;
  });
  element.onpointerup = (event) => (from !== null && !moved && click(event), (from = null));
  element.onpointercancel = () => (from = null);
  element.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(2 ** (Math.max(-100, Math.min(100, event.deltaY)) / 100), event);
  }, { passive: false });
}

/** A mark or a cell in words: a title, then pairs of a term and its value. */
export function describe(lanes, hit) {
  const { row } = hit.placed, { marks } = row, { index } = hit, title = `${row.box} · ${row.name}`;
  if (hit.count) {
    const facts = [["entries", hit.count], ["from", exact(Math.round(lanes.start + hit.sent))], ["within", rough(hit.width)]];
    return { title, facts: hit.lost ? [...facts, ["lost", hit.lost]] : facts };
  }
  const sent = marks.sent[index], until = marks.until[index], value = marks.value[index];
  const facts = [
    ["about", lanes.words[marks.name[index]]],
    ["text", lanes.words[marks.text[index]]],
    [value !== null && row.quantity, row.unit === "s" ? rough(value * 1e9) : `${number(value)} ${row.unit}`.trim()],
    [row.note ? "at" : "sent", exact(lanes.start + sent)],
    ["lasts", until === null ? `over ${rough(lanes.known - sent)}, and goes on` : until > sent && rough(until - sent)],
    ["with", hit.others && `${hit.others} more in this instant`],
    ...row.wires.map((wire) => {
      const time = arrival(row, wire, index);
      return [`→ ${wire.to}`, time === null ? `lost on ${wire.name}` : `after ${rough(time - sent)}, on ${wire.name}`];
    }),
  ];
  return { title, facts: facts.filter(([term, value]) => term && value) };
}

export function list(parent, facts) {
  const terms = add(parent, "dl", "", "facts");
  for (const [term, value] of facts) add(terms, "dt", term), add(terms, "dd", value);
}

export class Timeline {
  /** `moved` is told each new window, and `picked` each click, with its mark or box, and its time. */
  constructor(element, { moved, picked } = {}) {
    Object.assign(this, { element, moved, picked });
    element.classList.add("timeline");
    element.timeline = this;
    const bar = add(element, "div", "", "bar");
    this.legend = add(bar, "div", "", "legend");
    const zoom = add(bar, "div", "", "zoom");
    add(zoom, "span", "Ctrl-scroll to zoom, drag to pan, click to keep");
    for (const [sign, title, factor] of [["−", "Zoom out", 2.5], ["+", "Zoom in", 0.4]]) {
      Object.assign(add(zoom, "button", sign), { title, ariaLabel: title, onclick: () => this.zoom(factor) });
    }
    const frame = add(element, "div", "", "frame");
    this.canvas = Object.assign(add(frame, "canvas"), { role: "img", ariaLabel: "What each box sent, in time" });
    this.needle = Object.assign(add(frame, "div", "", "needle"), { hidden: true });
    this.tip = Object.assign(add(frame, "div", "", "tip"), { hidden: true });
    this.card = Object.assign(add(element, "div", "", "kept"), { hidden: true });
    handle(this.canvas, {
      drag: (pixels) => this.move(this.timeAt(this.layout.left - pixels), this.window[1] - this.window[0]),
      click: (event) => this.click(event),
      zoom: (factor, event) => this.zoom(factor, this.timeAt(event.offsetX)),
    });
    this.canvas.addEventListener("pointermove", (event) => event.buttons || this.point(event));
    this.canvas.onpointerleave = () => this.point(null);
    if (!moved) this.canvas.ondblclick = () => this.move(0, Infinity);
    new ResizeObserver(() => element.clientWidth !== this.width && this.draw()).observe(element);
  }

  /** Show these lanes whole, and go no further. */
  open(lanes) {
    Object.assign(this, { lanes, limits: [lanes.start, lanes.end], window: [lanes.start, lanes.end], kept: null });
    this.card.hidden = true;
    this.draw();
  }

  timeAt(x) {
    const [since, until] = this.window, { left, right } = this.layout;
    return since + ((x - left) / (right - left)) * (until - since);
  }

  move(since, length) {
    const [first, last] = this.limits;
    length = Math.round(Math.min(Math.max(length, SHORTEST), last - first));
    since = Math.round(Math.min(Math.max(since, first), last - length));
    this.window = [since, since + length];
    this.draw();
    this.moved?.(this.window);
  }

  zoom(factor, about) {
    const [since, until] = this.window, at = this.now ?? this.kept?.sent;
    about ??= since <= at && at <= until ? at : (since + until) / 2;
    if (factor > 1 || until - since > SHORTEST) this.move(about - (about - since) * factor, (until - since) * factor);
  }

  hitAt(event) {
    const placed = this.layout?.rows.findLast((each) => each.top <= event.offsetY);
    if (!placed || event.offsetY > placed.top + 20 || event.offsetX < this.layout.left - 4) return null;
    const away = (hit) => Math.max(hit.left - event.offsetX, event.offsetX - hit.right, 0);
    const near = placed.hits.filter((hit) => away(hit) <= (REACH[event.pointerType] ?? REACH.mouse));
    return near.sort((a, b) => away(a) - away(b))[0] ?? null;
  }

  point(event) {
    const hit = event?.pointerType === "touch" ? null : event && this.hitAt(event);
    this.canvas.style.cursor = hit ? "pointer" : "";
    this.tip.hidden = !hit;
    if (hit) {
      this.fill(this.tip, hit);
      // Arrows run to the right, so it stands to the left where there is room.
      const { offsetWidth: width, offsetHeight: height } = this.tip;
      const left = Math.min(event.offsetX, Math.max(hit.left, this.layout.left)) - width - 10;
      const x = left >= 0 && event.offsetX - left < 2 * width ? left : event.offsetX + 24;
      const y = hit.placed.top + 24 + height > this.layout.height ? hit.placed.top - height - 4 : hit.placed.top + 24;
      this.tip.style.translate = `${Math.max(Math.min(x, this.width - width), 0)}px ${Math.max(y, 0)}px`;
    }
    if (hit || this.pointed) this.draw((this.pointed = hit));
  }

  click(event) {
    const hit = this.hitAt(event), { lanes } = this;
    if (hit?.count) return this.move(lanes.start + hit.sent - 12 * hit.width, 25 * hit.width);
    const { row } = hit?.placed ?? {};
    this.kept = hit && { box: row.box, row: row.name, sent: lanes.start + row.marks.sent[hit.index], key: row.marks.key[hit.index] };
    const box = [...this.layout.boxes.values()].find((each) => each.top <= event.offsetY && event.offsetY < each.bottom);
    const time = Math.round(this.timeAt(Math.max(event.offsetX, this.layout.left)));
    if (this.picked) this.picked({ mark: this.kept, box: event.offsetX < this.layout.left && box?.box.name, time });
    else if (!(this.card.hidden = !hit)) this.fill(this.card, hit);
    this.draw();
  }

  fill(card, hit) {
    const { title, facts } = describe(this.lanes, hit);
    card.replaceChildren();
    add(card, "strong", title);
    list(card, facts);
  }

  /** Put the needle at a time. */
  setNow(now) {
    this.now = now;
    if (!this.painter || now === undefined) return;
    const x = this.painter.x(now - this.lanes.start);
    this.needle.hidden = x < this.layout.left || x > this.layout.right;
    if (!this.needle.hidden) Object.assign(this.needle.style, { translate: `${x}px`, height: `${this.layout.bottom}px` });
  }

  draw(pointed = null) {
    const { canvas, lanes, kept } = this, scale = devicePixelRatio;
    if (!lanes || !(this.width = this.element.clientWidth)) return;
    const layout = (this.layout = arrange(lanes, this.width));
    Object.assign(canvas, { width: Math.round(this.width * scale), height: Math.round(layout.height * scale) });
    canvas.style.height = `${layout.height}px`;
    const pen = canvas.getContext("2d");
    pen.scale(scale, scale);
    (this.painter = new Painter(pen, lanes, layout, this.window)).all();
    const hits = layout.rows.flatMap((each) => each.hits);
    const isKept = ({ placed: { row }, index }) =>
      row.box === kept.box && row.name === kept.row && lanes.start + row.marks.sent[index] === kept.sent && row.marks.key[index] === kept.key;
    for (const hit of [kept && hits.find(isKept), pointed]) if (hit) this.painter.highlight(hit);
    this.setNow(this.now);

    const kinds = new Set(hits.map((hit) => lanes.words[hit.kind]));
    this.legend.replaceChildren();
    for (const [kind, colour] of Object.entries(lanes.colours)) {
      if (kinds.has(kind) && kinds.size > 1) add(this.legend, "span", kind).style.setProperty("--swatch", colour);
    }
    if (hits.some((hit) => hit.count)) add(this.legend, "span", "entries counted", "counted");
    if (hits.some((hit) => hit.lost)) add(this.legend, "span", "lost", "lost");
    if (layout.rows.some(({ row }) => row.silenced.length)) add(this.legend, "span", "lesion").style.setProperty("--swatch", "#f6dcdc");
  }
}
