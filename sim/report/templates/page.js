// Draws each figure's chart at the width that the page gives it, one view at a time.

const ERRORS_ONLY = 1;
// Messages run to the right, where a tooltip at the pointer would hide them.
const LEFT_OF_MARK = { anchor: "mark", position: ["bottom-left", "top-left"] };

function rowsOf(columns) {
  const rows = [];
  for (const [name, { values, places }] of Object.entries(columns)) {
    const column = places ? places.map((place) => values[place]) : values;
    column.forEach((value, row) => ((rows[row] ??= {})[name] = value));
  }
  return rows;
}

function add(parent, tag, text) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function hint(spec) {
  const text = JSON.stringify(spec);
  const zoom = text.includes('"bind":"scales"') ? "Scroll to zoom, drag to pan, double-click to reset." : "";
  return text.includes('"name":"picked"') ? `${zoom} Point at or click a message to follow it.` : zoom;
}

function show(figure) {
  const { spec, columns, views } = JSON.parse(figure.querySelector("script").textContent);
  const [controls, chart] = figure.querySelectorAll(".controls, .chart");
  const rows = rowsOf(columns);
  const names = views ? [...new Set(rows.map((row) => row[views]))] : [];
  let chosen = names[0], width = 0, drawing = Promise.resolve();

  async function draw() {
    delete figure.dataset.drawn;
    buttons.forEach((button, place) => (button.ariaPressed = names[place] === chosen));
    const data = rows.filter((row) => !views || row[views] === chosen).map((row) => ({ ...row }));
    const renderer = data.length > 1500 ? "canvas" : "svg";
    const tooltip = figure.id === "timeline" ? LEFT_OF_MARK : {};
    const options = { actions: false, mode: "vega-lite", logLevel: ERRORS_ONLY, renderer, tooltip };
    figure.embedded?.finalize();
    figure.embedded = await vegaEmbed(chart, { ...spec, width, datasets: { data } }, options);
    figure.dataset.drawn = "";
  }
  const redraw = () => (drawing = drawing.then(draw, draw));

  const buttons = names.map((name) => add(controls, "button", name));
  buttons.forEach((button, place) => (button.onclick = () => ((chosen = names[place]), redraw())));
  add(controls, "span", hint(spec)).className = "hint";
  new ResizeObserver(() => {
    if (figure.clientWidth && figure.clientWidth !== width) {
      width = figure.clientWidth;
      redraw();
    }
  }).observe(figure);
}

document.querySelectorAll("figure:has(.chart)").forEach(show);
