package mathml

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/bvtlab/bvtlab/publish/internal/thirdparty"
)

// Limits on one formula.
const (
	maxBytes     = 20_000
	maxCallDepth = 1000
	maxTime      = 20 * time.Second
)

//go:embed reader.js
var readerScript string

var program = sync.OnceValues(func() (*goja.Program, error) {
	mathJax, err := thirdparty.FS.ReadFile("mathjax/tex.min.js")
	if err != nil {
		return nil, err
	}
	return goja.Compile("mathjax", string(mathJax)+readerScript, false)
})

// A node is an element of MathJax's own tree, which is MathML 3 with additions.
type node struct {
	Kind       string
	Attributes map[string]string
	// Space names the gap that TeX leaves before the node.
	Space    string
	Text     string
	Children []*node
}

// A reading is what MathJax made of a formula.
type reading struct {
	Root   *node
	Labels map[string]label
	err    error
}

// A label is the target of \ref. Tag is TeX, and ID is that of the tag's node.
type label struct{ Tag, ID string }

// A reader is MathJax in an interpreter of its own.
type reader struct {
	vm    *goja.Runtime
	reset func() error
	parse func(tex string, display bool) (string, error)
	// defined lists the formulas whose macros are in force.
	defined []Formula
}

func newReader() (*reader, error) {
	compiled, err := program()
	if err != nil {
		return nil, err
	}
	r := &reader{vm: goja.New()}
	r.vm.SetMaxCallStackSize(maxCallDepth)
	exports, err := r.vm.RunProgram(compiled)
	if err != nil {
		return nil, err
	}
	object := exports.ToObject(r.vm)
	err = errors.Join(r.vm.ExportTo(object.Get("reset"), &r.reset), r.vm.ExportTo(object.Get("read"), &r.parse))
	if err != nil {
		return nil, err
	}
	return r, r.reset()
}

// readAfter reads a formula with the macros of definitions, and no others.
func (r *reader) readAfter(definitions []Formula, f Formula) reading {
	if len(r.defined) > len(definitions) || !slices.Equal(r.defined, definitions[:len(r.defined)]) {
		if err := r.reset(); err != nil {
			return reading{err: err}
		}
		r.defined = nil
	}
	for _, definition := range definitions[len(r.defined):] {
		r.read(definition)
	}
	return r.read(f)
}

func (r *reader) read(f Formula) (result reading) {
	if f.defines() {
		r.defined = append(r.defined, f)
	}
	if len(f.TeX) > maxBytes {
		return reading{err: fmt.Errorf("it is over the limit of %d bytes", maxBytes)}
	}
	r.vm.ClearInterrupt()
	timer := time.AfterFunc(maxTime, func() { r.vm.Interrupt(fmt.Errorf("it took over %v to read", maxTime)) })
	defer timer.Stop()
	encoded, err := r.parse(f.TeX, f.Display)
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		err = errors.New("it is nested too deeply")
	} else if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		err = errors.New(thrown.Value().String())
	} else if err == nil {
		err = json.Unmarshal([]byte(encoded), &result)
	}
	result.err = err
	return result
}
