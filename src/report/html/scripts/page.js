// The list of cases: its filter, its keys, and the figures of the cases that are open.

const FIGURES = { layers: LayersFigure, chart: ChartFigure, bodies: BodiesFigure };
const cases = [...document.querySelectorAll('.case')];
const headOf = (element) => element.querySelector('summary') ?? element;
const nameOf = (element) => element.querySelector('h2').textContent;

function buildFigures(container) {
  for (const data of container.querySelectorAll('figure > script')) {
    const figure = data.parentElement;
    data.remove();
    try {
      new FIGURES[figure.className](figure, JSON.parse(data.textContent));
    } catch (error) {
      figure.replaceChildren(make('p', { className: 'notice' }, `This picture could not be drawn: ${error}`));
    }
  }
}

function setUpFilter(bar) {
  const [search, buttons] = [bar.querySelector('input'), [...bar.querySelectorAll('button')]];
  const texts = cases.map((element) => headOf(element).textContent.toLowerCase());
  const isPressed = (element) => element.getAttribute('aria-pressed') === 'true';
  search.oninput = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const statuses = buttons.filter(isPressed).map((element) => element.value);
    cases.forEach((element, place) => {
      const hasStatus = statuses.length === 0 || statuses.some((status) => element.classList.contains(status));
      element.hidden = !hasStatus || !words.every((word) => texts[place].includes(word));
    });
    const shown = cases.filter((element) => !element.hidden).length;
    bar.querySelector('output').value = shown < cases.length ? `${shown} of ${cases.length} shown` : '';
  };
  search.onkeydown = (event) => obey(event, { Enter: () => stepToCase(1) });
  for (const element of buttons) {
    element.onclick = () => {
      element.setAttribute('aria-pressed', !isPressed(element));
      search.oninput();
    };
  }
}

/** Closes the case in hand and opens its neighbour. */
function stepToCase(step) {
  const shown = cases.filter((element) => !element.hidden && element.matches('details'));
  const place = shown.indexOf(document.activeElement.closest('.case'));
  const next = shown[place < 0 ? 0 : place + step];
  if (!next) return;
  if (place >= 0) shown[place].open = false;
  openCase(next);
}

function openCase(element) {
  element.open = true;
  buildFigures(element);
  headOf(element).focus({ preventScroll: true });
  element.scrollIntoView();
}

/** `report.html#ik/box` is a link to that case. */
function openLinkedCase() {
  const linked = cases.find((element) => [encodeURI, encodeURIComponent].some((encode) => (
    `#${encode(nameOf(element))}` === location.hash
  )));
  if (linked) openCase(linked);
}

function repaint() {
  resolvedColours.clear();
  surfaces.forEach((surface) => surface.draw());
}

const root = document.documentElement;
const darkSystem = matchMedia('(prefers-color-scheme: dark)');
root.classList.add('live');
darkSystem.onchange = repaint;
document.getElementById('theme').onclick = () => {
  const isDark = root.style.colorScheme ? root.style.colorScheme === 'dark' : darkSystem.matches;
  root.style.colorScheme = isDark ? 'light' : 'dark';
  repaint();
};
document.onkeydown = (event) => {
  if (event.target.type === 'search') return;
  const search = document.querySelector('#filter input');
  obey(event, { j: () => stepToCase(1), k: () => stepToCase(-1), ...(search && { '/': () => search.select() }) });
};
for (const element of cases) {
  element.ontoggle = () => {
    if (element.open) buildFigures(element);
    surfaces.filter(({ canvas }) => element.contains(canvas)).forEach((surface) => surface.draw());
  };
}
document.querySelectorAll('#filter').forEach(setUpFilter);
document.querySelectorAll('main > .sheet, .case[open]').forEach(buildFigures);
window.onhashchange = openLinkedCase;
openLinkedCase();
