// The side panel: what is selected, and the branch.

import { picture } from "./picture.js";
import { describe, list } from "./timeline.js";
import { add, exact, number, rough } from "./words.js";

function table(parent, head, rows) {
  const element = add(add(parent, "div", "", "scrolls"), "table"), top = add(element, "tr");
  for (const name of head) add(top, "th", name);
  for (const row of rows) {
    const line = add(element, "tr");
    for (const cell of row) add(line, "td", number(cell));
  }
}

function causes(parent, found, sent, go) {
  const items = add(parent, "ul", "", "causes");
  for (const cause of found) {
    const item = add(items, "li"), button = add(item, "button");
    add(button, "strong", `${cause.box} · ${cause.event}`);
    add(button, "span", ` ${[cause.text.split(",")[0], cause.name].filter(Boolean).join(" · ")} `);
    add(button, "span", `${cause.wire ? `by ${cause.wire}, ` : ""}${cause.time < sent ? `${rough(sent - cause.time)} before` : "in that instant"}`, "hint");
    button.onclick = () => go(cause.time);
    if (cause.causes.length) causes(item, cause.causes, sent, go);
  }
}

/** The selected mark in words, from the lanes of its instant. */
function markOf(lanes, { box, row: name, sent, key }) {
  const row = lanes.boxes.find((each) => each.name === box).rows.find((each) => each.name === name);
  const index = row.marks.sent.findLastIndex((time, place) => lanes.start + time === sent && row.marks.key[place] === key);
  return describe(lanes, { placed: { row }, index });
}

/** `kin` are the other members of a bank, and the wires of a box: pairs of a name and a selection. */
export function showDetails(element, selected, found, kin, { select, go }) {
  const wasOpen = element.querySelector("details")?.open, width = element.clientWidth;
  element.replaceChildren();
  if (!selected) return add(element, "p", "Select a box, a wire, or a mark on the timeline.", "hint");
  const { title, subtitle, text, facts, pictures, tables, state } = { ...found, ...(found.lanes && markOf(found.lanes, selected)) };
  const heading = add(element, "div", "", "heading");
  add(heading, "h2", title);
  add(heading, "span", subtitle);
  Object.assign(add(heading, "button", "×", "close"), { ariaLabel: "Close", onclick: () => select(null) });
  if (facts) list(element, facts);
  for (const sentence of text ?? []) add(element, "p", sentence, facts ? "" : "hint");
  for (const each of pictures ?? []) picture(element, each, width);
  for (const [name, rows] of Object.entries(tables ?? {})) {
    if (rows.length) add(element, "h3", name), table(element, Object.keys(rows[0]), rows.map(Object.values));
  }
  if (found.causes?.length) add(element, "h3", "Causes"), causes(element, found.causes, selected.sent, go);
  const pills = add(element, "div", "", "pills");
  for (const [name, other] of kin) add(pills, "button", name).onclick = () => select(other);
  if (!state?.length) return;
  const fold = Object.assign(add(element, "details"), { open: wasOpen ?? !pictures.length });
  add(fold, "summary", "State");
  list(fold, state.map(([name, value]) => [name, number(value)]));
}

/** What was changed, how each side ends, and the way to keep whichever is not yet a run. */
export function showBranch(element, [original, branch], { save, discard }) {
  const own = branch ?? original, typed = element.querySelector("input");
  element.hidden = !own.saveAs;
  element.replaceChildren();
  const heading = add(element, "div", "", "heading");
  add(heading, "h2", branch ? "Branch" : "This run");
  add(heading, "span", own.growing ? `simulating, at ${exact(own.end)}` : own.problem);
  if (branch) add(heading, "button", "Discard").onclick = discard;
  const inherited = new Set(original.changes.map(String));
  for (const [time, text] of branch?.changes.filter((each) => !inherited.has(String(each))) ?? []) add(element, "p", `${text}, at ${exact(time)}`, "changed");
  const sides = branch ? [original, branch] : [original], names = Object.keys({ ...original.results, ...own.results });
  if (own.growing || own.problem) return;
  table(element, ["at the end", ...(branch ? ["original", "branch"] : [""])], names.map((name) => [name, ...sides.map((side) => side.results[name])]));
  const form = add(element, "form", "", "fields"), name = add(form, "input");
  Object.assign(name, { value: typed?.dataset.offered === own.saveAs ? typed.value : own.saveAs, ariaLabel: "Folder" });
  name.dataset.offered = own.saveAs;
  add(form, "button", "Save as a run");
  form.onsubmit = (event) => (event.preventDefault(), save(name.value));
}
