// Appended to a report by page_test.cpp. It works the page from the keyboard and lists what it sees.
(async () => {
  const seen = [];
  const text = (id) => document.getElementById(id).textContent;
  const until = async (condition) => {
    for (let tries = 0; !condition() && tries < 500; ++tries) await new Promise((resolve) => setTimeout(resolve, 10));
  };
  const press = (...keys) => keys.forEach((key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})));
  const listed = () => [...document.querySelectorAll("#cases li:not([hidden]) .status")].map((status) => status.textContent);
  const stage = document.getElementById("stage");
  /** The colour at a fraction of the stage's width, halfway down. */
  const colourAt = (across) => stage.getContext("2d").getImageData(stage.width * across, stage.height / 2, 1, 1).data.slice(0, 3).join(" ");

  await until(() => text("name"));
  seen.push(`order: ${listed().join(" ")}`, `name: ${text("name")}`, `worst: ${text("pixel")}`);
  seen.push(`injected: ${document.querySelectorAll("img, b").length} ${window.hacked}`);
  press("w");
  seen.push(`zoom: ${text("zoom")}`, `side: ${colourAt(0.25)} | ${colourAt(0.75)}`);
  press("2", ".");
  seen.push(`slider right: ${colourAt(0.5)}`);
  press(",", ",");
  seen.push(`slider left: ${colourAt(0.5)}`);
  press("3");
  const first = colourAt(0.5);
  await until(() => colourAt(0.5) !== first);
  seen.push(`blink: ${[first, colourAt(0.5)].sort().join(" | ")}`);
  press("4");
  seen.push(`heat: ${colourAt(0.5)}`);
  press("ArrowRight", "ArrowDown", "-");
  seen.push(`moved: ${text("pixel")} ${text("zoom")}`);
  const name = text("name");
  press("j");
  await until(() => text("name") !== name);
  seen.push(`next: ${text("name")} ${text("pixel")}`, `note: ${text("note")}`);
  const filter = document.getElementById("filter");
  filter.value = "SAME";
  filter.dispatchEvent(new Event("input"));
  seen.push(`filtered: ${listed().join(" ")}`);
  document.documentElement.replaceChildren(seen.join("\n"));
})();
