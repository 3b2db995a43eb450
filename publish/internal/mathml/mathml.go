// Package mathml typesets TeX formulas as MathML, which browsers draw with no
// script.
//
// MathJax reads the TeX, as it does in JupyterLab, here in a JavaScript
// interpreter. Browsers draw only the subset called MathML Core, so this package
// writes MathJax's tree in that subset, with CSS for the rest.
package mathml

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
)

// StyleSheet is what a page with formulas must link to. It expects
// STIXTwoMath.woff2 beside it, as many systems have no font for mathematics.
//
//go:embed math.css
var StyleSheet []byte

// A Formula is TeX without its delimiters.
type Formula struct {
	TeX string
	// Display says that it stands on a line of its own.
	Display bool
}

var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\((re)?new(command|environment|tagform)|Newextarrow|Declare[A-Za-z]+|` +
		`def|let|definecolor|require|mathtoolsset|usetagform)([^A-Za-z]|$)`)
})

// defines reports whether the formula may change how later ones are read.
func (f Formula) defines() bool { return definition().MatchString(f.TeX) }

// A Result is a formula that has been typeset.
type Result struct {
	// Markup is a math element, or "" if the formula cannot be read.
	Markup string
	// Symbols is the formula's text as MathJax has it, such as "y^" for \hat y.
	Symbols string
	// Problems says why not, or what is amiss in the markup.
	Problems []string
}

// A Typesetter remembers every formula that it has read, as most formulas of a
// book are the same few. The zero value is ready, and safe for concurrent use.
type Typesetter struct {
	readings sync.Map // readingKey to reading

	mu   sync.Mutex
	idle []*reader
}

type readingKey struct {
	definitions [sha256.Size]byte
	Formula
}

// A document is the state that the formulas of one page share.
type document struct {
	*Typesetter
	reader      *reader // nil until a formula is new
	definitions []Formula
	digest      [sha256.Size]byte // of definitions
	labels      map[string]label
}

// Typeset converts the formulas of one page. A macro holds for the formulas
// after its definition, and a label for all.
func (t *Typesetter) Typeset(formulas []Formula) []Result {
	d := &document{Typesetter: t, labels: map[string]label{}}
	defer d.release()
	results := make([]Result, len(formulas))
	readings := make([]reading, len(formulas))
	for i, f := range formulas {
		readings[i] = d.read(f)
		for _, name := range slices.Sorted(maps.Keys(readings[i].Labels)) {
			if _, taken := d.labels[name]; taken {
				results[i].Problems = append(results[i].Problems, fmt.Sprintf("the label %q is already in use", name))
			} else {
				d.labels[name] = readings[i].Labels[name]
			}
		}
	}
	for i, r := range readings {
		if r.err != nil {
			results[i].Problems = []string{r.err.Error()}
			continue
		}
		w := writer{document: d, own: r.Labels, problems: results[i].Problems}
		w.math(r.Root, formulas[i])
		results[i] = Result{Markup: w.String(), Symbols: textOf(r.Root), Problems: w.problems}
	}
	return results
}

func (d *document) read(f Formula) reading {
	key := readingKey{d.digest, f}
	result, known := d.readings.Load(key)
	if !known {
		if err := d.acquire(); err != nil {
			return reading{err: fmt.Errorf("loading MathJax: %w", err)}
		}
		result = d.reader.readAfter(d.definitions, f)
		d.readings.Store(key, result)
	}
	if f.defines() {
		d.definitions = append(d.definitions, f)
		d.digest = sha256.Sum256(append(d.digest[:], f.TeX...))
	}
	return result.(reading)
}

func (d *document) acquire() (err error) {
	d.mu.Lock()
	if last := len(d.idle) - 1; d.reader == nil && last >= 0 {
		d.reader, d.idle = d.idle[last], d.idle[:last]
	}
	d.mu.Unlock()
	if d.reader == nil {
		d.reader, err = newReader()
	}
	return err
}

func (d *document) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.reader != nil {
		d.idle = append(d.idle, d.reader)
	}
}
