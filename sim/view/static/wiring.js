// The wiring, alive: what each box holds, and the entries that are on their way along each wire.

import { draw, fitted, sheet, whenResized } from "./svg.js";
import { add, number, rough } from "./words.js";

const TINTS = ["#0072b2", "#009e73", "#e69f00", "#6b4c9a", "#cc79a7", "#56b4e9", "#8c6d31"];
const HEIGHT = 46, BEND = 9;

export class Wiring {
  constructor(element, { nodes, links }, select) {
    Object.assign(this, { element, nodes, links, select });
    this.frame = add(element, "div", "", "drawing");
    const legend = add(element, "div", "", "key");
    this.regions = [...new Set(nodes.map((node) => node.region))];
    for (const region of this.regions.filter(Boolean)) add(legend, "span", region).style.setProperty("--swatch", this.tint(region));
    for (const kind of new Set(links.map((link) => link.kind))) add(legend, "span", kind, `wire ${kind}`);
    this.draw();
    whenResized(element, () => this.draw());
  }

  tint(region) {
    return TINTS[this.regions.indexOf(region) % TINTS.length];
  }

  /** On a narrow page the main path runs down instead of across. */
  draw() {
    const { nodes, links } = this, room = this.element.clientWidth, narrow = room < 700;
    const cells = nodes.map(({ column, row }) => (narrow ? [row, column] : [column, row]));
    const [columns, rows] = [0, 1].map((axis) => 1 + Math.max(...cells.map((cell) => cell[axis])));
    const across = Math.max(room / columns, 88), down = narrow ? 80 : 88;
    this.width = Math.min(across * (narrow ? 0.84 : 0.72), 140);
    const svg = sheet(this.frame, across * columns, down * rows - 14);
    nodes.forEach((node, place) => Object.assign(node, { x: across * (cells[place][0] + 0.5), y: down * (cells[place][1] + 0.5) - 7 }));
    const pair = (link) => [link.source, link.target].sort().join();
    for (const link of links.toSorted((a, b) => (a.kind === "driving") - (b.kind === "driving"))) {
      const alike = links.filter((other) => pair(other) === pair(link));
      this.drawLink(svg, link, (alike.indexOf(link) - (alike.length - 1) / 2) * BEND);
    }
    this.dots = draw(svg, "g", { class: "dots" });
    for (const node of nodes) this.drawNode(svg, node);
    if (this.moment) this.show(this.moment, this.selected);
  }

  drawLink(svg, link, aside) {
    const [from, to] = [this.nodes[link.source], this.nodes[link.target]];
    let d = `M${from.x - 12} ${from.y - HEIGHT / 2}c0 -20 24 -20 24 -2`;
    if (from !== to) {
      const length = Math.hypot(to.x - from.x, to.y - from.y), sign = link.source < link.target ? 1 : -1;
      const normal = [((from.y - to.y) / length) * sign, ((to.x - from.x) / length) * sign];
      const curve = (bow) => {
        const along = (t, axis, k) => from[axis] + t * (to[axis] - from[axis]) + normal[k] * (aside + 4 * bow * t * (1 - t));
        return Array.from({ length: 161 }, (_, step) => [along(step / 160, "x", 0), along(step / 160, "y", 1)]);
      };
      const inside = ([x, y], node, margin) => Math.abs(x - node.x) < this.width / 2 + margin && Math.abs(y - node.y) < HEIGHT / 2 + margin;
      // It bows as little as lets it pass the other boxes.
      const others = this.nodes.filter((node) => node !== from && node !== to), floor = svg.viewBox.baseVal;
      const hidden = (points) => points.filter((p) => p[0] < 0 || p[1] < 0 || p[0] > floor.width || p[1] > floor.height || others.some((node) => inside(p, node, 4))).length;
      const points = [0, 14, -14, 28, -28, 40, -40, 54, -54].map(curve).reduce((best, each) => (hidden(each) < hidden(best) ? each : best));
      d = `M${points.filter((p) => !inside(p, from, 0) && !inside(p, to, 2)).map((p) => p.map((v) => v.toFixed(1))).join("L")}`;
    }
    link.element = draw(svg, "g", { class: `link ${link.kind}`, "data-wire": link.wires[0] });
    link.element.onclick = () => this.select({ wire: link.wires[0] });
    link.title = draw(link.element, "title");
    draw(link.element, "path", { d, class: "reach" });
    link.path = draw(link.element, "path", { d, class: "line" });
    link.length = link.path.getTotalLength();
    const [base, tip, middle] = [link.length - 4, link.length, link.length / 2].map((at) => link.path.getPointAtLength(at));
    const turn = (Math.atan2(tip.y - base.y, tip.x - base.x) * 180) / Math.PI;
    draw(link.element, "path", { d: "M2 0l-7 3.4v-6.8z", class: "head", transform: `translate(${tip.x} ${tip.y}) rotate(${turn})` });
    // Of wires side by side, the lower has its delay below it.
    const below = aside && middle.y > (from.y + to.y) / 2 + 1;
    link.label = draw(link.element, "text", { x: middle.x, y: middle.y + (below ? 13 : -6), class: link.length < 44 ? "rimmed tight" : "rimmed" });
  }

  drawNode(svg, node) {
    const { width } = this, at = `translate(${node.x - width / 2} ${node.y - HEIGHT / 2})`;
    node.element = draw(svg, "g", { class: "node", transform: at, tabindex: 0, role: "button", "data-box": node.boxes[0] });
    node.element.onclick = () => this.select({ box: node.shown });
    node.element.onkeydown = (event) => event.key === "Enter" && node.element.onclick();
    node.title = draw(node.element, "title");
    draw(node.element, "rect", { width, height: HEIGHT, rx: 7, class: "body" });
    node.glow = draw(node.element, "rect", { x: 4, y: 25, width: width - 8, height: 17, rx: 4, class: "glow" });
    draw(node.element, "circle", { cx: 10, cy: 13.5, r: 3.5, fill: this.tint(node.region) });
    draw(node.element, "text", { x: 18, y: 17.5, class: "name" }, fitted(node.label, width - 21));
    node.text = draw(node.element, "text", { x: 8, y: 37.5 });
  }

  show(moment, selected) {
    Object.assign(this, { moment, selected });
    const { boxes, wires, colours } = moment;
    this.nodes.forEach((node, place) => {
      // What is held comes before what was last sent, and a bank shows its busiest member.
      const rank = (each) => (each.holds ? (each.note ? -1 : -2) : each.age);
      const members = node.boxes.includes(selected?.box) ? [selected.box] : node.boxes;
      const entries = members.flatMap((box) => (Object.hasOwn(boxes, box) ? boxes[box].map((each) => ({ ...each, box })) : []));
      const [first] = entries.sort((a, b) => rank(a) - rank(b) || !a.name - !b.name), room = this.width - 14;
      const word = first?.note || !first?.holds ? first?.row : first.text.split(",")[0] || (first.name ? "" : number(first.value)), name = first?.name.split(" (")[0];
      const choices = [[word, name], [(first?.note ? word : name) || word]].map((parts) => parts.filter(Boolean).join(" · "));
      node.shown = first?.box ?? members[0];
      node.text.textContent = choices.find((text) => fitted(text, room) === text) ?? fitted(choices.at(-1), room);
      node.title.textContent = [node.label, ...entries.slice(0, 8).map((each) => `${each.row}: ${each.text} ${each.name}${each.holds ? "" : `, ${rough(each.age)} ago`}`)].join("\n");
      node.glow.setAttribute("fill", first?.holds ? colours[first.kind] : "none");
      const own = this.links.filter((link) => link.source === place || link.target === place);
      const flags = { selected: node.boxes.includes(selected?.box), past: !first?.holds, acting: entries.some((each) => !each.age) };
      flags.silenced = own.length > 0 && own.every((link) => link.wires.every((wire) => wires[wire].silenced));
      for (const [flag, on] of Object.entries(flags)) node.element.classList.toggle(flag, on);
    });
    this.dots.replaceChildren();
    for (const link of this.links) {
      const own = link.wires.map((wire) => wires[wire]), flights = own.flatMap((wire) => wire.flights).slice(0, 24);
      const holds = own.find((wire) => wire.holds)?.holds, chosen = link.wires.includes(selected?.wire);
      const near = [link.source, link.target].some((place) => this.nodes[place].boxes.includes(selected?.box));
      const flags = { selected: chosen, near, busy: flights.length > 0, silenced: own.some((wire) => wire.silenced) };
      for (const [flag, on] of Object.entries(flags)) link.element.classList.toggle(flag, on);
      link.element.style.color = holds && holds !== "other" && link.kind === "driving" && !flags.silenced ? colours[holds] : "";
      link.label.textContent = flags.silenced ? "×" : rough(own[0].delay);
      link.title.textContent = `${link.wires[0]}${own.length > 1 ? ` and ${own.length - 1} more` : ""}: ${rough(own[0].delay)}`;
      for (const [share, kind, lost] of flights) {
        const { x, y } = link.path.getPointAtLength(4 + share * (link.length - 10));
        const look = { cx: x, cy: y, r: link.kind === "driving" ? 4.2 : 3.2, fill: colours[kind] };
        draw(this.dots, "circle", { ...look, class: lost ? "lost" : "", "data-wire": link.wires[0] });
      }
    }
  }
}
