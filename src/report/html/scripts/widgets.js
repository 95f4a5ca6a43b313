// Elements, numbers and colours. Users' text only ever becomes a text node.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function button(text, title, onclick) {
  return make('button', { type: 'button', title, onclick }, text);
}

function swatch(colourName) {
  const element = make('i');
  element.style.background = cssColour(colourName);
  return element;
}

const RAMP_STEPS = 32;

/** A name of the style sheet, or a step of its ramp from 0 to `RAMP_STEPS`. */
function cssColour(name) {
  if (typeof name === 'string') return `var(--${name})`;
  const stop = Math.min(Math.floor((4 * name) / RAMP_STEPS), 3);
  return `color-mix(in srgb, var(--ramp-${stop}), var(--ramp-${stop + 1}) ${100 * ((4 * name) / RAMP_STEPS - stop)}%)`;
}

/** A checkbox of a legend; `.control.checked` is its state. */
function toggle(text, colourName, checked = true) {
  const box = make('input', { type: 'checkbox', checked });
  box.style.accentColor = cssColour(colourName);
  return make('label', {}, box, text);
}

function legend(entries, buttons, onchange) {
  const row = make('span', { className: 'buttons' }, ...buttons);
  return make('div', { className: 'tools', onchange }, ...entries, row);
}

function leftOut(text) {
  return text && make('p', { className: 'aside' }, `${text[0].toUpperCase()}${text.slice(1)}.`);
}

/** With what it quotes in backticks set as code. */
function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? make('code', {}, piece) : piece));
}

function caption(text, fails) {
  return make('figcaption', { className: fails ? 'failed' : '' }, ...prose(text));
}

function number(value, digits = 5) {
  const size = Math.abs(value);
  if (size > 1e300) return value < 0 ? '−∞' : '∞';
  if (size >= 1e4 && size < 1e9) return String(Number(value.toFixed(Math.max(0, digits - 5))));
  const rounded = Number(value.toPrecision(digits));
  return size > 0 && (size < 1e-4 || size >= 1e9) ? rounded.toExponential() : String(rounded);
}

/** The first of `items` with the highest `score`. */
function highest(items, score) {
  return items.reduce((best, item) => (score(item) > score(best) ? item : best), items[0]);
}

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The smallest of 1, 2, 5, 10, … that is no less than `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function ticks(low, high, step) {
  const first = Math.ceil(low / step);
  const length = clamp(Math.floor(high / step) - first + 1, 0, 200) || 0;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

const resolvedColours = new Map();

/** A colour of the style sheet, in the form that a canvas takes. */
function colour(name) {
  if (!resolvedColours.has(name)) {
    const probe = document.body.appendChild(swatch(name));
    resolvedColours.set(name, getComputedStyle(probe).backgroundColor);
    probe.remove();
  }
  return resolvedColours.get(name);
}

const seriesColour = (index) => `series-${index % 8}`;
