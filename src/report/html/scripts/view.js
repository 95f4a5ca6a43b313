// Canvases: sharp at any size, and with zoom and pan by pointer and by keyboard.

const surfaces = [];

/** A canvas that is painted in CSS pixels, by `paint(pen, surface)`. */
class Surface {
  constructor(label, paint) {
    this.canvas = make('canvas', { role: 'img', ariaLabel: label });
    this.paint = paint;
    surfaces.push(this);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }

  draw() {
    // A closed case gives its pixels back.
    const isShown = this.canvas.checkVisibility();
    const pen = this.prepared(this.canvas, isShown ? devicePixelRatio : 0);
    if (isShown && this.width > 0) this.paint(pen, this);
  }

  /** At most once a frame, however fast the pointer moves. */
  drawSoon() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  prepared(canvas, density) {
    [canvas.width, canvas.height] = [this.width * density, this.height * density].map(Math.round);
    const pen = canvas.getContext('2d');
    pen.scale(density, density);
    return Object.assign(pen, { lineCap: 'round', lineJoin: 'round', font: '11px system-ui, sans-serif' });
  }
}

/**
 * A surface that is moved by its own `pan(dx, dy)`, `zoom(factor, x, y)` and `fit()`. Its painter sets
 * `fault` to the pixel that the picture is about, if there is one.
 */
class Pane extends Surface {
  /** The button or the fingers that are down, by their ids. */
  held = new Map();

  constructor(label, paint) {
    super(label, paint);
    const { canvas } = this;
    this.element = make('div', { className: 'pane' }, canvas);
    canvas.tabIndex = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.held.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.point(event);
    };
    canvas.onpointermove = (event) => this.point(event);
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => this.held.delete(pointerId);
    canvas.onpointerleave = ({ pointerType }) => {
      // What a finger has pointed at stays to be read.
      if (pointerType !== 'touch') this.pointer = null;
      this.drawSoon();
    };
    canvas.ondblclick = (event) => this.magnify(event.shiftKey ? 1 / 3 : 3, event.offsetX, event.offsetY);
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    canvas.onkeydown = (event) => obey(event, this.keys());
  }

  /** One pointer drags. Two also zoom, and keep what is between them there. */
  point({ offsetX, offsetY, pointerId }) {
    this.pointer = [offsetX, offsetY];
    if (this.held.has(pointerId)) {
      const before = this.grip();
      this.held.set(pointerId, this.pointer);
      const after = this.grip();
      if (before.spread && after.spread) this.zoom(after.spread / before.spread, before.x, before.y);
      this.pan(after.x - before.x, after.y - before.y);
    }
    this.drawSoon();
  }

  grip() {
    const [a, b = a] = this.held.values();
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  /** The wheel scrolls the page, until the picture is clicked or Ctrl is held (as it is in a pinch). */
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey && document.activeElement !== this.canvas) return;
    event.preventDefault();
    this.magnify(Math.exp(clamp(-event.deltaY / 100, -0.3, 0.3)), event.offsetX, event.offsetY);
  }

  magnify(factor, x, y) {
    this.zoom(factor, x, y);
    this.drawSoon();
  }

  /** About the fault, which also nears the middle. If that is out of view, about the pointer, or the middle. */
  step(factor) {
    const middle = [this.width / 2, this.height / 2];
    const isInView = this.fault?.every((pixel, axis) => Math.abs(pixel - middle[axis]) <= middle[axis]);
    const [x, y] = (isInView ? this.fault : this.pointer) ?? middle;
    this.zoom(factor, x, y);
    if (isInView && factor > 1) this.pan((middle[0] - x) / 3, (middle[1] - y) / 3);
    this.draw();
    this.drawSoon();
  }

  keys() {
    const step = (dx, dy) => () => {
      this.pan(dx * 40, dy * 40);
      this.drawSoon();
    };
    const closer = () => this.step(1.5);
    return {
      ArrowLeft: step(1, 0), ArrowRight: step(-1, 0), ArrowUp: step(0, 1), ArrowDown: step(0, -1),
      '+': closer, '=': closer, '-': () => this.step(1 / 1.5), 0: () => this.fit(),
    };
  }
}

/** Leaves the browser's own shortcuts alone. AltGr, which many keyboards need for `[`, is Ctrl with Alt. */
function obey(event, actions) {
  if (event.metaKey || event.ctrlKey !== event.altKey || !Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

/** For the panes that `panes()` gives when a button is pressed. */
function zoomButtons(panes) {
  const all = (action) => () => panes().forEach(action);
  return [
    button('+', 'Zoom in (+)', all((pane) => pane.step(1.5))),
    button('−', 'Zoom out (-)', all((pane) => pane.step(1 / 1.5))),
    button('fit', 'Show all (0)', all((pane) => pane.fit())),
  ];
}

/** The box around some points of a plane. */
class Bounds {
  low = [Infinity, Infinity];
  high = [-Infinity, -Infinity];

  add(x, y, margin = 0) {
    this.low = [Math.min(this.low[0], x - margin), Math.min(this.low[1], y - margin)];
    this.high = [Math.max(this.high[0], x + margin), Math.max(this.high[1], y + margin)];
    return this;
  }

  get isEmpty() { return this.low[0] > this.high[0]; }
  get centre() { return [0, 1].map((axis) => (this.isEmpty ? 0 : (this.low[axis] + this.high[axis]) / 2)); }
  get size() { return [0, 1].map((axis) => (this.isEmpty ? 0 : this.high[axis] - this.low[axis])); }
}

/** A plane in millimetres, to scale, with its second axis up. `home()` gives what fitting shows. */
class Plan extends Pane {
  /** Those that show the same place as this one, and this one. */
  linked = [this];

  constructor(label, home, paint) {
    super(label, (pen) => {
      this.camera = this.moved ?? this.fitted(home());
      this.paintGrid(pen);
      paint(pen, this);
      this.paintScale(pen);
    });
    this.axes = 'XY';
  }

  fitted({ centre, size }) {
    const across = Math.max(size[0] / Math.max(this.width - 56, 1), size[1] / Math.max(this.height - 64, 1));
    return { centre, scale: 1 / (across || 0.1) };
  }

  toScreen(x, y) {
    const { centre, scale } = this.camera;
    return [this.width / 2 + (x - centre[0]) * scale, this.height / 2 - (y - centre[1]) * scale];
  }

  toWorld(x, y) {
    const { centre, scale } = this.camera;
    return [centre[0] + (x - this.width / 2) / scale, centre[1] - (y - this.height / 2) / scale];
  }

  pan(dx, dy) {
    const centre = this.toWorld(this.width / 2 - dx, this.height / 2 - dy);
    const camera = { ...this.camera, centre };
    for (const plan of this.linked) plan.camera = plan.moved = camera;
  }

  zoom(factor, x, y) {
    const centre = this.toWorld(x, y);
    this.camera = { centre, scale: clamp(this.camera.scale * factor, 1e-4, 2e5) };
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  fit() {
    for (const plan of this.linked) plan.moved = null;
    for (const plan of this.linked) plan.draw();
  }

  drawSoon() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.linked.forEach((plan) => plan.draw()));
  }

  get gridStep() { return roundStep(48 / this.camera.scale); }

  paintGrid(pen) {
    const [left, top] = this.toWorld(0, 0);
    const [right, bottom] = this.toWorld(this.width, this.height);
    pen.fillStyle = colour('grid');
    for (const x of ticks(left, right, this.gridStep)) pen.fillRect(Math.round(this.toScreen(x, 0)[0]), 0, 1, this.height);
    for (const y of ticks(bottom, top, this.gridStep)) pen.fillRect(0, Math.round(this.toScreen(0, y)[1]), this.width, 1);
  }

  paintScale(pen) {
    const length = this.gridStep * this.camera.scale;
    pen.fillStyle = colour('faint');
    pen.fillRect(10, this.height - 12, length, 2);
    write(pen, `${number(this.gridStep)} mm`, 16 + length, this.height - 11);
    const places = clamp(Math.ceil(Math.log10(this.camera.scale)), 0, 4);
    const at = this.pointer && this.toWorld(...this.pointer).map((mm) => mm.toFixed(places));
    const text = at ? `${this.axes[0]} ${at[0]}  ${this.axes[1]} ${at[1]}` : `${this.axes[0]} →  ${this.axes[1]} ↑`;
    write(pen, text, this.width - 10, this.height - 11, 'right');
  }
}

/** With a halo, so that it can be read over lines. */
function write(pen, text, x, y, textAlign = 'left', colourName = 'faint') {
  pen.save();
  Object.assign(pen, { textAlign, textBaseline: 'middle', lineWidth: 4 });
  Object.assign(pen, { strokeStyle: colour('shade'), fillStyle: colour(colourName) });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  pen.restore();
}

function stroke(pen, path, colourName, lineWidth, dashes = []) {
  Object.assign(pen, { strokeStyle: colour(colourName), lineWidth });
  pen.setLineDash(dashes);
  pen.stroke(path);
  pen.setLineDash([]);
}

function fill(pen, path, colourName, globalAlpha = 1) {
  Object.assign(pen, { fillStyle: colour(colourName), globalAlpha });
  pen.fill(path, 'evenodd');
  pen.globalAlpha = 1;
}

function segment(from, to) {
  const path = new Path2D();
  path.moveTo(...from);
  path.lineTo(...to);
  return path;
}

function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
