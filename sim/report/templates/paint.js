// Paints lanes on a canvas. Marks too close to be told apart become cells that show their density.

import { exact, number, ticks } from "./words.js";

const INK = "#22272e", MUTED = "#59636e", RED = "#c62828", BAND = "#f3f5f8";
const FONT = 'Helvetica, Arial, "Liberation Sans", sans-serif';
const ROW = 20, TOP = 18, AXIS = 24, CELL = 4, STROKE = 2, MOST_ARROWS = 120;

/** Where the boxes and rows go. On a narrow page a box's name has a line to itself. */
export function arrange(lanes, width) {
  const narrow = width < 560, longest = (names) => Math.max(0, ...names.map((name) => name.length));
  const names = Math.min(7.4 * longest(lanes.boxes.map((box) => box.name)), 130);
  const ports = Math.min(6.2 * longest(lanes.boxes.flatMap((box) => box.rows.map((row) => row.name))), 90);
  const boxes = new Map(), rows = [];
  let y = TOP;
  for (const box of lanes.boxes) {
    const top = y;
    y += narrow && box.rows.length ? 15 : 0;
    boxes.set(box.name, { box, top, middle: y + ROW / 2 });
    for (const row of box.rows) rows.push({ row, top: (y += ROW) - ROW, hits: [] });
    boxes.get(box.name).bottom = y += box.rows.length ? 0 : ROW;
  }
  const left = Math.round(narrow ? Math.max(ports, 50) + 12 : names + Math.max(ports, 50) + 22);
  return { narrow, names, left, right: width - 2, boxes, rows, bottom: y, height: y + AXIS };
}

/** When a mark arrived over a wire; null if it was lost. */
export const arrival = (row, wire, index) => (wire.arrives ? wire.arrives[index] : row.marks.sent[index] + wire.delay);

export class Painter {
  /** It fills each row's `hits` with what can be pointed at. `x` takes times within the lanes. */
  constructor(pen, lanes, layout, [since, until]) {
    Object.assign(this, { pen, lanes, layout, since, until });
    const scale = (layout.right - layout.left) / (until - since);
    this.x = (time) => layout.left + (time + (lanes.start - since)) * scale;
  }

  all() {
    const { pen, layout, lanes } = this;
    [...layout.boxes.values()].forEach((each, place) => this.heading(each, place));
    this.axis();
    this.clipped(() => {
      for (const { box, top, bottom } of layout.boxes.values()) this.lesions(box.silenced, top, bottom);
      for (const placed of layout.rows) this.row(placed);
      const sent = layout.rows.flatMap((each) => each.hits.filter((hit) => hit.count || each.row.wires.length));
      const arrows = sent.reduce((sum, hit) => sum + (hit.count ?? (1 + (hit.others ?? 0)) * hit.placed.row.wires.length), 0);
      if (arrows <= MOST_ARROWS) for (const hit of sent) if (!hit.count) this.arrows(hit, false);
      let free = 0;
      for (const [time, text] of lanes.changes) {
        pen.setLineDash([4, 3]);
        this.line(this.x(time), 3, this.x(time), layout.bottom, RED, 1);
        pen.setLineDash([]);
        const at = Math.max(this.x(time) + 4, free);
        if (this.x(time) >= layout.left) free = at + 10 + this.text(text, at, 9, RED, layout.right - at, "bold");
      }
    });
  }

  clipped(paint) {
    const { pen, layout } = this;
    pen.save();
    pen.beginPath();
    pen.rect(layout.left, 0, layout.right - layout.left, layout.bottom);
    pen.clip();
    paint();
    pen.restore();
  }

  heading({ box, top, bottom }, place) {
    const { narrow, names, right } = this.layout;
    if (place % 2 === 0) this.fill(0, top, right, bottom - top, BAND);
    const colour = box.silenced.length ? RED : INK;
    this.text(box.name, 4, top + (narrow ? 9 : ROW / 2), colour, narrow ? right : names + 6, "bold");
  }

  axis() {
    const { left, right, bottom, rows, narrow, names } = this.layout;
    const { origin, marks } = ticks(this.since, this.until, (right - left) / (narrow ? 64 : 84));
    for (const { row, top } of rows) {
      const room = left - (narrow ? 8 : names + 14);
      this.text(row.name, left - 6, top + ROW / 2, MUTED, room, row.note ? "italic" : "", "right");
    }
    for (const [time, label] of marks) {
      const x = Math.round(this.x(time - this.lanes.start)) + 0.5;
      this.line(x, TOP, x, bottom + 4, "#00000012", 1);
      const align = x > right - 26 ? "right" : x < left + 26 ? "left" : "center";
      this.text(label, x, bottom + 13, MUTED, 200, "", align);
    }
    this.line(left, bottom + 0.5, right, bottom + 0.5, MUTED, 1);
    if (origin) this.text(exact(origin), narrow ? 4 : left - 6, narrow ? 9 : bottom + 13, INK, 200, "bold", narrow ? "left" : "right");
  }

  lesions(spans, top, bottom) {
    for (const [since, until] of spans) {
      const [left, right] = [since, until].map((time) => this.inside(this.x(time)));
      this.fill(left, top, right - left, bottom - top, RED, 0.09);
    }
  }

  inside(x) {
    return Math.min(Math.max(x, this.layout.left - 8), this.layout.right + 8);
  }

  row(placed) {
    const { row, top } = placed, { left, right, boxes } = this.layout;
    if (!boxes.get(row.box).box.silenced.length) this.lesions(row.silenced, top, top + ROW);
    placed.hits = this.gather(placed).filter((hit) => hit.right >= left - 1 && hit.left <= right);
    placed.hits.sort((a, b) => a.left - b.left);
    const most = placed.hits.reduce((most, hit) => Math.max(most, hit.count ?? 0), 0);
    placed.hits.forEach((hit, place) => (hit.count ? this.cell(hit, most) : this.mark(hit, placed.hits[place + 1])));
  }

  /** Single marks where they have room, and else cells with a `count`. */
  gather(placed) {
    const { row } = placed, { marks, density } = row, { layout } = this, hits = [], cells = new Map();
    // Cells are fixed in time, so that they do not flicker as the view moves.
    const fine = (CELL * (this.until - this.since)) / (layout.right - layout.left);
    const width = density ? density.width * Math.ceil(fine / density.width) : fine;
    const file = (sent, member) => {
      const place = Math.floor(sent / width);
      if (!cells.has(place)) cells.set(place, []);
      cells.get(place).push(member);
    };
    marks.sent.forEach((sent, index) => {
      const left = this.x(sent), right = this.x(marks.until[index] ?? this.lanes.known);
      if (right < layout.left - CELL || left > layout.right + CELL) return;
      const lost = row.wires.filter((wire) => arrival(row, wire, index) === null).length;
      const hit = { placed, index, left, right, lost, kind: marks.kind[index] };
      if (right - left >= CELL) hits.push(hit);
      else file(sent, hit);
    });
    density?.sent.forEach((sent, i) => file(sent, { count: density.count[i], lost: density.lost[i], kind: density.kind[i] }));
    const crowded = (place) => {
      const members = cells.get(place) ?? [], alone = !cells.has(place - 1) && !cells.has(place + 1);
      return members.some((each) => each.count) || new Set(members.map((each) => each.left)).size > 1 + alone;
    };
    for (const [place, members] of cells) {
      if (![place - 1, place, place + 1].some(crowded)) {
        // Entries of one instant are one stroke.
        for (const tied of Map.groupBy(members, (each) => each.left).values()) hits.push({ ...tied.at(-1), others: tied.length - 1 });
        continue;
      }
      const sum = (of) => members.reduce((total, each) => total + of(each), 0), sent = place * width;
      const count = sum((each) => each.count ?? 1), lost = sum((each) => (each.count ? each.lost : +(each.lost > 0)));
      hits.push({ placed, sent, width, count, lost, kind: members[0].kind, left: this.x(sent), right: this.x(sent + width) });
    }
    return hits;
  }

  colour(hit) {
    return this.lanes.colours[this.lanes.words[hit.kind]];
  }

  /** A histogram's bar on a pale ground, so that it cannot be taken for a level. */
  cell(hit, most) {
    const [left, right] = [hit.left, hit.right].map((x) => Math.round(this.inside(x)));
    const gone = hit.lost === hit.count && hit.placed.row.wires.length === 1;
    const base = hit.placed.top + ROW - 3, height = (ROW - 6) * Math.sqrt(hit.count / most);
    this.fill(left, base - ROW + 6, right - left, ROW - 6, this.colour(hit), 0.16);
    this.fill(left, base - height, Math.max(right - left - 1, 1), height, this.colour(hit), gone ? 0.3 : 0.8);
    if (hit.lost) this.fill(left, base + 1, right - left, 2, RED);
  }

  mark(hit, next) {
    const { row, top } = hit.placed, { marks } = row, { index } = hit, { layout, lanes } = this;
    const left = Math.max(hit.left, layout.left), right = Math.min(hit.right, layout.right), y = top + ROW / 2;
    const [text, name] = [marks.text[index], marks.name[index]].map((place) => lanes.words[place]);
    const gone = hit.lost && hit.lost === row.wires.length, bar = hit.right - hit.left >= CELL;
    let from = left + 6, room = (next?.left ?? layout.right) - from - 8;
    if (bar) {
      const open = marks.until[index] === null, [before, after] = [hit.left < left - 0.5, open || hit.right > right + 0.5];
      const shape = new Path2D(), end = right - (after ? 5 : 1), start = left + (before ? 5 : 0);
      // An end that is cut off is pointed.
      const corners = [[start, y - 7], [end, y - 7], [right - !after, y], [end, y + 7], [start, y + 7], [left, y]];
      corners.forEach(([x, at]) => shape.lineTo(x, at));
      shape.closePath();
      Object.assign(this.pen, { fillStyle: this.colour(hit), strokeStyle: this.colour(hit), lineWidth: 1 });
      this.pen.globalAlpha = gone ? 0.12 : 0.6;
      this.pen.fill(shape);
      this.pen.globalAlpha = 1;
      if (gone) this.pen.stroke(shape);
      from = start + (hit.lost ? 9 : 4);
      room = end - from - 2;
    } else if (row.note) {
      this.pen.fillStyle = INK;
      this.pen.fill(new Path2D(`M${hit.left} ${y - 5}l5 5l-5 5l-5-5z`));
      from += 2;
    } else this.fill(Math.round(Math.min(hit.left, layout.right - 1)) - (hit.left > layout.left + 1), y - 7, STROKE, 14, this.colour(hit), gone ? 0.4 : 1);
    if (hit.lost && next?.left - left < 10) this.fill(left - 1, y + 8, next.left - left + 1, 2, RED);
    else if (hit.lost) for (const way of [-3, 3]) this.line(left + 1, y - way, left + 7, y + way, RED, 1.5);
    const short = name.split(" (")[0] || (bar && !text && row.quantity ? number(marks.value[index]) : ""), word = bar || row.note ? text.split(",")[0] : "";
    const choices = [[text, name || short], [word, name || short], [word, short], [short || word], [short.replace(/^(row|key|cell) /, "")]];
    this.pen.font = `11px ${FONT}`;
    const labels = room < 8 || hit.others ? [] : choices.slice(bar || row.note ? 0 : 2).map((parts) => parts.filter(Boolean).join(" · "));
    hit.label = labels.find((label) => this.pen.measureText(label).width <= room) ?? "";
    this.text(hit.label, from + (hit.lost && !bar ? 4 : 0), y + 0.5, bar ? INK : MUTED, Infinity);
  }

  /** From a mark to each of its receivers, at the time of arrival. */
  arrows(hit, strong) {
    const { row, top } = hit.placed, y = top + ROW / 2, { pen, layout } = this;
    for (const wire of row.wires) {
      const to = layout.boxes.get(wire.to), time = arrival(row, wire, hit.index);
      if (!to || time === null || this.x(time) < layout.left) continue;
      const x = this.x(time), colour = strong ? INK : "#22272e48";
      this.line(hit.left, y, x, to.middle, colour, strong ? 1.5 : 1);
      pen.fillStyle = colour;
      pen.fill(new Path2D(`M${x} ${to.middle}m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0`));
      const flipped = x > layout.right - 120;
      if (strong) this.text(wire.name, x + (flipped ? -7 : 7), to.middle, INK, 160, "bold", flipped ? "right" : "left", true);
    }
  }

  highlight(hit) {
    this.clipped(() => {
      const [left, right] = [hit.left, hit.right].map((x) => this.inside(x));
      const pad = hit.placed.row.note && left === right ? 7 : right - left < CELL ? 3 : 0;
      Object.assign(this.pen, { strokeStyle: INK, lineWidth: 1.5 });
      this.pen.strokeRect(left - pad, hit.placed.top + 2, right - left + 2 * pad, ROW - 4);
      if (!hit.count) this.arrows(hit, true);
    });
  }

  fill(x, y, width, height, colour, alpha = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: alpha });
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  line(x1, y1, x2, y2, colour, width) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width });
    this.pen.stroke(new Path2D(`M${x1} ${y1}L${x2} ${y2}`));
  }

  /** Shortened to fit its room. Returns its width. */
  text(text, x, y, colour, room, style = "", align = "left", rim = false) {
    const { pen } = this;
    Object.assign(pen, { font: `${style} 11px ${FONT}`, textAlign: align, textBaseline: "middle", fillStyle: colour });
    while (text.length > 1 && pen.measureText(text).width > room) text = `${text.slice(0, Math.min(text.length - 2, 200))}…`;
    if (rim) Object.assign(pen, { strokeStyle: "white", lineWidth: 4, lineJoin: "round" }).strokeText(text, x, y);
    pen.fillText(text, x, y);
    return pen.measureText(text).width;
  }
}
