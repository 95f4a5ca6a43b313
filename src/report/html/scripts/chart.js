// Values along a path, against their limits. Zoom and pan are along the path; the height follows.

const MARGIN = { left: 56, right: 14, top: 14, bottom: 36 };
/** How far to each side of the pointer a point counts as under it, in pixels. */
const REACH = 6;
/** Stands for infinity, which JSON lacks. */
const isOffScale = (value) => Math.abs(value) > 1e300;

class ChartFigure extends Pane {
  constructor(figure, data) {
    super(data.title, (pen) => this.paintChart(pen));
    this.data = data;
    const bounds = new Bounds();
    this.series = data.series.map(({ name, points }, index) => {
      points.forEach(([x]) => bounds.add(x, 0));
      return { name, points, colourName: seriesColour(index), shown: toggle(name, seriesColour(index)) };
    });
    const pad = bounds.size[0] ? 0 : 1;
    this.span = this.whole = bounds.isEmpty ? [0, 1] : [bounds.low[0] - pad, bounds.high[0] + pad];
    this.isCounted = data.series.every(({ points }) => points.every(([x]) => Number.isInteger(x)));
    this.limits = data.limits.filter((limit) => limit !== null);
    const all = this.series.flatMap(({ points }) => points).filter(([, y]) => y !== null);
    this.worst = this.limits.length ? highest(all, ([, y]) => this.excess(y)) : undefined;
    this.fails = Boolean(this.worst) && this.excess(this.worst[1]) > 0;
    this.reading = make('p', { className: 'reading' });
    this.limitsShown = toggle(this.limits.length > 1 ? 'limits' : 'limit', 'bad');
    const entries = this.series.length > 1 ? this.series.map((series) => series.shown) : [];
    entries.push(this.limits.length && this.limitsShown);
    figure.append(...[
      caption(data.unit ? `${data.title} (${data.unit})` : data.title, this.fails),
      legend(entries, zoomButtons(() => [this]), () => this.draw()),
      this.element,
      this.reading,
      leftOut(data.left_out),
    ].filter(Boolean));
    this.draw();
  }

  /** How far a value is beyond the nearer limit: negative if it holds. */
  excess(value) {
    const [least, most] = this.data.limits;
    return Math.max((least ?? -Infinity) - value, value - (most ?? Infinity));
  }

  get perPixel() { return (this.span[1] - this.span[0]) / (this.width - MARGIN.left - MARGIN.right); }

  along(pixel) { return this.span[0] + (pixel - MARGIN.left) * this.perPixel; }

  look(from, length) {
    const start = clamp(from, this.whole[0], this.whole[1] - length);
    this.span = [start, start + length];
  }

  pan(dx) { this.look(this.span[0] - dx * this.perPixel, this.span[1] - this.span[0]); }

  zoom(factor, x) {
    const [length, all] = [this.span, this.whole].map(([from, to]) => to - from);
    const next = clamp(length / factor, all / 1e5, all);
    this.look(this.along(x) - ((this.along(x) - this.span[0]) * next) / length, next);
  }

  fit() {
    this.span = this.whole;
    this.draw();
  }

  /** Of the values in view and the limits, with a little room. */
  range(series, limits) {
    const bounds = new Bounds();
    limits.forEach((limit) => bounds.add(0, limit));
    const [from, to] = this.span;
    for (const { points } of series) {
      points.forEach(([x, y], index) => {
        const isInView = (points[index + 1]?.[0] ?? x) >= from && (points[index - 1]?.[0] ?? x) <= to;
        if (y !== null && !isOffScale(y) && isInView) bounds.add(0, y);
      });
    }
    if (bounds.isEmpty) return [0, 1];
    const room = 0.08 * (bounds.size[1] || Math.abs(bounds.low[1]) || 1);
    return [bounds.low[1] - room, bounds.high[1] + room];
  }

  paintChart(pen) {
    const series = this.series.filter(({ shown }) => shown.control.checked);
    const limits = this.limitsShown.control.checked ? this.limits : [];
    const [low, high] = this.range(series, limits);
    const [right, bottom] = [this.width - MARGIN.right, this.height - MARGIN.bottom];
    const toScreen = (x, y) => [
      MARGIN.left + (x - this.span[0]) / this.perPixel,
      bottom - (((isOffScale(y) ? clamp(y, low, high) : y) - low) / (high - low)) * (bottom - MARGIN.top),
    ];
    for (const level of ticks(low, high, roundStep((high - low) / 6))) {
      const y = Math.round(toScreen(0, level)[1]) + 0.5;
      stroke(pen, segment([MARGIN.left, y], [right, y]), level ? 'grid' : 'rule', 1);
      write(pen, number(level, 7), MARGIN.left - 8, y, 'right');
    }
    for (const place of ticks(...this.span, Math.max(roundStep(70 * this.perPixel), Number(this.isCounted)))) {
      const [x] = toScreen(place, 0);
      stroke(pen, segment([x, bottom], [x, bottom + 4]), 'rule', 1);
      write(pen, number(place, 8), x, bottom + 12, 'center');
    }
    write(pen, this.data.x_label, (MARGIN.left + right) / 2, bottom + 26, 'center');

    pen.save();
    pen.beginPath();
    pen.rect(MARGIN.left - 4, 0, right - MARGIN.left + 8, bottom);
    pen.clip();
    for (const { points, colourName } of series) this.paintSeries(pen, points, colourName, toScreen);
    pen.restore();
    for (const limit of limits) {
      const [, y] = toScreen(0, limit);
      stroke(pen, segment([MARGIN.left, y], [right, y]), 'bad', 1, [5, 4]);
      write(pen, `limit ${number(limit)}`, right, y - 8, 'right', 'bad');
    }
    this.fault = this.worst && toScreen(...this.worst);
    this.paintReading(pen, series, toScreen);
  }

  paintSeries(pen, points, colourName, toScreen) {
    const path = new Path2D();
    const hasDots = points.filter(([x]) => x >= this.span[0] && x <= this.span[1]).length <= 60;
    points.forEach(([x, y], index) => {
      if (y === null) return;
      path[index && points[index - 1][1] !== null ? 'lineTo' : 'moveTo'](...toScreen(x, y));
      if (hasDots) fill(pen, circle(toScreen(x, y), 2.5), colourName);
    });
    stroke(pen, path, colourName, 1.5);
    for (const [x, y] of points) {
      if (y !== null && this.excess(y) > 0) fill(pen, circle(toScreen(x, y), 3), 'bad');
    }
  }

  /** The worst of those under the pointer, as many share a pixel; else the nearest. */
  pointAt(points, pixel) {
    const wanted = this.along(pixel);
    const distance = ([x]) => Math.abs(x - wanted) / this.perPixel;
    const near = points.filter(([, y]) => y !== null).sort((a, b) => distance(a) - distance(b));
    const within = (reach) => near.filter((point) => distance(point) <= reach);
    const under = within(REACH);
    if (under.length === 0) return near[0];
    const worst = highest(under, ([, y]) => this.excess(y));
    if (this.limits.length === 1 || this.excess(worst[1]) > 0) return worst;
    // Between two limits, or with none, a spike may point either way.
    const around = within(3 * REACH).map(([, y]) => y).sort((a, b) => a - b);
    return highest(under, ([, y]) => Math.abs(y - around[around.length >> 1]));
  }

  /** What is under the pointer, or else the worst of all. */
  paintReading(pen, series, toScreen) {
    const read = ([x, y], name, colourName) => {
      const fails = this.excess(y) > 0;
      if (this.pointer || fails) stroke(pen, circle(toScreen(x, y), 6), fails ? 'bad' : colourName, 1.5);
      const text = `${name}${number(y)} ${this.data.unit} at ${this.data.x_label} ${number(x, 8)}`;
      return make('span', { className: fails ? 'failed' : '' }, fails ? `${text}, beyond the limit` : text);
    };
    const pointed = ({ name, points, colourName }) => {
      const point = this.pointAt(points, this.pointer[0]);
      return point ? read(point, series.length > 1 ? `${name}: ` : '', colourName) : [];
    };
    const worst = () => (this.worst ? [read(this.worst, 'Worst: ')] : []);
    this.reading.replaceChildren(...(this.pointer ? series.flatMap(pointed) : worst()));
  }
}
