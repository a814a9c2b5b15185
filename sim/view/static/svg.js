// Making SVG elements.

export function draw(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** A fresh drawing that replaces whatever the element held. */
export function sheet(element, width, height) {
  element.replaceChildren();
  return draw(element, "svg", { viewBox: `0 0 ${width} ${height}`, width, height });
}

export function polyline(xs, ys, x, y) {
  return xs.map((each, place) => `${place ? "L" : "M"}${x(each).toFixed(1)} ${y(ys[place]).toFixed(1)}`).join("");
}

/** Text cut to about so many pixels, at 11 px. */
export function fitted(text, room) {
  const letters = Math.floor(room / 6.2);
  return text.length <= letters ? text : letters > 2 ? `${text.slice(0, letters - 1)}…` : "";
}

export function whenResized(element, redraw) {
  let width = element.clientWidth;
  new ResizeObserver(() => width !== element.clientWidth && ((width = element.clientWidth), redraw())).observe(element);
}
