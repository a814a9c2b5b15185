// The view, as the page's address holds it.

const NUMBERS = ["at", "since", "until"], TABLES = ["selected", "changes"];

export function readAddress() {
  const found = new URLSearchParams(location.hash.slice(1)), view = {};
  for (const key of NUMBERS) if (/^\d{1,16}$/.test(found.get(key))) view[key] = +found.get(key);
  for (const key of TABLES) if (found.has(key)) view[key] = JSON.parse(found.get(key));
  if (!Array.isArray(view.changes)) view.changes = [];
  return { ...view, side: view.changes.length && found.get("side") !== "original" ? "branch" : "original" };
}

let timer;

/** It waits for a pause, since browsers limit how often an address may change. */
export function writeAddress(view) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const parts = NUMBERS.map((key) => [key, view[key]]);
    if (view.selected) parts.push(["selected", JSON.stringify(view.selected)]);
    if (view.changes.length) parts.push(["changes", JSON.stringify(view.changes)], ["side", view.side]);
    history.replaceState(null, "", `#${new URLSearchParams(parts)}`);
  }, 150);
}
