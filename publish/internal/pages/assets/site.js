// Pages read well without this script. It adds what needs one.
"use strict";

for (const block of document.querySelectorAll(".code:has(> pre)")) {
  const code = block.querySelector("code");
  if (!code) continue;
  const button = document.createElement("button");
  button.type = "button";
  button.className = "copy";
  button.textContent = "Copy";
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard object.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  block.append(button);
}

// A panel shows the frame that was drawn for the positions of its controls.
for (const panel of document.querySelectorAll(".slider:has(> .frames)")) {
  const frames = [...panel.querySelector(":scope > .frames").children];
  const positions = [...panel.querySelectorAll(":scope > .control")].map(startControl);
  panel.addEventListener("input", () => {
    const wanted = positions.map((position) => position()).join();
    for (const frame of frames) frame.hidden = frame.dataset.positions !== wanted;
  });
}

// startControl enables a control, and returns a function that gives its position.
function startControl(control) {
  const input = control.querySelector("input, select, button");
  const names = [...control.querySelectorAll("option")].map((option) => option.text);
  input.disabled = false;
  switch (input.type) {
    case "select-one":
      return () => input.selectedIndex;
    case "checkbox":
      return () => Number(input.checked);
    case "button":
      input.addEventListener("click", () => {
        input.value = (Number(input.value) + 1) % names.length;
        input.dispatchEvent(new Event("input", { bubbles: true }));
      });
      return () => input.value;
  }
  const readout = control.querySelector("output");
  // Room for the longest value keeps the track still under the pointer.
  readout.style.minWidth = `${Math.min(24, Math.max(...names.map((name) => name.length)))}ch`;
  input.addEventListener("input", () => {
    readout.value = names[input.value];
    input.setAttribute("aria-valuetext", readout.value);
  });
  return () => input.value;
}

// Phones hide scroll bars, so what is too wide says that it scrolls.
const overflow = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const box = target.closest(scrollers);
    box.classList.toggle("scrolls", box.scrollWidth > box.clientWidth + 1);
  }
});
const scrollers = "pre, .table, .formula, .inline-formula, .rich, .chart, figure.output";
for (const box of document.querySelectorAll(`article :is(${scrollers})`)) {
  overflow.observe(box);
  // A font, a picture or a chart may arrive later, and widen the content.
  for (const content of box.querySelectorAll(":scope > :is(img, math, div)")) overflow.observe(content);
}

// Paper cannot scroll, so the style sheet scales down what is too wide, by its width in ems.
addEventListener("beforeprint", () => {
  const widestLegible = 85;
  for (const content of document.querySelectorAll(".table > table, :is(.formula, .long) > math, .chart > div")) {
    const measure = (...classes) => {
      content.classList.add(...classes);
      const width = content.scrollWidth / parseFloat(getComputedStyle(content).fontSize);
      content.classList.remove(...classes);
      return width;
    };
    const width = Math.min(measure("narrowest"), Math.max(measure("narrowest", "folded"), widestLegible));
    content.style.setProperty("--ems", width);
  }
});

// An output in a sandbox reports its height.
addEventListener("message", ({ source, data }) => {
  const frame = [...document.querySelectorAll("iframe.sandbox")].find((f) => f.contentWindow === source?.parent);
  if (frame && data.height >= 0) frame.style.height = `${Math.min(data.height + 1, 5000)}px`;
});

const contents = document.getElementById("_contents");
contents.addEventListener("click", (event) => event.target.closest("a") && contents.hidePopover());
contents.scrollTop = (contents.querySelector("[aria-current]")?.offsetTop ?? 0) - innerHeight / 3;

// Mark the section being read in the contents.
const sections = [...contents.querySelectorAll(".sections a")].map((link) => ({
  link,
  heading: document.getElementById(decodeURIComponent(link.hash.slice(1))),
}));
function markSection() {
  const current = sections.findLast(({ heading }) => heading.getBoundingClientRect().top < innerHeight / 3);
  for (const section of sections) section.link.classList.toggle("current", section === current);
}
addEventListener("scroll", markSection, { passive: true });
markSection();
