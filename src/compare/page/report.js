// Names and messages are the user's text, so they only ever reach the page through textContent.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const viewer = new Viewer(byId("stage"), showViewerState);
const order = [...Object.keys(report.counts).filter((status) => status !== "passed"), "stale", "passed"];
const entries = [
  ...report.cases.map((entry, index) => ({...entry, index})),
  ...report.stale.map((name) => ({name, status: "stale", reason: "No case uses this golden."})),
].sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
let selected = null;
let blinksByItself = false;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

function figureRows({figures, frames, actual, expected}) {
  const short = (number) => String(Number(number.toPrecision(4)));
  const worst = figures?.worst_pixel;
  return Object.entries({
    "Failed frames": frames && `${frames.failed} of ${Math.min(frames.actual, frames.expected)}`,
    "First failed": frames?.first_failed,
    "Worst frame, shown": worst && frames?.worst,
    "Differing pixels": figures && `${figures.differing_pixels.toLocaleString("en")} (${short(figures.differing_percent)}%)`,
    "Worst difference": worst && `${short(figures.max_difference)} at ${worst.x}, ${worst.y}`,
    "PSNR": worst && `${figures.psnr?.toFixed(2) ?? "∞"} dB`,
    "SSIM": figures?.ssim?.toFixed(6),
    "FLIP": figures?.flip?.toFixed(6),
    "Expected": expected,
    "Actual": actual,
  }).filter(([, value]) => value !== null && value !== undefined);
}

function loadImage(holder, type) {
  return holder && new Promise((resolve) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.src = `data:image/${type};base64,${holder.textContent}`;
  });
}

async function loadPictures(entry) {
  const pictures = {};
  await Promise.all(["expected", "actual", "heat"].map(async (side) => {
    const holder = byId(`${side}-${entry.index}`);
    if (!holder) return;
    const {x, y, width, height} = holder.dataset;
    pictures[side] = {image: await loadImage(holder, "png"),
                      overview: await loadImage(byId(`${holder.id}-overview`), "jpeg"),
                      x: Number(x), y: Number(y), width: Number(width), height: Number(height)};
  }));
  return pictures;
}

function noteFor(entry, pictures) {
  const shown = Object.values(pictures);
  const advice = "Run this case alone to see it whole.";
  if (shown.some((picture) => picture.overview)) {
    return `To keep this page small, these pictures are reduced, and exact only in the outlined part. ${advice}`;
  }
  const wasLeftOut = shown.length === 0 && entry.status === "different" && entry.figures;
  return wasLeftOut ? `To keep this page small, the pictures are left out. ${advice}` : "";
}

async function select(entry) {
  selected?.button.removeAttribute("aria-current");
  selected = entry;
  entry.button.setAttribute("aria-current", "true");
  entry.button.scrollIntoView({block: "nearest"});
  const pictures = await loadPictures(entry);
  if (selected !== entry) return;

  const isFlip = typeof entry.figures?.flip === "number";
  byId("name").textContent = entry.name;
  byId("reason").textContent = entry.reason || entry.status;
  byId("reason").className = entry.status;
  byId("figures").replaceChildren(...figureRows(entry).map(
      ([label, value]) => element("div", "", element("dt", "", label), element("dd", "", value))));
  byId("note").textContent = noteFor(entry, pictures);
  byId("note").hidden = !byId("note").textContent;
  byId("coolest").textContent = isFlip ? "FLIP 0" : "1 level";
  byId("hottest").textContent = isFlip ? "1" : "255";
  for (const id of ["tools", "stage", "status"]) byId(id).hidden = Object.keys(pictures).length === 0;
  viewer.show(pictures, entry.figures?.worst_pixel ?? null);
}

function selectNeighbour(offset) {
  const listed = entries.filter((entry) => !entry.item.hidden);
  const neighbour = listed[listed.includes(selected) ? listed.indexOf(selected) + offset : 0];
  if (!neighbour) return;
  neighbour.button.focus();
  select(neighbour);
}

function showViewerState() {
  for (const button of document.querySelectorAll("[data-mode]")) {
    button.setAttribute("aria-pressed", button.dataset.mode === viewer.shownMode);
    button.disabled = !viewer.supports(button.dataset.mode);
  }
  const values = ["expected", "actual"].flatMap((side) => {
    const value = viewer.valueAt(side);
    return value ? [`${side} ${value.join(" ")}`] : [];
  });
  byId("pixel").textContent = values.length ? [`${viewer.cursor.x}, ${viewer.cursor.y}`, ...values].join("    ") : "";
  byId("zoom").textContent = `${Math.round(viewer.scale * 100)}%`;
  byId("divider").value = viewer.divider * 100;
  byId("divider").hidden = viewer.shownMode !== "slider";
  byId("legend").hidden = viewer.shownMode !== "heat";
}

function change(settings) {
  Object.assign(viewer, settings);
  viewer.draw();
}

const blink = () => change({blinkSide: viewer.blinkSide === "actual" ? "expected" : "actual"});
const slide = (by) => change({mode: "slider", divider: Math.min(1, Math.max(0, viewer.divider + by))});
const actions = new Map(Object.entries({
  "j": () => selectNeighbour(1),
  "k": () => selectNeighbour(-1),
  "/": () => byId("filter").focus(),
  "1": () => change({mode: "side"}),
  "2": () => change({mode: "slider"}),
  "3": () => {
    blinksByItself = true;
    change({mode: "blink"});
  },
  "4": () => change({mode: "heat"}),
  "b": () => {
    blinksByItself = false;
    viewer.mode = "blink";
    blink();
  },
  ",": () => slide(-0.05),
  ".": () => slide(0.05),
  "w": () => viewer.goToWorst(),
  "+": () => viewer.zoom(2),
  "=": () => viewer.zoom(2),
  "-": () => viewer.zoom(0.5),
  "0": () => change({isFitted: true}),
  "ArrowLeft": (pixels) => viewer.step(-pixels, 0),
  "ArrowRight": (pixels) => viewer.step(pixels, 0),
  "ArrowUp": (pixels) => viewer.step(0, -pixels),
  "ArrowDown": (pixels) => viewer.step(0, pixels),
}));

document.addEventListener("keydown", (event) => {
  if (event.target === byId("filter")) {
    if (event.key === "Enter" || event.key === "Escape") entries.find((entry) => !entry.item.hidden)?.button.focus();
    return;
  }
  const isForPictures = event.key.startsWith("Arrow");
  if (event.ctrlKey || event.metaKey || event.altKey || !actions.has(event.key)) return;
  if (isForPictures && (event.target === byId("divider") || byId("stage").hidden)) return;
  event.preventDefault();
  actions.get(event.key)(event.shiftKey ? 20 : 1);
});
for (const button of document.querySelectorAll("[data-key]")) button.onclick = actions.get(button.dataset.key);
byId("divider").oninput = (event) => change({divider: event.target.value / 100});
byId("filter").oninput = (event) => {
  const wanted = event.target.value.toLowerCase();
  for (const entry of entries) entry.item.hidden = !`${entry.status} ${entry.name}`.toLowerCase().includes(wanted);
};
setInterval(() => blinksByItself && viewer.shownMode === "blink" && blink(), 500);

document.title = `${report.passed ? "Passed" : "Failed"}: ${report.title}`;
byId("title").textContent = report.title;
byId("verdict").textContent = report.passed ? "Passed" : "Failed";
byId("verdict").className = report.passed ? "passed" : "different";
byId("counts").textContent = Object.entries({...report.counts, stale: report.stale.length})
    .filter(([, count]) => count > 0).map(([status, count]) => `${count} ${status}`).join(" · ");
for (const entry of entries) {
  entry.button = element("button", entry.status, element("span", "name", entry.name), element("span", "status", entry.status));
  Object.assign(entry.button, {title: entry.name, onclick: () => select(entry)});
  entry.item = element("li", "", entry.button);
  byId("cases").append(entry.item);
}
if (entries.length > 0) select(entries[0]);
else document.querySelector("main").hidden = true;
