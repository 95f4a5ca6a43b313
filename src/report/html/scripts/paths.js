// A layer's paths: unpacked, and stroked on a plan.

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** Undoes packing.rs. `take(read)` is called until it has read every number. */
function unpack(text, take) {
  let place = 0;
  const read = () => {
    let value = 0;
    for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
      digit = LETTERS.indexOf(text[place++]);
      value += (digit % 32) * weight;
    }
    return value % 2 ? (1 - value) / 2 : value / 2;
  };
  const items = [];
  while (place < text.length) items.push(take(read));
  return items;
}

/** Each is x, y, x, y, … in mm. */
function unpackLines(text) {
  const last = [0, 0];
  return unpack(text, (read) => Float64Array.from({ length: 2 * read() }, (_, index) => (last[index % 2] += read()) / 1e4));
}

/** One for each straight part of the lines. Zero where there is none. */
function unpackRates(text) {
  let code = 0;
  const runs = unpack(text, (read) => {
    const length = read();
    code += read();
    return Array(length).fill(Number(`${code % 1e4}e${Math.floor(code / 1e4) - 20}`));
  });
  return runs.flat();
}

/** Pairs are before and after. */
function readLayer([number, z, deviation, worstAt, packed, isMissing, fault]) {
  const texts = packed ?? Array(12).fill('');
  const [lines, rates] = [texts.slice(0, 6).map(unpackLines), texts.slice(6).map(unpackRates)];
  return {
    number, z, deviation, worstAt, isMissing, fault, isDrawn: Boolean(packed),
    deposit: lines.slice(0, 2), travel: lines.slice(2, 4), section: lines[4], bare: lines[5],
    feed: { deposit: rates.slice(0, 2), travel: rates.slice(2, 4) },
    flow: { deposit: rates.slice(4), travel: [[], []] },
  };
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

function paintContours(pen, plan, contours, colourName, alpha, width, dashes) {
  const path = new Path2D();
  for (const contour of contours) {
    for (let index = 0; index < contour.length; index += 2) {
      path[index ? 'lineTo' : 'moveTo'](...plan.toScreen(contour[index], contour[index + 1]));
    }
    path.closePath();
  }
  fill(pen, path, colourName, alpha);
  stroke(pen, path, colourName, width, dashes);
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
  const deposited = around(layers.flatMap((layer) => [...layer.deposit, layer.section, layer.bare]));
  return deposited.isEmpty ? around(layers.flatMap((layer) => layer.travel)) : deposited;
}

function writeNotDrawn(pen, plan) {
  write(pen, 'This layer is not drawn, to keep the page small.', plan.width / 2, plan.height / 2, 'center', 'ink');
}
