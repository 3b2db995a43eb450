// Pages read well without this script. It adds what needs one.
"use strict";

for (const block of document.querySelectorAll(".code")) {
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

for (const slider of document.querySelectorAll(".slider:has(> .frames)")) {
  const input = slider.querySelector("input");
  const readout = slider.querySelector("output");
  const frames = [...slider.querySelector(".frames").children];
  // Room for the longest value keeps the track still under the pointer.
  readout.style.minWidth = `${Math.min(24, Math.max(...frames.map((frame) => frame.dataset.value.length)))}ch`;
  input.disabled = false;
  input.addEventListener("input", () => {
    frames.forEach((frame, i) => (frame.hidden = i !== input.valueAsNumber));
    readout.value = frames[input.valueAsNumber].dataset.value;
    input.setAttribute("aria-valuetext", readout.value);
  });
}

const menu = document.querySelector(".bar details");
menu?.querySelector("nav").addEventListener("click", () => (menu.open = false));

// Mark the section being read in the contents.
const sections = [...document.querySelectorAll(".side .sections a")].map((link) => ({
  link,
  heading: document.getElementById(decodeURIComponent(link.hash.slice(1))),
}));
function markSection() {
  const current = sections.findLast(({ heading }) => heading.getBoundingClientRect().top < innerHeight / 3);
  for (const section of sections) section.link.classList.toggle("current", section === current);
}
addEventListener("scroll", markSection, { passive: true });
markSection();
