/** Draws a case's pictures on a canvas. Positions are in the pixels of the whole frame. */
class Viewer {
  mode = "side";
  divider = 0.5;
  blinkSide = "actual";
  /** Each of expected, actual and heat, if present, is {width, height, image, x, y, overview}. The exact image
   * lies at x, y; if it is only a part of the frame, the overview is a small copy of the whole. */
  pictures = {};
  worst = null;
  cursor = null;
  centre = {x: 0, y: 0};
  scale = 1;
  isFitted = true;

  constructor(canvas, onDraw) {
    this.canvas = canvas;
    this.onDraw = onDraw;
    this.probe = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => this.follow(event));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, this.pointAt(event));
    });
  }

  show(pictures, worst) {
    Object.assign(this, {pictures, worst, cursor: worst, isFitted: true});
    this.draw();
  }

  supports(mode) {
    return mode === "side" || Boolean(mode === "heat" ? this.pictures.heat : this.pictures.actual && this.pictures.expected);
  }

  get shownMode() { return this.supports(this.mode) ? this.mode : "side"; }

  get paneWidth() { return this.canvas.clientWidth / (this.shownMode === "side" ? 2 : 1); }

  get bounds() {
    const all = Object.values(this.pictures);
    return {width: Math.max(...all.map((picture) => picture.width)),
            height: Math.max(...all.map((picture) => picture.height))};
  }

  pointAt({offsetX, offsetY}) {
    return {x: this.centre.x + (offsetX % this.paneWidth - this.paneWidth / 2) / this.scale,
            y: this.centre.y + (offsetY - this.canvas.clientHeight / 2) / this.scale};
  }

  follow(event) {
    const dividerX = this.divider * this.canvas.clientWidth;
    if (!event.buttons) {
      this.holdsDivider = this.shownMode === "slider" && (this.isFitted || Math.abs(event.offsetX - dividerX) < 16);
      const {x, y} = this.pointAt(event);
      this.cursor = {x: Math.floor(x), y: Math.floor(y)};
    } else if (this.holdsDivider) {
      this.divider = Math.min(1, Math.max(0, event.offsetX / this.canvas.clientWidth));
    } else {
      this.centre = {x: this.centre.x - event.movementX / this.scale, y: this.centre.y - event.movementY / this.scale};
      this.isFitted = false;
    }
    this.draw();
  }

  /** Zooms so that `pivot` stays where it is on the screen. */
  zoom(factor, pivot = this.cursor ? {x: this.cursor.x + 0.5, y: this.cursor.y + 0.5} : this.centre) {
    const scale = Math.min(128, Math.max(1 / 16, this.scale * factor));
    const keep = this.scale / scale;
    this.centre = {x: pivot.x + (this.centre.x - pivot.x) * keep, y: pivot.y + (this.centre.y - pivot.y) * keep};
    Object.assign(this, {scale, isFitted: false});
    this.draw();
  }

  goTo(pixel) {
    Object.assign(this, {cursor: pixel, centre: {x: pixel.x + 0.5, y: pixel.y + 0.5}});
    this.draw();
  }

  goToWorst() {
    if (!this.worst) return;
    Object.assign(this, {scale: 24, isFitted: false});
    this.goTo(this.worst);
  }

  step(right, down) {
    const {width, height} = this.bounds;
    const from = this.cursor ?? {x: Math.floor(this.centre.x), y: Math.floor(this.centre.y)};
    this.goTo({x: Math.min(width - 1, Math.max(0, from.x + right)),
               y: Math.min(height - 1, Math.max(0, from.y + down))});
  }

  /** The red, green, blue and alpha under the cursor, or null outside the exact image. */
  valueAt(side) {
    const picture = this.pictures[side];
    if (!picture || !this.cursor) return null;
    const x = this.cursor.x - picture.x;
    const y = this.cursor.y - picture.y;
    if (x < 0 || y < 0 || x >= picture.image.width || y >= picture.image.height) return null;
    this.probe.clearRect(0, 0, 1, 1);
    this.probe.drawImage(picture.image, x, y, 1, 1, 0, 0, 1, 1);
    return [...this.probe.getImageData(0, 0, 1, 1).data];
  }

  draw() {
    const {clientWidth: width, clientHeight: height} = this.canvas;
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    if (Object.keys(this.pictures).length > 0) {
      if (this.isFitted) this.fit();
      const cut = this.divider * width;
      const panes = {
        side: [["expected", 0, width / 2 - 2, width / 4], ["actual", width / 2 + 2, width, width * 0.75]],
        slider: [["expected", 0, cut - 1, width / 2], ["actual", cut + 1, width, width / 2]],
        blink: [[this.blinkSide, 0, width, width / 2]],
        heat: [["heat", 0, width, width / 2]],
      };
      const context = this.canvas.getContext("2d");
      context.scale(devicePixelRatio, devicePixelRatio);
      context.fillStyle = "#fff";
      if (this.shownMode === "slider") context.fillRect(cut - 1, 0, 2, height);
      for (const pane of panes[this.shownMode]) this.drawPane(context, ...pane);
    }
    this.onDraw();
  }

  fit() {
    const {width, height} = this.bounds;
    const scale = Math.min((this.paneWidth - 4) / width, this.canvas.clientHeight / height, 64);
    this.scale = scale > 1 ? Math.floor(scale) : scale;
    this.centre = {x: width / 2, y: height / 2};
  }

  /** Draws one side between `left` and `right`, with the view's centre at `middle`. */
  drawPane(context, side, left, right, middle) {
    const height = this.canvas.clientHeight;
    const picture = this.pictures[side];
    const place = ({x, y}) => [Math.round(middle + (x - this.centre.x) * this.scale),
                               Math.round(height / 2 + (y - this.centre.y) * this.scale)];
    context.save();
    context.beginPath();
    context.rect(left, 0, right - left, height);
    context.clip();
    if (picture) {
      const exact = [...place(picture), picture.image.width * this.scale, picture.image.height * this.scale];
      context.imageSmoothingQuality = "high";
      if (picture.overview) {
        context.drawImage(picture.overview, ...place({x: 0, y: 0}), picture.width * this.scale,
                          picture.height * this.scale);
        Object.assign(context, {strokeStyle: "#fff", lineWidth: 2});
        context.strokeRect(...exact);
        context.clearRect(...exact);
      }
      context.imageSmoothingEnabled = this.scale < 1;
      context.drawImage(picture.image, ...exact);
      // A change of one pixel would vanish in a reduced picture, so the worst is always marked.
      if (this.worst) this.mark(context, place(this.worst), "#ffe14d", Math.max(3, 9 - this.scale / 2));
      if (this.cursor && this.scale >= 4) this.mark(context, place(this.cursor), "#fff", 0);
    }
    const label = side === "heat" ? "Heat map" : `${picture ? "" : "No "}${side}`.replace(/^./, (first) => first.toUpperCase());
    context.font = "600 13px system-ui, sans-serif";
    context.fillStyle = "#000c";
    context.fillRect(left + 6, 6, context.measureText(label).width + 14, 22);
    context.fillStyle = "#fff";
    context.fillText(label, left + 13, 22);
    context.restore();
  }

  mark(context, [x, y], colour, gap) {
    for (const [style, lineWidth] of [["#000", 3], [colour, 1]]) {
      Object.assign(context, {strokeStyle: style, lineWidth});
      context.strokeRect(x - gap - 0.5, y - gap - 0.5, this.scale + 2 * gap + 1, this.scale + 2 * gap + 1);
    }
  }
}
