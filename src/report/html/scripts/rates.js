// A layer coloured by feed or by flow: both jobs side by side, in one view and on one scale.

/** A smaller relative change than `least` is rounding. So is one of less than `slack` over the stroke's length. */
const RATES = {
  feed: { name: 'feed', unit: 'mm/min', least: 0.001, slack: 0 },
  flow: { name: 'flow', unit: 'E per mm', least: 0.01, slack: 1e-4 },
};
/** The rounding of its ends makes the flow of a shorter stroke wild, so it does not stretch the scale. In mm. */
const SHORT_STROKE = 0.3;

/** The straight parts of one side of a layer, each with its `value`. */
function strokesOf(layer, rate, side) {
  return ['deposit', 'travel'].flatMap((set) => {
    let count = 0;
    return layer[set][side].flatMap((line) => Array.from({ length: line.length / 2 - 1 }, (_, index) => {
      const ends = line.subarray(2 * index, 2 * index + 4);
      const length = Math.hypot(ends[2] - ends[0], ends[3] - ends[1]);
      return { ends, length, isTravel: set === 'travel', value: layer[rate.name][set][side][count++] ?? 0 };
    }));
  });
}

/** Gives the strokes of both sides, and the `changes` among those that both have, the largest first. */
function compareRates(layer, rate) {
  const sides = [0, 1].map((side) => strokesOf(layer, rate, side));
  const key = ({ ends: [ax, ay, bx, by], isTravel }) => `${isTravel} ${[`${ax} ${ay}`, `${bx} ${by}`].sort()}`;
  // A path may be gone over more than once. Then the first pass is held against the first.
  const earlier = new Map();
  for (const stroke of sides[0].toReversed()) {
    if (!earlier.get(key(stroke))?.push(stroke)) earlier.set(key(stroke), [stroke]);
  }
  const changes = [];
  for (const after of sides[1]) {
    const before = earlier.get(key(after))?.pop();
    const [low, high] = [Math.min(before?.value, after.value), Math.max(before?.value, after.value)];
    if (high - low > rate.least * high + rate.slack / after.length) {
      before.isChanged = after.isChanged = true;
      // Halving counts as much as doubling. A stroke with no value has no ratio.
      changes.push({ before, after, size: low ? high / low - 1 : 0 });
    }
  }
  return { sides, changes: changes.sort((a, b) => b.size - a.size) };
}

function distanceToStroke([x, y], { ends: [ax, ay, bx, by], length }) {
  const along = clamp(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / length ** 2, 0, 1);
  return Math.hypot(x - ax - along * (bx - ax), y - ay - along * (by - ay));
}

class RatesView {
  /** By the rate and the layer's place. Comparing every layer's strokes again would be slow. */
  largestChanges = new Map();

  constructor(names, home) {
    this.names = names;
    const sides = names[0] ? [0, 1] : [1];
    this.plans = sides.map((side) => new Plan(`${names[side]} from above`, home, (pen, plan) => this.paint(pen, plan, side)));
    for (const plan of this.plans) plan.linked = this.plans;
    this.ramp = make('span', { className: 'ramp' });
    this.reading = make('p', { className: 'reading' });
    const note = names[0] && make('span', { className: 'aside' }, 'Thick where the same stroke has another value. Lifts and retractions do not show from above.');
    this.element = make('div', { className: 'rates' },
      make('div', { className: 'tools' }, this.ramp, note),
      make('div', { className: 'panes' }, ...this.plans.map((plan) => plan.element)),
      this.reading);
  }

  /** For each layer the largest change, or `undefined`. */
  changesBy(rate, layers) {
    if (!this.largestChanges.has(rate)) {
      this.largestChanges.set(rate, layers.map((layer) => compareRates(layer, rate).changes[0]));
    }
    return this.largestChanges.get(rate);
  }

  show(layer, rate, withTravel) {
    const { sides, changes } = compareRates(layer, rate);
    const isShown = ({ isTravel }) => withTravel || !isTravel;
    Object.assign(this, { layer, rate, change: changes[0], sides: sides.map((strokes) => strokes.filter(isShown)) });
    const valued = this.sides.flat().filter(({ value }) => value);
    const telling = valued.filter(({ length, isChanged }) => rate === RATES.feed || isChanged || length >= SHORT_STROKE);
    const bounds = new Bounds();
    (telling.length ? telling : valued).forEach(({ value }) => bounds.add(value, 0));
    [this.low, this.high] = [bounds.low[0], bounds.high[0]];
    const stops = this.low < this.high ? [0, 0.25, 0.5, 0.75, 1] : [0.5, 0.5];
    const bar = make('i');
    bar.style.background = `linear-gradient(to right, ${stops.map((share) => cssColour(share * RAMP_STEPS))})`;
    const scale = [`${number(this.low, 4)} `, bar, ` ${number(this.high, 4)} ${rate.unit}`];
    this.ramp.replaceChildren(...(bounds.isEmpty ? [`No ${rate.name} in this layer`] : scale));
    this.plans.forEach((plan) => plan.draw());
  }

  /** In equal ratios, so that one fast move does not give all the others one colour. */
  colourOf(value) {
    if (!value) return 'both';
    const share = this.low < this.high ? Math.log(value / this.low) / Math.log(this.high / this.low) : 0.5;
    return Math.round(clamp(share, 0, 1) * RAMP_STEPS);
  }

  paint(pen, plan, side) {
    if (!this.layer) return;
    const batches = new Map();
    for (const { ends, value, isTravel, isChanged = false } of this.sides[side]) {
      const key = `${isChanged} ${!isTravel} ${this.colourOf(value)}`;
      if (!batches.has(key)) batches.set(key, { lines: [], value, isTravel, isChanged });
      batches.get(key).lines.push(ends);
    }
    // The keys put beads over travel, and what has changed over both.
    for (const key of [...batches.keys()].sort()) {
      const { lines, value, isTravel, isChanged } = batches.get(key);
      const width = (isChanged ? 3.5 : 1.5) / (isTravel ? 1.5 : 1);
      strokeLines(pen, plan, lines, this.colourOf(value), width, isTravel ? [3, 5] : []);
    }
    const ends = this.change?.after.ends;
    plan.fault = ends && plan.toScreen((ends[0] + ends[2]) / 2, (ends[1] + ends[3]) / 2);
    if (plan.fault) stroke(pen, circle(plan.fault, 12), 'bad', 1.5);
    write(pen, this.names[side], 10, 14, 'left', 'ink');
    if (!this.layer.isDrawn) writeNotDrawn(pen, plan);
    this.reading.textContent = this.pointedAt() ?? this.largestChange();
  }

  amount(stroke) { return stroke?.value ? `${number(stroke.value, 4)} ${this.rate.unit}` : 'none'; }

  largestChange() {
    if (!this.change) return '';
    const { before, after } = this.change;
    const percent = number((100 * (after.value - before.value)) / before.value, 3);
    const ratio = before.value && after.value ? ` (${after.value > before.value ? '+' : ''}${percent}%)` : '';
    return `Largest change of ${after.isTravel ? 'travel ' : ''}${this.rate.name}: ${this.amount(before)} → ${this.amount(after)}${ratio}`;
  }

  /** A stroke that has changed comes before a nearer one that has not. */
  pointedAt() {
    const plan = this.plans.find(({ pointer, camera }) => pointer && camera);
    if (!plan) return undefined;
    const [point, reach] = [plan.toWorld(...plan.pointer), 8 / plan.camera.scale];
    const found = this.sides.map((strokes) => highest(
      strokes.filter((stroke) => distanceToStroke(point, stroke) <= reach),
      (stroke) => (stroke.isChanged ? reach : 0) - distanceToStroke(point, stroke),
    ));
    if (!found.some(Boolean)) return undefined;
    return `Here: ${this.names.flatMap((name, side) => (name ? `${name} ${this.amount(found[side])}` : [])).join(' · ')}`;
  }
}
