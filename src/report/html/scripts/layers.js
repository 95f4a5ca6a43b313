// Toolpaths from above, a layer at a time, beside a close-up of the layer's worst place.

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** Undoes `packed` of figures.rs. Each line is x, y, x, y, … in mm. */
function unpack(text) {
  let place = 0;
  const read = () => {
    let value = 0;
    for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
      digit = LETTERS.indexOf(text[place++]);
      value += (digit % 32) * weight;
    }
    return value % 2 ? (1 - value) / 2 : value / 2;
  };
  const lines = [];
  const last = [0, 0];
  while (place < text.length) {
    lines.push(Float64Array.from({ length: 2 * read() }, (_, index) => (last[index % 2] += read()) / 1e4));
  }
  return lines;
}

function readLayer([number, z, deviation, worstAt, packed]) {
  const [before, after, travelBefore, travelAfter, section] = packed?.map(unpack) ?? [[], [], [], [], []];
  const sets = { deposit: [before, after], travel: [travelBefore, travelAfter], section };
  return { number, z, deviation, worstAt, isDrawn: Boolean(packed), ...sets };
}

/** Strokes only what is in view, in short batches: a canvas is slow on one long path. */
function strokeLines(pen, plan, lines, colourName, width, dashes) {
  const [[x0, y0], { scale }, { width: right, height: bottom }] = [plan.toScreen(0, 0), plan.camera, plan];
  let [path, count] = [new Path2D(), 0];
  for (const line of lines) {
    let isJoined = false;
    for (let index = 2; index < line.length; index += 2) {
      const [ax, ay] = [x0 + line[index - 2] * scale, y0 - line[index - 1] * scale];
      const [bx, by] = [x0 + line[index] * scale, y0 - line[index + 1] * scale];
      const isOut = Math.max(ax, bx) < -4 || Math.min(ax, bx) > right + 4
        || Math.max(ay, by) < -4 || Math.min(ay, by) > bottom + 4;
      if (!isOut && !isJoined) path.moveTo(ax, ay);
      if (!isOut) path.lineTo(bx, by);
      isJoined = !isOut;
      if (isJoined && ++count % 500 === 0) {
        stroke(pen, path, colourName, width, dashes);
        [path, isJoined] = [new Path2D(), false];
      }
    }
  }
  stroke(pen, path, colourName, width, dashes);
}

/** Each side in its colour, and grey where they lie on each other, so that only a change has colour. */
function overlay(pen, plan, [before, after], width, dashes) {
  const sheet = plan.prepared(plan.sheet ??= make('canvas'), devicePixelRatio);
  const passes = [[before, 'before', 'source-over'], [after, 'both', 'source-atop'], [after, 'after', 'destination-over']];
  for (const [lines, colourName, operation] of passes) {
    sheet.globalCompositeOperation = operation;
    strokeLines(sheet, plan, lines, colourName, width, dashes);
  }
  pen.drawImage(plan.sheet, 0, 0, plan.width, plan.height);
  plan.sheet.width = 0;
}

function paintSection(pen, plan, contours) {
  const path = new Path2D();
  for (const contour of contours) {
    for (let index = 0; index < contour.length; index += 2) {
      path[index ? 'lineTo' : 'moveTo'](...plan.toScreen(contour[index], contour[index + 1]));
    }
    path.closePath();
  }
  fill(pen, path, 'section', 0.12);
  stroke(pen, path, 'section', 1);
}

/** Around what is deposited, as travel may go to a far corner of the machine. */
function boundsOfLayers(layers) {
  const around = (sets) => {
    const bounds = new Bounds();
    for (const line of sets.flat()) {
      for (let index = 0; index < line.length; index += 2) bounds.add(line[index], line[index + 1]);
    }
    return bounds;
  };
  const deposited = around(layers.flatMap((layer) => [...layer.deposit, layer.section]));
  return deposited.isEmpty ? around(layers.flatMap((layer) => layer.travel)) : deposited;
}

class LayersFigure {
  constructor(figure, data) {
    this.limit = data.limit;
    this.layers = data.layers.map(readLayer);
    this.start = data.start;
    this.isMeasured = this.layers.some((layer) => layer.deviation !== null);
    figure.append(caption(data.title));
    if (this.layers.length === 0) return;

    this.whole = boundsOfLayers(this.layers.filter((layer) => layer.number > 0));
    this.plan = new Plan('The layer from above', () => this.home(), (pen, plan) => this.paintPlan(pen, plan));
    this.closeUp = new Plan('Its worst place', () => this.worstPlace(), (pen, plan) => this.paintCloseUp(pen, plan));
    this.closeUp.element.hidden = !this.layers.some((layer) => layer.worstAt);
    this.strip = new Surface('Deviation by layer', (pen) => this.paintStrip(pen));
    this.strip.canvas.onpointerdown = this.strip.canvas.onpointermove = (event) => {
      if (event.buttons) this.show(this.layerAt(event.offsetX));
    };
    const oninput = () => this.show(this.slider.valueAsNumber);
    this.slider = make('input', { type: 'range', max: this.layers.length - 1, ariaLabel: 'Layer', oninput });
    this.reading = make('p', { className: 'reading' });
    figure.append(...[
      this.makeLegend(data.names),
      make('div', { className: 'panes' }, this.plan.element, this.closeUp.element),
      this.reading,
      this.isMeasured && make('div', { className: 'strip' }, this.strip.canvas),
      this.slider,
      leftOut(data.left_out),
    ].filter(Boolean));
    figure.onkeydown = (event) => obey(event, {
      '[': () => this.show(this.place - 1), ']': () => this.show(this.place + 1), w: () => this.showWorst(),
    });
    this.show(this.start);
  }

  makeLegend(names) {
    const first = this.layers[this.start];
    const depositsNothing = first.deposit.every((lines) => lines.length === 0);
    this.shown = {
      sides: [toggle(names[0], 'before'), toggle(names[1] || 'toolpath', 'after')],
      section: toggle('mesh section', 'section'),
      travel: toggle('travel (dashed)', 'both', depositsNothing || Boolean(names[0])),
    };
    const { sides, section, travel } = this.shown;
    const entries = [
      names[0] && sides[0], sides[1], names[0] && make('label', {}, swatch('both'), 'both'),
      this.layers.some((layer) => layer.section.length) && section, travel,
    ];
    const worst = this.isMeasured && button('worst layer', 'Back to the worst layer (w)', () => this.showWorst());
    return legend(entries, [worst, ...zoomButtons(this.plan)], () => this.show(this.place));
  }

  get layer() { return this.layers[this.place]; }

  show(place) {
    this.place = clamp(place, 0, this.layers.length - 1);
    this.slider.value = this.place;
    const { number: layerNumber, z, deviation, worstAt } = this.layer;
    const name = layerNumber ? `Layer ${layerNumber}` : 'Before the first layer';
    const facts = [` · Z ${number(z, 7)} mm`];
    if (deviation !== null) facts.push(`deviation ${number(deviation, 4)} mm`);
    else if (this.isMeasured) facts.push('not measured');
    if (deviation && worstAt) facts.push(`at X ${number(worstAt[0], 6)}, Y ${number(worstAt[1], 6)}`);
    this.reading.replaceChildren(make('b', {}, name), facts.join(' · '));
    this.slider.ariaValueText = this.reading.textContent;
    this.closeUp.moved = null;
    [this.plan, this.closeUp, this.strip].forEach((surface) => surface.draw());
  }

  showWorst() {
    this.plan.moved = null;
    this.show(this.start);
  }

  /** One view for all layers, so that the part stays still under the slider. */
  home() {
    if (!this.layer.number || this.whole.isEmpty) return boundsOfLayers([this.layer]);
    const bounds = Object.assign(new Bounds(), this.whole);
    return this.layer.worstAt ? bounds.add(...this.layer.worstAt) : bounds;
  }

  worstPlace() {
    const { deviation, worstAt } = this.layer;
    const widest = Math.max(...this.home().size) / 6;
    const reach = Math.max(Math.min(6 * deviation, Math.max(widest, 1.3 * deviation)), 0.005);
    return worstAt ? new Bounds().add(...worstAt, reach) : this.home();
  }

  paintLayer(pen, plan, width) {
    const { sides, section, travel } = this.shown;
    const chosen = (pair) => pair.map((lines, side) => (sides[side].control.checked ? lines : []));
    if (section.control.checked) paintSection(pen, plan, this.layer.section);
    pen.globalAlpha = 0.7;
    if (travel.control.checked) overlay(pen, plan, chosen(this.layer.travel), 1, [3, 4]);
    pen.globalAlpha = 1;
    overlay(pen, plan, chosen(this.layer.deposit), width);
    if (!this.layer.isDrawn) write(pen, 'This layer is not drawn, to keep the page small.', plan.width / 2, plan.height / 2, 'center', 'ink');
  }

  get tone() { return this.toneOf(this.layer); }

  toneOf({ deviation }) { return this.limit !== null && deviation > this.limit ? 'bad' : 'both'; }

  paintPlan(pen, plan) {
    this.paintLayer(pen, plan, 1.5);
    const { deviation, worstAt } = this.layer;
    if (deviation && worstAt) stroke(pen, circle(plan.toScreen(...worstAt), 12), this.tone, 1.5);
  }

  paintCloseUp(pen, plan) {
    const { deviation, worstAt } = this.layer;
    this.paintLayer(pen, plan, 2);
    write(pen, worstAt ? 'Close-up of the worst place' : 'This layer has no worst place', 10, 14);
    if (!worstAt) return;
    const [x, y] = plan.toScreen(...worstAt);
    fill(pen, circle([x, y], 3.5), this.tone);
    write(pen, `${number(deviation ?? 0, 4)} mm`, x + 9, y - 10, 'left', this.tone === 'bad' ? 'bad' : 'ink');
  }

  /** Where the slider's thumb is for a layer: its travel stops half a thumb short of each end. */
  stripX(place) { return 8 + (place * (this.strip.width - 16)) / Math.max(this.layers.length - 1, 1); }

  /** The worst of those under the pointer, as many layers may share a pixel. */
  layerAt(x) {
    const step = this.stripX(1) - this.stripX(0);
    const [first, last] = [x - 2, x + 2].map((edge) => clamp(Math.round((edge - 8) / step), 0, this.layers.length - 1));
    let best = first;
    for (let place = first; place <= last; place++) {
      if (this.layers[place].deviation > this.layers[best].deviation) best = place;
    }
    return best;
  }

  paintStrip(pen) {
    const { width, height } = this.strip;
    const worst = Math.max(...this.layers.map((layer) => layer.deviation ?? 0));
    const tall = (mm) => (mm / (Math.max(worst, this.limit) || 1)) * (height - 22);
    const barWidth = clamp(this.stripX(1) - this.stripX(0) - 1, 1.5, 14);
    pen.fillStyle = colour('rule');
    pen.fillRect(0, height - 1, width, 1);
    pen.fillRect(this.stripX(this.place) - barWidth / 2 - 1, 16, barWidth + 2, height);
    for (const tone of ['both', 'bad']) {
      pen.fillStyle = colour(tone);
      this.layers.forEach((layer, place) => {
        if (layer.deviation === null || this.toneOf(layer) !== tone) return;
        const bar = Math.max(tall(layer.deviation), tone === 'bad' ? 4 : 2);
        pen.globalAlpha = place === this.place ? 1 : [0.3, 0.6][Number(layer.isDrawn)];
        pen.fillRect(this.stripX(place) - barWidth / 2, height - bar, barWidth, bar);
      });
    }
    pen.globalAlpha = 1;
    write(pen, `Deviation by layer, up to ${number(worst, 4)} mm`, 0, 7);
    if (this.limit === null) return;
    const y = height - 1 - tall(this.limit);
    stroke(pen, segment([0, y], [width, y]), 'faint', 1, [4, 4]);
    write(pen, `- - limit ${number(this.limit)} mm`, width, 7, 'right');
  }
}
