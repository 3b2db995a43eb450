// Applies the reader's choice of light or dark. It runs before the page is drawn, so that nothing flashes.
(() => {
  "use strict";
  const root = document.documentElement;
  const key = "bvtlab-theme";
  // A browser may forbid storage, and the choice then lasts for one page.
  try {
    root.dataset.theme = localStorage.getItem(key) ?? "";
  } catch {}

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("_theme");
    button.hidden = false;
    button.addEventListener("click", () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
      root.dataset.theme = next === system ? "" : next;
      try {
        localStorage.setItem(key, root.dataset.theme);
      } catch {}
    });
  });
})();
