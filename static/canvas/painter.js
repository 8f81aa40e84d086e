export const BACKDROP = "#0b0e14";
/** An area gets a label only if its longer side has at least this many CSS pixels. */
const LEAST_LABELLED = 24;
const SCRATCH = new OffscreenCanvas(1, 1);
const MONOSPACE = 'ui-monospace, "Cascadia Mono", "DejaVu Sans Mono", Menlo, Consolas, monospace';

/** Draws in cells. Every edge is rounded to a device pixel, so the picture is sharp at any zoom. */
export class Painter {
  /** @type {Rect[]} Where its labels are, in device pixels. */
  #labels = [];
  /** @type {Rect | null} */
  #within = null;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} cell device pixels a cell
   * @param {number} left where cell 0 starts, in device pixels
   * @param {number} top
   * @param {number} ratio device pixels a CSS pixel
   */
  constructor(context, cell, left, top, ratio) {
    this.context = context;
    this.cell = cell;
    this.left = left;
    this.top = top;
    this.ratio = ratio;
    this.font = "";
  }

  /** A cell's size as it looks, in CSS pixels. */
  get zoom() {
    return this.cell / this.ratio;
  }

  /** @param {number} column */
  x(column) {
    return Math.round(this.left + column * this.cell);
  }

  /** @param {number} row */
  y(row) {
    return Math.round(this.top + row * this.cell);
  }

  /**
   * The first and one past the last column and row that are on screen.
   * @param {number} width
   * @param {number} height
   */
  visible(width, height) {
    const { canvas } = this.context;
    return [
      Math.max(0, Math.floor(-this.left / this.cell)),
      Math.max(0, Math.floor(-this.top / this.cell)),
      Math.min(width, Math.ceil((canvas.width - this.left) / this.cell)),
      Math.min(height, Math.ceil((canvas.height - this.top) / this.cell)),
    ];
  }

  /**
   * Clips all further drawing to an area.
   * @param {Rect} area
   */
  keepWithin(area) {
    const [x, y, width, height] = area;
    this.#within = area;
    this.context.beginPath();
    this.context.rect(this.x(x), this.y(y), this.x(x + width) - this.x(x), this.y(y + height) - this.y(y));
    this.context.clip();
  }

  /**
   * The bounds of the cells to paint: those that are `visible`, and in or beside the clipped area.
   * @param {number} width
   * @param {number} height
   */
  due(width, height) {
    const [x0, y0, x1, y1] = this.visible(width, height);
    const [x, y, across, down] = this.#within ?? [0, 0, width, height];
    return [Math.max(x0, x - 1), Math.max(y0, y - 1), Math.min(x1, x + across + 1), Math.min(y1, y + down + 1)];
  }

  /**
   * @param {Point | Rect} area
   * @param {string} color
   */
  fill([x, y, width = 1, height = 1], color, alpha = 1) {
    const { context } = this;
    context.fillStyle = color;
    context.globalAlpha = alpha;
    context.fillRect(this.x(x), this.y(y), this.x(x + width) - this.x(x), this.y(y + height) - this.y(y));
    context.globalAlpha = 1;
  }

  /**
   * Fills each cell with its glyph's colour. Scaling up a pixel for each cell is far faster than filling one by one.
   * @param {ArrayLike<string>[]} rows
   * @param {(glyph: string) => string} colorOf as #rrggbb
   */
  cells(rows, colorOf) {
    const [x0, y0, x1, y1] = this.visible(rows[0].length, rows.length);
    const [width, height] = [x1 - x0, y1 - y0];
    if (width <= 0 || height <= 0) return;
    const image = new ImageData(width, height);
    const pixels = new DataView(image.data.buffer);
    for (let y = y0, at = 0, last = "", pixel = 0; y < y1; y++) {
      for (let x = x0; x < x1; x++, at += 4) {
        const glyph = rows[y][x];
        if (glyph !== last) pixel = Number.parseInt(colorOf(glyph).slice(1), 16) * 256 + 255;
        last = glyph;
        pixels.setUint32(at, pixel);
      }
    }
    Object.assign(SCRATCH, { width, height }).getContext("2d")?.putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = false;
    this.context.drawImage(SCRATCH, this.x(x0), this.y(y0), this.x(x1) - this.x(x0), this.y(y1) - this.y(y0));
  }

  /**
   * @param {Point | Rect} area
   * @param {import("./art.js").Sprite} sprite
   */
  sprite([x, y, width = 1, height = 1], { image, corner, size }) {
    const [left, top] = [this.x(x), this.y(y)];
    this.context.imageSmoothingEnabled = this.cell * Math.min(width, height) < size;
    this.context.drawImage(image, ...corner, size, size, left, top, this.x(x + width) - left, this.y(y + height) - top);
  }

  /**
   * Draws a line just inside an area's edge.
   * @param {Point | Rect} area
   * @param {string} color
   */
  outline([x, y, width = 1, height = 1], color, { weight = 1, dashed = false } = {}) {
    const line = this.#pen(color, weight, dashed);
    const [left, top] = [this.x(x), this.y(y)];
    this.context.strokeRect(
      left + line / 2,
      top + line / 2,
      this.x(x + width) - left - line,
      this.y(y + height) - top - line,
    );
  }

  /**
   * Draws a line through the middles of cells.
   * @param {Point[]} cells
   * @param {string} color
   */
  path(cells, color, { weight = 1.5, dashed = false } = {}) {
    this.#pen(color, weight, dashed);
    this.context.beginPath();
    for (const [x, y] of cells) this.context.lineTo(this.x(x + 0.5), this.y(y + 0.5));
    this.context.stroke();
  }

  /**
   * @param {Point} at
   * @param {number} radius in cells
   * @param {string} color
   */
  circle([x, y], radius, color, { alpha = 0, weight = 1, dashed = false } = {}) {
    const { context } = this;
    this.#pen(color, weight, dashed);
    context.beginPath();
    context.arc(this.x(x + 0.5), this.y(y + 0.5), radius * this.cell, 0, 2 * Math.PI);
    context.stroke();
    context.fillStyle = color;
    context.globalAlpha = alpha;
    context.fill();
    context.globalAlpha = 1;
  }

  /**
   * @param {Point} at
   * @param {string} glyph
   * @param {string} color
   */
  glyph([x, y], glyph, color, scale = 0.9) {
    this.#write(`600 ${Math.round(this.cell * scale)}px ${MONOSPACE}`, "center", color);
    this.context.fillText(glyph, this.x(x + 0.5), this.y(y + 0.55));
  }

  /**
   * Writes small text in an area's top left corner. It wraps between words and may overhang, but it is never cut.
   * A label that would cover an earlier one is left out.
   * @param {Rect} area
   * @param {string} text
   * @param {string} color
   */
  label([x, y, width, height], text, color) {
    const { context, ratio } = this;
    if (Math.max(width, height) * this.zoom < LEAST_LABELLED) return;
    this.#write(`500 ${Math.round(11 * ratio)}px system-ui, sans-serif`, "left", BACKDROP);
    const widthOf = (/** @type {string} */ line) => context.measureText(line.trimEnd()).width + 5 * ratio;
    const lines = [""];
    for (const word of text.match(/[^ -]*[ -]*/g) ?? []) {
      const last = lines[lines.length - 1];
      if (last && widthOf(last + word) > width * this.cell) lines.push(word);
      else lines[lines.length - 1] += word;
    }
    const shown = lines.filter(Boolean);
    const [across, lineHeight] = [Math.max(...shown.map(widthOf)), 13 * ratio];
    const [left, top, down] = [this.x(x) + ratio, this.y(y) + ratio, shown.length * lineHeight + ratio];
    if (this.#labels.some(([a, b, c, d]) => left < a + c && a < left + across && top < b + d && b < top + down)) return;
    this.#labels.push([left, top, across, down]);
    context.globalAlpha = 0.75;
    context.fillRect(left, top, across, down);
    context.globalAlpha = 1;
    context.fillStyle = color;
    for (const [row, line] of shown.entries())
      context.fillText(line, left + 2 * ratio, top + 8 * ratio + row * lineHeight);
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {string} color
   */
  gridLines(width, height, color) {
    const [x0, y0, x1, y1] = this.due(width, height);
    this.context.fillStyle = color;
    for (let x = x0; x <= x1; x++) this.context.fillRect(this.x(x), this.y(y0), 1, this.y(y1) - this.y(y0));
    for (let y = y0; y <= y1; y++) this.context.fillRect(this.x(x0), this.y(y), this.x(x1) - this.x(x0), 1);
  }

  /**
   * @param {string} color
   * @param {number} weight
   * @param {boolean} dashed
   */
  #pen(color, weight, dashed) {
    const line = Math.max(1, Math.round(weight * this.ratio));
    Object.assign(this.context, { strokeStyle: color, lineWidth: line });
    this.context.setLineDash(dashed ? [4 * this.ratio, 3 * this.ratio] : []);
    return line;
  }

  /**
   * @param {string} font
   * @param {CanvasTextAlign} textAlign
   * @param {string} color
   */
  #write(font, textAlign, color) {
    if (font !== this.font) Object.assign(this.context, { font, textAlign, textBaseline: "middle" });
    this.font = font;
    this.context.fillStyle = color;
  }
}
