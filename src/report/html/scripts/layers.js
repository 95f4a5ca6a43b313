// Toolpaths from above, a layer at a time: by job, beside a close-up of the worst place, or by feed or flow.

class LayersFigure {
  constructor(figure, data) {
    this.limit = data.limit;
    this.layers = data.layers.map(readLayer);
    this.start = data.start;
    this.names = [data.names[0], data.names[1] || 'toolpath'];
    this.isMeasured = this.layers.some((layer) => layer.deviation !== null || layer.isMissing);
    figure.append(caption(data.title));
    if (this.layers.length === 0) return;

    this.whole = boundsOfLayers(this.layers.filter((layer) => layer.number > 0 || layer.isMissing));
    this.plan = new Plan('The layer from above', () => this.home(), (pen, plan) => this.paintPlan(pen, plan));
    this.closeUp = new Plan('Its worst place', () => this.worstPlace(), (pen, plan) => this.paintCloseUp(pen, plan));
    this.closeUp.element.hidden = !this.layers.some((layer) => layer.worstAt);
    this.panes = make('div', { className: 'panes' }, this.plan.element, this.closeUp.element);
    this.rates = new RatesView(this.names, () => this.home());
    this.strip = new Strip(() => this.bars(), (place) => this.show(place));
    const oninput = () => this.show(this.slider.valueAsNumber);
    this.slider = make('input', { type: 'range', max: this.layers.length - 1, ariaLabel: 'Layer', oninput });
    this.reading = make('p', { className: 'reading' });
    const parts = [this.makeLegend(), this.panes, this.rates.element, this.reading, this.strip.element, this.slider];
    figure.append(...parts, leftOut(data.left_out) || '');
    figure.onkeydown = (event) => obey(event, {
      '[': () => this.show(this.place - 1), ']': () => this.show(this.place + 1), w: () => this.showWorst(),
      c: () => this.colourByNext(),
    });
    this.place = this.start;
    this.colourBy(this.colourings.some(({ value }) => value === data.colouring) ? data.colouring : 'job');
    this.showWorst();
  }

  makeLegend() {
    const { names } = this;
    this.shown = {
      sides: [toggle(names[0], 'before'), toggle(names[1], 'after')],
      section: toggle('mesh section', 'section'),
      travel: toggle('travel (dashed)', 'both'),
    };
    const { sides, section, travel } = this.shown;
    this.entriesByJob = [
      names[0] && sides[0], sides[1], names[0] && make('label', {}, swatch('both'), 'both'),
      this.layers.some((layer) => layer.section.length) && section,
      this.layers.some((layer) => layer.bare.length) && make('label', {}, swatch('bad'), 'missing wall'),
    ].filter(Boolean);
    const has = (rate) => this.layers.some((layer) => Object.values(layer[rate]).flat().some((values) => values.some(Boolean)));
    this.colourings = ['job', ...Object.keys(RATES).filter(has)].map((value) => {
      const text = value === 'job' ? 'path' : value;
      return Object.assign(button(text, `Colour by ${text} (c)`, () => this.colourBy(value)), { value });
    });
    const choice = this.colourings.length > 1 && make('span', { className: 'choice', role: 'group', ariaLabel: 'Colour by' }, ...this.colourings);
    const worst = this.isMeasured && button('worst layer', 'Back to the worst layer (w)', () => this.showWorst());
    const zoom = zoomButtons(() => [this.mainPlan]);
    return legend([choice, ...this.entriesByJob, travel], [worst, ...zoom], () => this.show(this.place));
  }

  get layer() { return this.layers[this.place]; }
  get mainPlan() { return this.rate ? this.rates.plans.at(-1) : this.plan; }
  /** For each layer, the largest change of the rate that is shown. */
  get changes() { return this.rate && this.names[0] ? this.rates.changesBy(this.rate, this.layers) : []; }

  colourBy(name) {
    this.rate = RATES[name];
    for (const element of this.colourings) element.setAttribute('aria-pressed', element.value === name);
    for (const element of [this.panes, ...this.entriesByJob]) element.hidden = Boolean(this.rate);
    this.rates.element.hidden = !this.rate;
    this.strip.element.hidden = !this.isMeasured && !this.changes.some(Boolean);
    // Fast travel would take up most of a scale of feeds.
    const wantsTravel = this.rate ? this.changes[this.worstLayer()]?.after.isTravel : this.names[0];
    const start = this.layers[this.start];
    const depositsNothing = !start.isMissing && start.deposit.every((lines) => lines.length === 0);
    this.shown.travel.control.checked = Boolean(wantsTravel) || depositsNothing;
    this.show(this.place);
  }

  colourByNext() {
    const now = this.colourings.findIndex(({ value }) => RATES[value] === this.rate);
    this.colourBy(this.colourings[(now + 1) % this.colourings.length].value);
    this.mainPlan.canvas.focus({ preventScroll: true });
  }

  nameOf(place) {
    const { number: layerNumber, isMissing } = this.layers[place];
    if (layerNumber) return `Layer ${layerNumber}`;
    if (isMissing) return 'Missing layer';
    if (this.layers.every((layer) => !layer.number)) return 'Outside the layers';
    return this.layers.slice(0, place).some((layer) => layer.number) ? 'After the last layer' : 'Before the first layer';
  }

  show(place) {
    this.place = clamp(place, 0, this.layers.length - 1);
    this.slider.value = this.place;
    const { z, deviation, worstAt, fault, isMissing } = this.layer;
    const facts = [` · Z ${number(z, 7)} mm`];
    if (this.isMeasured && !isMissing) facts.push(deviation === null ? 'not measured' : `deviation ${number(deviation, 4)} mm`);
    if (deviation && worstAt) facts.push(`at X ${number(worstAt[0], 6)}, Y ${number(worstAt[1], 6)}`);
    const words = fault ? [' · ', make('span', { className: 'failed' }, ...prose(fault))] : [];
    this.reading.replaceChildren(make('b', {}, this.nameOf(this.place)), facts.join(' · '), ...words);
    this.slider.ariaValueText = this.reading.textContent;
    this.closeUp.moved = null;
    if (this.rate) this.rates.show(this.layer, this.rate, this.shown.travel.control.checked);
    [this.plan, this.closeUp, this.strip].forEach((surface) => surface.draw());
  }

  worstLayer() {
    const { changes } = this;
    return highest([this.start, ...changes.keys()], (place) => changes[place]?.size ?? -1);
  }

  showWorst() {
    for (const plan of this.mainPlan.linked) plan.moved = null;
    this.show(this.worstLayer());
  }

  /** One view for all layers, so that the part stays still under the slider. */
  home() {
    const { number: layerNumber, isMissing, worstAt } = this.layer;
    if (!(layerNumber || isMissing) || this.whole.isEmpty) return boundsOfLayers([this.layer]);
    const bounds = Object.assign(new Bounds(), this.whole);
    return worstAt ? bounds.add(...worstAt) : bounds;
  }

  worstPlace() {
    const { deviation, worstAt } = this.layer;
    const widest = Math.max(...this.home().size) / 6;
    const reach = Math.max(Math.min(6 * deviation, Math.max(widest, 1.3 * deviation)), 0.005);
    return worstAt ? new Bounds().add(...worstAt, deviation ? reach : widest) : this.home();
  }

  paintLayer(pen, plan, width) {
    const { sides, section, travel } = this.shown;
    const { layer } = this;
    const chosen = (pair) => pair.map((lines, side) => (sides[side].control.checked ? lines : []));
    if (section.control.checked) paintContours(pen, plan, layer.section, 'section', 0.12, 1);
    paintContours(pen, plan, layer.bare, 'bad', layer.isMissing ? 0.1 : 0, 2.5, [7, 6]);
    pen.globalAlpha = 0.7;
    if (travel.control.checked) overlay(pen, plan, chosen(layer.travel), 1, [3, 4]);
    pen.globalAlpha = 1;
    overlay(pen, plan, chosen(layer.deposit), width);
    if (!layer.isDrawn) writeNotDrawn(pen, plan);
    plan.fault = layer.worstAt && plan.toScreen(...layer.worstAt);
  }

  fails({ deviation, fault }) { return fault !== null || (this.limit !== null && deviation > this.limit); }

  get tone() { return this.fails(this.layer) ? 'bad' : 'both'; }

  paintPlan(pen, plan) {
    this.paintLayer(pen, plan, 1.5);
    const { deviation, fault, isMissing } = this.layer;
    if (deviation && plan.fault) stroke(pen, circle(plan.fault, 12), this.tone, 1.5);
    if (isMissing && fault) write(pen, `${this.nameOf(this.place)}: ${fault.replaceAll('`', '')}`, 10, 14, 'left', 'bad');
  }

  paintCloseUp(pen, plan) {
    this.paintLayer(pen, plan, 2);
    write(pen, plan.fault ? 'Close-up of the worst place' : 'This layer has no worst place', 10, 14);
    if (!plan.fault) return;
    const [x, y] = plan.fault;
    fill(pen, circle([x, y], 3.5), this.tone);
    write(pen, `${number(this.layer.deviation ?? 0, 4)} mm`, x + 9, y - 10, 'left', this.tone === 'bad' ? 'bad' : 'ink');
  }

  bars() {
    const { changes, place } = this;
    const bar = (layer, value, fails) => ({ value, fails, isDrawn: layer.isDrawn, isMissing: layer.isMissing });
    if (!changes.some(Boolean)) {
      const bars = this.layers.map((layer) => bar(layer, layer.deviation, this.fails(layer)));
      return { title: 'Deviation by layer', unit: ' mm', limit: this.limit, place, bars };
    }
    const bars = this.layers.map((layer, index) => (
      bar(layer, layer.isDrawn ? 100 * (changes[index]?.size ?? 0) : null, layer.isMissing || Boolean(changes[index]))
    ));
    const which = this.layers.every(({ isDrawn }) => isDrawn) ? 'by layer' : 'in the layers drawn';
    return { title: `Change of ${this.rate.name} ${which}`, unit: '% of the lower', limit: null, place, bars };
  }
}
