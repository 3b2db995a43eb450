// Drives MathJax, which has been loaded as mathjax, with JupyterLab's choice of packages.
(() => {
  "use strict";
  // bussproofs needs to measure what it draws. noerrors would hide why a formula is wrong.
  const packages = mathjax.AllPackages.filter((name) => name !== "bussproofs" && name !== "noerrors");
  let tex, loaded;

  new mathjax.CommandMap("require", { require: "load" }, {
    load(parser, command) {
      const name = parser.GetArgument(command);
      if (loaded.has(name)) return;
      // JupyterLab passes over a package that it lacks, such as MathJax 2's AMSmath.
      try {
        tex.configuration.add(name, tex);
      } catch {}
      loaded.add(name);
    },
  });
  mathjax.Configuration.create("require", { handler: { macro: ["require"] } });

  // Every label seems to exist, with "?" as its tag, so a formula reads alike wherever it stands.
  const anyLabel = new Proxy({}, { get: (_, id) => ({ tag: "?", id }) });

  // These come from a node's surroundings or from MathJax's dictionary, where a browser's would differ.
  const implied = {
    mi: ["mathvariant"], mn: ["mathvariant"], mtext: ["mathvariant"],
    mo: ["mathvariant", "stretchy", "symmetric"],
    mover: ["accent"], munder: ["accentunder"], munderover: ["accent", "accentunder"],
  };

  function plain(node) {
    const attributes = {};
    for (const name of Object.keys(node.attributes.getAllAttributes()).concat(implied[node.kind] ?? [])) {
      attributes[name] = String(node.attributes.get(name));
    }
    const result = { kind: node.kind, attributes, space: node.texSpacing() };
    if (node.isToken) result.text = node.getText();
    else result.children = node.childNodes.map(plain);
    return result;
  }

  return {
    reset() {
      loaded = new Set(packages);
      tex = new mathjax.TeX({
        packages: [...packages, "require"],
        ignoreDuplicateLabels: true,
        formatError(_, error) { throw error.message; },
      });
      tex.setMmlFactory(new mathjax.MmlFactory());
    },
    read(math, display) {
      const tags = tex.parseOptions.tags;
      tags.allLabels = anyLabel;
      const root = tex.compile({ math, display, inputData: {} }, {});
      root.setTeXclass(null);
      return JSON.stringify({ root: plain(root), labels: tags.labels });
    },
  };
})();
