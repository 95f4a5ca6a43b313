// A bar for each layer, over the slider that chooses one.

class Strip extends Surface {
  /**
   * `describe()` gives `{ title, unit, limit, place, bars }`. A bar has a `value`, null where there is none,
   * and whether it `fails`, `isDrawn` and `isMissing`.
   */
  constructor(describe, choose) {
    super('A bar for each layer', (pen) => this.paintBars(pen, describe()));
    this.element = make('div', { className: 'strip' }, this.canvas);
    this.canvas.onpointerdown = this.canvas.onpointermove = (event) => {
      if (event.buttons) choose(this.placeAt(event.offsetX, describe().bars));
    };
  }

  /** Where the slider's thumb is for a layer: its travel stops half a thumb short of each end. */
  x(place, bars) { return 8 + (place * (this.width - 16)) / Math.max(bars.length - 1, 1); }

  /** The worst of those under the pointer, as many layers may share a pixel. */
  placeAt(x, bars) {
    const step = this.x(1, bars) - this.x(0, bars);
    const [first, last] = [x - 2, x + 2].map((edge) => clamp(Math.round((edge - 8) / step), 0, bars.length - 1));
    const places = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    return highest(places, (place) => (bars[place].isMissing ? Infinity : bars[place].value));
  }

  paintBars(pen, { title, unit, limit, place: chosen, bars }) {
    const { width, height } = this;
    const worst = Math.max(...bars.map(({ value }) => value ?? 0));
    const tall = (value) => (value / (Math.max(worst, limit) || 1)) * (height - 22);
    const barWidth = clamp(this.x(1, bars) - this.x(0, bars) - 1, 1.5, 14);
    pen.fillStyle = colour('rule');
    pen.fillRect(0, height - 1, width, 1);
    pen.fillRect(this.x(chosen, bars) - barWidth / 2 - 1, 16, barWidth + 2, height);
    for (const failing of [false, true]) {
      pen.fillStyle = colour(failing ? 'bad' : 'both');
      bars.forEach(({ value, fails, isDrawn, isMissing }, place) => {
        if (fails !== failing || (value === null && !fails)) return;
        const bar = isMissing ? height - 22 : Math.max(tall(value), fails ? 4 : 2);
        pen.globalAlpha = place === chosen ? 1 : [0.3, 0.6][Number(isDrawn)];
        pen.fillRect(this.x(place, bars) - barWidth / 2, height - bar, barWidth, bar);
      });
    }
    pen.globalAlpha = 1;
    const missing = bars.filter(({ isMissing }) => isMissing).length;
    const heading = `${title}, up to ${number(worst, 4)}${unit}${missing ? `; ${missing} missing` : ''}`;
    this.canvas.ariaLabel = heading;
    write(pen, heading, 0, 7);
    if (limit === null) return;
    const y = height - 1 - tall(limit);
    stroke(pen, segment([0, y], [width, y]), 'faint', 1, [4, 4]);
    write(pen, `- - limit ${number(limit)}${unit}`, width, 7, 'right');
  }
}
