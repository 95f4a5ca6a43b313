// Works the page as a reader would, and leaves what it saw in the document.
// FIRST_FIGURE is the data of the first figure, as the page has it.

const found = {};
const faults = [];
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const names = (selector) => all(`${selector} h2`).map((element) => element.textContent);
const press = (element, key) => element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));

/** Those of the named colours that a canvas shows. */
function coloursOn(canvas, wanted = ['before', 'after', 'bad']) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height - 24);
  const shows = (name) => {
    const rgb = colour(name).match(/\d+/g).map(Number);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      count += data[at + 3] > 120 && rgb.every((level, channel) => Math.abs(data[at + channel] - level) < 12);
    }
    return count > 10;
  };
  return wanted.filter(shows).join(' ');
}

try {
  found.names = names('.case');
  found.unpacked = [...unpack(FIRST_FIGURE.layers[1][4][1])[0]];
  const plan = one('.layers canvas');
  const look = (what, ...keys) => {
    keys.forEach((key) => press(plan, key));
    surfaces.forEach((surface) => surface.draw());
    found[what] = [one('.layers .reading b').textContent, coloursOn(plan, ['before', 'after', 'both', 'bad'])];
  };
  look('at first');
  look('a layer up', ']', ']');
  look('back at the worst', 'w');
  look('zoomed into the empty middle', ...'++++++');
  look('fitted', '0');
  look('panned away', ...Array(30).fill('ArrowLeft'));
  const ground = getComputedStyle(document.body).backgroundColor;
  one('#theme').click();
  look('dark', '0');
  found['themes differ'] = ground !== getComputedStyle(document.body).backgroundColor;

  plan.focus();
  press(plan, 'j');
  found['open after j'] = names('.case[open]');
  found.chart = coloursOn(one('.chart canvas'));
  found.bodies = all('.bodies canvas').map((canvas) => coloursOn(canvas));
  press(document.activeElement, 'j');

  const search = one('#filter input');
  const type = (value) => Object.assign(search, { value }).dispatchEvent(new Event('input'));
  type('ROB');
  found['filtered by text'] = names('.case:not([hidden])');
  type('');
  one('#filter .failed').click();
  found['filtered by status'] = names('.case:not([hidden])');
} catch (error) {
  faults.push(error.stack);
}
// A figure that failed or was never built, or markup that came from a case.
faults.push(...all('.notice, img, main script').map((element) => element.outerHTML));
document.body.replaceChildren(make('xmp', {}, JSON.stringify({ ...found, faults })));
