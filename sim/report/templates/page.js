// Draws each figure's chart at the width that the page gives it, one view at a time.

import { Timeline } from "./timeline.js";
import { add } from "./words.js";

const ERRORS_ONLY = 1;

function rowsOf(columns) {
  const rows = [];
  for (const [name, { values, places }] of Object.entries(columns)) {
    const column = places ? places.map((place) => values[place]) : values;
    column.forEach((value, row) => ((rows[row] ??= {})[name] = value));
  }
  return rows;
}

function offer(controls, names, choose) {
  const buttons = names.map((name) => add(controls, "button", name));
  const press = (chosen) => buttons.forEach((button, place) => (button.ariaPressed = place === chosen));
  buttons.forEach((button, place) => (button.onclick = () => (press(place), choose(place))));
  press(0);
}

function showTimeline(figure) {
  const views = JSON.parse(figure.querySelector("script").textContent);
  const timeline = new Timeline(figure.querySelector(".lanes"));
  const choose = (place) => timeline.open(views[place]);
  offer(figure.querySelector(".controls"), views.map((view) => view.name), choose);
  choose(0);
}

function show(figure) {
  const { spec, columns, views } = JSON.parse(figure.querySelector("script").textContent);
  const [controls, chart] = figure.querySelectorAll(".controls, .chart");
  const rows = rowsOf(columns);
  const names = views ? [...new Set(rows.map((row) => row[views]))] : [];
  let chosen = names[0], width = 0, drawing = Promise.resolve();

  async function draw() {
    delete figure.dataset.drawn;
    const data = rows.filter((row) => !views || row[views] === chosen).map((row) => ({ ...row }));
    const renderer = data.length > 1500 ? "canvas" : "svg";
    const options = { actions: false, mode: "vega-lite", logLevel: ERRORS_ONLY, renderer };
    figure.embedded?.finalize();
    figure.embedded = await vegaEmbed(chart, { ...spec, width, datasets: { data } }, options);
    figure.dataset.drawn = "";
  }
  const redraw = () => (drawing = drawing.then(draw, draw));

  offer(controls, names, (place) => ((chosen = names[place]), redraw()));
  if (JSON.stringify(spec).includes('"bind":"scales"')) {
    add(controls, "span", "Ctrl-scroll to zoom, drag to pan, double-click to reset.", "hint");
  }
  // The wheel alone scrolls the page.
  chart.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
  new ResizeObserver(() => {
    if (figure.clientWidth && figure.clientWidth !== width) {
      width = figure.clientWidth;
      redraw();
    }
  }).observe(figure);
}

document.querySelectorAll("figure:has(.chart)").forEach(show);
document.querySelectorAll("figure:has(.lanes)").forEach(showTimeline);
