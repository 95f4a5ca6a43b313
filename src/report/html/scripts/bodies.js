// Models of a robot from the top and from the side, with their bodies and what a check measured.

/** A capsule looks the same from every side: two half circles and the lines between them. */
function stadium(from, to, radius) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const path = new Path2D();
  path.arc(...from, radius, angle + Math.PI / 2, angle - Math.PI / 2);
  path.arc(...to, radius, angle - Math.PI / 2, angle + Math.PI / 2);
  path.closePath();
  return path;
}

function contoursOf({ views }, axes) { return views[['XY', 'XZ', 'YZ'].indexOf(axes)]; }

class BodiesFigure {
  constructor(figure, { title, models, measure }) {
    this.measure = measure;
    this.models = models.map((model, index) => (
      { ...model, index, colourName: seriesColour(index), shown: toggle(model.name, seriesColour(index)) }
    ));
    const hasSolids = models.some(({ solids }) => solids.length);
    const hasBodies = hasSolids || models.some(({ capsules }) => capsules.length);
    this.bodies = toggle(hasSolids ? 'bodies' : 'capsules', 'both');
    this.names = toggle('frame names', 'both', !hasBodies && models.every(({ frames }) => frames.length <= 16));
    const [wide, deep] = this.bounds('XY').size;
    this.plans = [this.makePlan('From the top', 'XY'), this.makePlan('From the side', deep > wide ? 'YZ' : 'XZ')];
    const turn = button('turn', 'Look from the other side', () => {
      this.plans[1].axes = this.plans[1].axes === 'XZ' ? 'YZ' : 'XZ';
      this.plans.forEach((plan) => plan.fit());
    });
    const entries = this.models.map((model) => model.shown);
    entries.push(hasBodies && this.bodies, this.names);
    const draw = () => this.plans.forEach((plan) => plan.draw());
    figure.append(
      caption(title, measure?.fails),
      legend(entries, [turn, ...zoomButtons(() => this.plans)], draw),
      make('div', { className: 'panes' }, ...this.plans.map((plan) => plan.element)),
    );
    if (measure) figure.append(make('p', { className: 'reading' }, ...prose(measure.message)));
    draw();
  }

  makePlan(label, axes) {
    // Both views are to one scale.
    const home = () => {
      const sizes = this.plans.map((other) => this.bounds(other.axes).size);
      return { centre: this.bounds(plan.axes).centre, size: [0, 1].map((axis) => Math.max(sizes[0][axis], sizes[1][axis])) };
    };
    const plan = new Plan(label, home, (pen) => {
      this.paint(pen, plan);
      write(pen, label, 10, 14);
    });
    return Object.assign(plan, { axes });
  }

  static flat(point, axes) { return [...axes].map((axis) => point['XYZ'.indexOf(axis)]); }

  bounds(axes) {
    const bounds = new Bounds();
    const add = (point, margin) => bounds.add(...BodiesFigure.flat(point, axes), margin);
    for (const { frames, capsules, solids } of this.models) {
      solids.forEach((solid) => contoursOf(solid, axes).flat().forEach((point) => bounds.add(...point)));
      frames.forEach(({ origin }) => add(origin));
      capsules.forEach(({ from, to, radius }) => [from, to].forEach((end) => add(end, radius)));
    }
    return bounds;
  }

  paint(pen, plan) {
    const at = (point) => plan.toScreen(...BodiesFigure.flat(point, plan.axes));
    const models = this.models.filter(({ shown }) => shown.control.checked);
    const tone = this.measure?.fails ? 'bad' : 'ink';
    const labels = [];
    const round = ({ name, from, to, radius }) => (
      [name, stadium(at(from), at(to), Math.max(radius * plan.camera.scale, 1.5)), at(from.map((mm, axis) => (mm + to[axis]) / 2))]
    );
    const outlined = (solid) => {
      const [path, bounds] = [new Path2D(), new Bounds()];
      for (const contour of contoursOf(solid, plan.axes)) {
        contour.forEach((point, index) => path[index ? 'lineTo' : 'moveTo'](...plan.toScreen(...point)));
        contour.forEach((point) => bounds.add(...point));
        path.closePath();
      }
      return [solid.name, path, plan.toScreen(...bounds.centre)];
    };
    for (const { capsules, solids, colourName, index } of this.bodies.control.checked ? models : []) {
      for (const [name, path, middle] of [...solids.map(outlined), ...capsules.map(round)]) {
        const isMeasured = this.measure?.capsules.some(([model, own]) => model === index && own === name);
        fill(pen, path, isMeasured && tone === 'bad' ? tone : colourName, isMeasured ? 0.22 : 0.1);
        pen.globalAlpha = isMeasured ? 1 : 0.5;
        stroke(pen, path, isMeasured ? tone : colourName, isMeasured ? 1.5 : 1);
        pen.globalAlpha = 1;
        if (isMeasured) labels.push([name, middle, tone]);
      }
    }
    // Each model is thinner than the one under it, so that both show where they agree.
    models.forEach(({ frames, colourName }, place) => {
      const width = 1.5 + 2.5 * Math.min(models.length - 1 - place, 2);
      for (const { name, origin, parent } of frames) {
        if (frames[parent]) stroke(pen, segment(at(frames[parent].origin), at(origin)), colourName, width);
        fill(pen, circle(at(origin), width / 2 + 2), colourName);
        if (this.names.control.checked && place === 0) labels.push([name, at(origin), 'faint']);
      }
    });
    if (this.measure) labels.unshift(this.paintMeasure(pen, plan, at, tone));
    writeApart(pen, plan, labels);
  }

  /** Gives its label. */
  paintMeasure(pen, plan, at, tone) {
    const { points, axes, label } = this.measure;
    const ends = points.map(at);
    stroke(pen, segment(...ends), tone, 2, [3, 4]);
    ends.forEach(([x, y], side) => {
      axes?.[side].forEach((axis, index) => {
        const [dx, dy] = BodiesFigure.flat(axis, plan.axes);
        const length = side ? 22 : 34;
        if (Math.hypot(dx, dy) < 0.2) return;
        stroke(pen, segment([x, y], [x + dx * length, y - dy * length]), side ? tone : 'ink', 1);
        write(pen, 'xyz'[index], x + dx * (length + 6), y - dy * (length + 6), 'center', side ? tone : 'ink');
      });
      fill(pen, circle([x, y], 3.5), tone);
    });
    plan.fault = [0, 1].map((axis) => (ends[0][axis] + ends[1][axis]) / 2);
    return [label, plan.fault, tone];
  }
}

/** Each label above or below its point. One that would cover an earlier one waits for a closer zoom. */
function writeApart(pen, plan, labels) {
  const taken = [];
  for (const [text, [x, y], colourName] of labels) {
    const { width } = pen.measureText(text);
    const left = x + 7 + width > plan.width ? x - 7 - width : x + 7;
    const isFree = (top) => taken.every((box) => Math.abs(box.top - top) > 12 || box.left > left + width + 4 || box.right < left - 4);
    const top = [y - 14, y + 15, y - 28, y + 29].find(isFree);
    if (top === undefined) continue;
    taken.push({ left, right: left + width, top });
    write(pen, text, left, top, 'left', colourName);
  }
}
