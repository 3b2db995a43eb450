// Searches the whole site. The index is loaded when it is first needed.
(() => {
  "use strict";
  const maxResults = 30;
  const assets = new URL(".", document.currentScript.src);
  const dialog = document.querySelector("body > dialog");
  const [input, status, list] = dialog.children;
  let passages;

  // Case and accents are ignored.
  const fold = (text) => text.normalize("NFKD").replace(/\p{Mark}/gu, "").toLowerCase();

  function loadIndex() {
    const script = document.createElement("script");
    script.src = new URL("search-index.js", assets);
    script.onerror = () => (status.textContent = "The index could not be loaded.");
    script.onload = () => {
      passages = window.bvtlabSearchIndex.flatMap((page) =>
        page.passages.map((passage) => ({
          ...passage,
          page,
          // A word counts for more in a heading than in the page's title or the text.
          fields: [[fold(passage.heading), 10], [fold(page.title), 3], [fold(passage.text), 1]],
        })),
      );
      show();
    };
    document.head.append(script);
  }

  // A passage must hold every word, and scores more if they stand together.
  function score(passage, words) {
    const weigh = (word) => passage.fields.reduce((sum, [text, weight]) => sum + weight * text.includes(word), 0);
    const weights = words.map(weigh);
    return weights.includes(0) ? 0 : weights.reduce((a, b) => a + b) + 2 * weigh(words.join(" "));
  }

  function excerpt(text, words) {
    const tokens = text.split(" ");
    const matches = (token) => words.some((word) => fold(token).includes(word));
    const start = Math.max(0, tokens.findIndex(matches) - 8);
    const paragraph = document.createElement("p");
    if (start > 0) paragraph.append("… ");
    for (const token of tokens.slice(start, start + 26)) {
      const node = document.createElement(matches(token) ? "mark" : "span");
      node.textContent = token;
      paragraph.append(node, " ");
    }
    return paragraph;
  }

  function result({ page, id, heading, text }, words) {
    const link = document.createElement("a");
    link.href = new URL(`../${page.address}#${encodeURIComponent(id)}`, assets);
    const name = document.createElement("strong");
    name.textContent = heading && heading !== page.title ? `${page.title} › ${heading}` : page.title;
    link.append(name, excerpt(text, words));
    const item = document.createElement("li");
    item.append(link);
    return item;
  }

  function show() {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const scored = words.length > 0 && passages ? passages.map((passage) => [score(passage, words), passage]) : [];
    const found = scored.filter(([points]) => points > 0).sort(([a], [b]) => b - a);
    list.replaceChildren(...found.slice(0, maxResults).map(([, passage]) => result(passage, words)));
    status.textContent = scored.length > 0 ? `${found.length} found` : "";
  }

  function open() {
    if (!passages) loadIndex();
    dialog.showModal();
    input.select();
  }

  const button = document.getElementById("_search");
  button.hidden = false;
  button.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select") || dialog.open) return;
    event.preventDefault();
    open();
  });
  input.addEventListener("input", show);
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    }
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
  });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog || event.target.closest("a")) dialog.close();
  });
})();
