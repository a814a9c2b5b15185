// Holds the view, and keeps every part of the page in step with it.

import { readAddress, writeAddress } from "./address.js";
import { ask, attempt, latest, say } from "./ask.js";
import { showBranch, showDetails } from "./details.js";
import { Strip } from "./strip.js";
import { Timeline } from "./timeline.js";
import { Wiring } from "./wiring.js";
import { exact, rough } from "./words.js";

const $ = (id) => document.getElementById(id);
const view = { at: 0, since: 0, until: 500e6, selected: null, changes: [], side: "original" };
const outlines = {}, timelines = {};
let about, strip, wiring, details, playing = false, moves, branching;

const sides = () => (view.changes.length ? ["original", "branch"] : ["original"]);

/** It waits for a change that is under way, or the server would go back to the branch without it. */
async function askOf(side, name, question) {
  await branching;
  return ask(name, { changes: side === "branch" ? view.changes : [], ...question });
}

// Each part fetches what it shows.

const updateOutlines = latest(async () => {
  for (const side of sides()) outlines[side] = await askOf(side, "outline");
  const own = sides().map((side) => outlines[side]);
  for (const timeline of Object.values(timelines)) timeline.limits = [0, Math.max(...own.map((each) => each.end))];
  $("branch-lanes").hidden = $("sides").hidden = own.length < 2;
  strip.draw(own);
  showBranch($("branch"), own, { save, discard });
  if (own.some((each) => each.growing)) setTimeout(() => updateOutlines().then(updateLanes), 700);
});

const updateLanes = latest(async () => {
  for (const side of sides()) {
    const timeline = timelines[side], { since, until } = view, length = until - since, { lanes } = timeline;
    const also = view.selected?.box ? [view.selected.box] : [];
    const changes = side === "branch" && view.changes;
    const covers = lanes?.changed === changes && lanes.start <= since && Math.min(until, outlines[side].end) <= lanes.end;
    // A margin lets it be dragged at once. Counted rows are fetched again as the view narrows.
    if (!covers || lanes.end - lanes.start > 3 * length || !lanes.coarse !== length <= about.detail || (lanes.hidden && `${lanes.also}` !== `${also}`)) {
      const margin = 2 * length <= about.detail ? Math.round(length / 2) : 0;
      const found = await askOf(side, "window", { since: Math.max(since - margin, 0), until: until + margin, also });
      timeline.lanes = found && { ...found, also, changed: changes };
    }
    const { coarse, hidden } = timeline.lanes ?? {};
    const remark = coarse ? `results only: zoom in to ${rough(about.detail)} for messages` : hidden ? `the busiest boxes; ${hidden} more are left out` : "";
    $(`${side}-lanes`).querySelector("span").textContent = timeline.lanes ? remark : "it has not come this far";
    timeline.element.hidden = !timeline.lanes;
  }
  showWindow();
});

const updateDetails = latest(async () => {
  const { selected, at, side } = view, ofMark = selected?.row !== undefined;
  $("change").hidden = ofMark;
  try {
    details = await askOf(side, ofMark ? "mark" : "details", ofMark ? selected : { at, ...selected });
  } catch (error) {
    if (!selected) throw error;
    return say(error.message), void select(null);
  }
  if (selected !== view.selected) return;
  showDetails($("details"), selected, details, ofMark ? [] : kinOf(selected), { select, go });
  if (!ofMark) offerChanges();
});

/** The other members of its bank, and a box's wires. */
function kinOf(selected) {
  const { nodes, links } = about.wiring, { box, wire } = selected ?? {};
  const boxes = nodes.find((node) => node.boxes.includes(box))?.boxes.filter((other) => other !== box) ?? [];
  const wires = details.wires ?? links.find((link) => link.wires.includes(wire))?.wires.filter((other) => other !== wire) ?? [];
  return [...boxes.map((box) => [box, { box }]), ...wires.map((wire) => [wire, { wire }])];
}

function showWindow() {
  for (const [side, timeline] of Object.entries(timelines)) {
    Object.assign(timeline, { window: [view.since, view.until], now: view.at, kept: side === view.side && view.selected?.row ? view.selected : null });
    timeline.draw();
  }
  strip.mark(view);
  writeAddress(view);
}

function showMoment(moment) {
  view.at = moment.now;
  if (document.activeElement !== $("time")) $("time").value = exact(view.at);
  $("phase").textContent = `in ${moment.phase}, at ${exact(view.at)}`;
  for (const button of $("sides").children) button.ariaPressed = button.dataset.side === view.side;
  wiring.show(moment, view.selected);
  for (const timeline of Object.values(timelines)) timeline.setNow(view.at);
  const length = view.until - view.since;
  if (view.at < view.since || view.at > view.until) timelines.original.move(view.at - length * (playing ? 0.05 : 0.5), length);
  strip.mark(view);
  writeAddress(view);
  if (!view.selected?.row) updateDetails();
}

// Moving through time.

let wanted;
const updateMoment = latest(async () => showMoment(await askOf(view.side, "moment", { at: wanted })));

function go(time) {
  wanted = Math.max(Math.round(time), 0);
  return updateMoment();
}

/** Steps wait their turn, so that each press of a key is one instant. */
function move(question) {
  play(false);
  say("");
  const turn = moves;
  moves = attempt(async () => {
    await turn;
    showMoment(await askOf(view.side, "moment", { at: view.at, ...question }));
  });
}

async function play(on) {
  if (playing === on) return;
  const run = ($("play").ariaPressed = playing = on) && (play.run = {});
  for (let last = performance.now(); playing && run === play.run; ) {
    await new Promise(requestAnimationFrame);
    const now = performance.now(), before = view.at;
    if (playing) await go(before + Math.max(1, (Math.min(now - last, 250) / 1000) * $("speed").value));
    last = now;
    if (view.at === before && !outlines[view.side].growing) play(false);
  }
}

// Selecting and changing.

function select(selected, side = view.side, time = view.at) {
  Object.assign(view, { selected, side });
  updateLanes();
  updateDetails();
  go(time);
}

function offerChanges() {
  const keys = Object.keys(details.settings), target = view.selected?.box ?? view.selected?.wire;
  $("change-title").textContent = `Change ${target ?? "the model"} at ${exact(view.at)}`;
  Object.assign($("lesion"), { hidden: !target, textContent: details.silenced ? "Restore" : "Lesion" });
  for (const id of ["key", "value", "set"]) $(id).hidden = !keys.length;
  const offered = JSON.stringify(details.settings);
  if (offered === $("key").dataset.offered) return;
  const chosen = $("key").value;
  $("key").dataset.offered = offered;
  $("key").replaceChildren(...keys.map((key) => new Option(key.split(".").at(-1), key, false, key === chosen)));
  ($("key").onchange = () => ([$("value").value, $("meaning").textContent] = details.settings[$("key").value] ?? ["", ""]))();
}

function branch(changes) {
  play(false);
  branching = attempt(async () => {
    if (changes.length) outlines.branch = await ask("outline", { changes });
    else await ask("discard", {});
    say("");
    Object.assign(view, { changes, side: changes.length ? "branch" : "original" });
  });
  attempt(async () => {
    await branching;
    await updateOutlines();
    select(view.selected?.row ? null : view.selected);
  });
}

const change = (what, key, value) => branch([...view.changes, { at: view.at, do: what, key, value }]);
const discard = () => branch([]);
const save = (name) => attempt(async () => {
  say(`Saved as ${await askOf(sides().at(-1), "save", { name })}`, true);
  await updateOutlines();
});

function listen() {
  $("back").onclick = () => move({ step: -1 });
  $("forward").onclick = () => move({ step: 1 });
  $("play").onclick = () => play(!playing);
  $("time").onfocus = () => $("time").select();
  $("time").onblur = () => ($("time").value = exact(view.at));
  $("time").onkeydown = (event) => event.key === "Enter" && (move({ typed: $("time").value }), $("time").blur());
  for (const button of $("sides").children) button.onclick = () => select(view.selected?.row ? null : view.selected, button.dataset.side);
  $("change").onsubmit = (event) => (event.preventDefault(), change("set", $("key").value, $("value").value));
  $("lesion").onclick = () => change(details.silenced ? "restore" : "lesion", ...Object.entries(view.selected)[0]);
  const zoom = (factor) => () => timelines.original.zoom(factor);
  const keys = { ArrowLeft: $("back").onclick, ArrowRight: $("forward").onclick, " ": $("play").onclick };
  Object.assign(keys, { "+": zoom(0.4), "=": zoom(0.4), "-": zoom(2.5), Escape: () => select(null) });
  onkeydown = (event) => {
    const typing = event.target.matches("input, select") || (event.key === " " && event.target.matches("summary, aside button"));
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    if (!event.repeat || document.body.ariaBusy !== "true") keys[event.key]();
  };
  onhashchange = () => location.reload();
}

attempt(async () => {
  try {
    Object.assign(view, readAddress());
    if (view.changes.length) await askOf("branch", "outline");
  } catch (error) {
    Object.assign(view, { changes: [], side: "original" });
    say(`The address holds a view that cannot be shown. ${error.message}`);
  }
  about = await ask("about", {});
  document.title = `${($("name").textContent = about.name)} · neurosvm`;
  strip = new Strip($("strip"), go);
  wiring = new Wiring($("wiring"), about.wiring, select);
  for (const side of ["original", "branch"]) {
    timelines[side] = new Timeline($(`${side}-lanes`).lastElementChild, {
      moved: ([since, until]) => (Object.assign(view, { since, until }), showWindow(), updateLanes()),
      picked: ({ mark, box, time }) => {
        if (mark && timelines[side].lanes.coarse) go(mark.sent), timelines[side].move(mark.sent - 250e6, 500e6);
        else if (mark) select(mark, side, mark.sent < view.since ? time : mark.sent);
        else if (box) select({ box }, side);
        else go(time);
      },
    });
  }
  await updateOutlines();
  $("description").textContent = [about.description, ...outlines.original.overrides].filter(Boolean).join(" · ");
  timelines.original.move(view.since, view.until > view.since ? view.until - view.since : 500e6);
  listen();
  select(view.selected);
});
