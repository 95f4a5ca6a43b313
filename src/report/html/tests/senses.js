// What a reader sees of the page, for tests to ask about.

const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (selector) => all(selector).filter((element) => element.checkVisibility());
const one = (selector) => shown(selector)[0];
const texts = (selector) => shown(selector).map((element) => element.textContent);
const names = (selector) => all(`${selector} h2`).map((element) => element.textContent);
const labelled = (text) => shown('button').find((element) => element.textContent === text);

/** Scrolls to an element, and gives the window's pixel at its middle, or at its own pixel `at`. */
function reach(element, at) {
  element.scrollIntoView({ block: 'center' });
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + (at?.[0] ?? width / 2), top + (at?.[1] ?? height / 2)];
}

/** The pixels of a canvas, above its scale, that have a colour of the style sheet. */
function pixelsOf(canvas, name) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height - 24);
  const rgb = colour(name).match(/\d+/g).map(Number);
  const pixels = [];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] > 120 && rgb.every((level, channel) => Math.abs(data[at + channel] - level) < 12)) {
      pixels.push([(at / 4) % canvas.width, Math.floor(at / 4 / canvas.width)]);
    }
  }
  return pixels;
}

/** Those of the named colours that a canvas shows. */
function coloursOn(canvas, wanted = ['before', 'after', 'bad']) {
  return wanted.filter((name) => pixelsOf(canvas, name).length > 10).join(' ');
}

/** The box around all of one colour. */
function boxOf(canvas, name) {
  return pixelsOf(canvas, name).reduce((bounds, pixel) => bounds.add(...pixel), new Bounds());
}
