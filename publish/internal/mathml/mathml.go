// Package mathml typesets LaTeX formulas as MathML, which browsers draw with no
// script.
//
// The work is done by Temml, run in a JavaScript interpreter. MathML needs a font
// with mathematical tables, which many systems lack, so STIX Two Math comes along.
// Both lie unchanged in third_party, from the npm packages temml 0.14.0 (MIT
// licence) and @fontsource/stix-two-math 5.3.0 (SIL Open Font License).
package mathml

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"

	"github.com/dop251/goja"
)

var (
	//go:embed third_party/temml/temml.min.js
	temml string
	//go:embed third_party/temml/Temml-STIX2.css
	styleSheet []byte
	//go:embed third_party/temml/LICENSE
	temmlLicence []byte
	//go:embed third_party/stix/STIXTwoMath.woff2
	font []byte
	//go:embed third_party/stix/LICENSE
	fontLicence []byte
)

// StyleSheet names the one of [Files] that a page with formulas links to.
const StyleSheet = "math.css"

// Files returns, by name, what must lie in one folder for formulas to look right.
func Files() map[string][]byte {
	return map[string][]byte{
		StyleSheet: styleSheet, "Temml-LICENSE.txt": temmlLicence,
		"STIXTwoMath.woff2": font, "STIXTwoMath-LICENSE.txt": fontLicence,
	}
}

// Limits on one formula.
const (
	maxBytes     = 20_000
	maxCallDepth = 2000
)

// As in Jupyter, a macro defined in one formula holds for those after it.
// Most formulas of a text are the same few symbols, so results are kept.
const glue = `(function () {
	let macros = {};
	const known = new Map();
	return {
		forget() { macros = {}; known.clear(); },
		typeset(tex, displayMode) {
			const key = displayMode + tex;
			if (known.has(key)) return known.get(key);
			const options = {displayMode, macros, throwOnError: true, annotate: true};
			const markup = temml.renderToString(tex, options);
			known.set(key, markup);
			if (/\\(g?def|let|(re)?newcommand)\b/.test(tex)) {
				macros = temml.definePreamble(tex, options);
				known.clear();
			}
			return markup;
		},
	};
})()`

// A Typesetter converts the formulas of one document after another. It is not
// safe for concurrent use.
type Typesetter struct {
	engine func() (*engine, error)
}

type engine struct {
	forget  func()
	typeset func(tex string, display bool) (string, error)
}

// New returns at once, and loads Temml in the background.
func New() *Typesetter {
	t := &Typesetter{engine: sync.OnceValues(load)}
	go func() { _, _ = t.engine() }() // Typeset reports any error
	return t
}

func load() (*engine, error) {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	exports, err := vm.RunString(temml + ";\n" + glue)
	if err != nil {
		return nil, fmt.Errorf("loading Temml: %w", err)
	}
	var e engine
	object := exports.ToObject(vm)
	return &e, errors.Join(vm.ExportTo(object.Get("forget"), &e.forget), vm.ExportTo(object.Get("typeset"), &e.typeset))
}

// Forget drops the macros of the last document.
func (t *Typesetter) Forget() {
	if e, err := t.engine(); err == nil {
		e.forget()
	}
}

// Typeset returns a math element for a formula without its dollar signs. A
// display formula stands on a line of its own.
func (t *Typesetter) Typeset(tex string, display bool) (string, error) {
	if len(tex) > maxBytes {
		return "", fmt.Errorf("it is over the limit of %d bytes", maxBytes)
	}
	e, err := t.engine()
	if err != nil {
		return "", err
	}
	markup, err := e.typeset(tex, display)
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return "", errors.New("it is nested too deeply")
	}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		return "", errors.New(thrown.Value().String())
	}
	return markup, err
}
