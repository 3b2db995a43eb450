// Draws the page's Vega and Vega-Lite charts.
"use strict";

for (const chart of document.querySelectorAll(".chart:has(> script)")) {
  const [spec, place] = chart.children;
  const description = place.textContent;
  // With ast, expressions are interpreted, so that no part of a specification runs as a script.
  const options = { mode: chart.dataset.mode, ast: true, renderer: "svg", actions: false };
  vegaEmbed(place, JSON.parse(spec.textContent), options).catch((error) => {
    place.textContent = `${description} (cannot be drawn: ${error.message})`;
  });
}
