// Reduces rendered Markdown to its text, its structure and its formulas, whether JupyterLab or a site shows it.
(nodes) => {
  const structure = new Set(`p h1 h2 em strong b del a ul ol li blockquote table tr th td pre code br details summary
    input mfrac msqrt mroot msub msup msubsup munderover`.split(/\s+/));
  // MathJax draws these itself, where the site picks a character that its font has, or draws a rule.
  const accents = { "ˆ": "^", "˜": "~", "‾": "¯", "―": "", "⟶": "→" };

  function outline(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(".jp-InternalAnchorLink, .copy")) return "";
    // JupyterLab keeps each formula as MathML too, for screen readers.
    if (node.localName === "mjx-container") return outline(node.querySelector("math"));
    const children = [...node.childNodes];
    if (node.localName === "mlabeledtr") children.push(children.shift());
    const inner = children.map(outline).join("");
    const inFormula = node.parentElement.closest("math");
    if (node.localName === "math" && !inFormula) {
      const symbols = inner.replace(/[ˆ˜‾―⟶]/g, (c) => accents[c]).normalize("NFKC").replace(/\s/g, "");
      return node.getAttribute("display") === "block" ? `«${symbols}»` : `‹${symbols}›`;
    }
    if (node.matches("mtr, mlabeledtr")) return `${inner};`;
    if (!structure.has(node.localName) || (inFormula && node.localName === "a")) return inner;
    const anchor = /^h\d$/.test(node.localName) ? `#${node.dataset.jupyterId ?? node.id}` : "";
    return `${node.localName}${anchor}${node.getAttribute("href") ?? ""}[${inner.trim()}]`;
  }
  return nodes.map(outline).join("").replace(/\s+/g, " ").replace(/\] /g, "]").replace(/ (?=[ou]l\[)/g, "").trim();
}
