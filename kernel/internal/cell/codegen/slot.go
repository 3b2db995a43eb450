package codegen

import (
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A slot is a variable, shared by all cells, for one piece of code that can be called
// after its cell has ended. The history stores that code as the text of a function.
// The slot is empty until something that the code depends on is redefined. The cell
// that does so compiles the text again, and fills the slot with the result.
type slot struct {
	number int
	origin
	stored *scope.Stored
	// compiled is what the code in the worker was compiled against. It is zero until a program has begun.
	compiled scope.Dependencies
	// first is the digest of what it was first compiled against.
	first scope.Digest
}

// Code that is recompiled shares a slot with all code of the same text. Other code
// shares it only with what is out of date at the same moments.
type slotKey struct {
	code, dependencies scope.Digest
	place              token.Position
}

// An origin says what a slot stands for.
type origin struct {
	kind slotKind
	// name is the function's in stack traces.
	name  string
	place token.Position
}

type slotKind int

const (
	// lifted is the body of a literal, or of a function that is used as a value.
	lifted slotKind = iota
	// forwarder calls a function or method by its name.
	forwarder
	// immovable is a body that cannot be lifted. It makes its calls through
	// forwarders, and its slot only serves to say that something else has changed.
	immovable
	// unnamed stands for the instances of generic code whose type arguments no later
	// cell can name. It too only serves to say that something has changed.
	unnamed
)

func (k slotKind) recompiles() bool { return k == lifted || k == forwarder }

// A fill brings a slot up to date.
type fill struct {
	slot         *slot
	dependencies scope.Dependencies
	// code is nil if the slot keeps what it has, and note is what its next call prints.
	code *scope.Member
	note string
}

// refreshSlots plans the fills that the cell calls for, and returns their code.
func (g *generator) refreshSlots() (code []*scope.Member) {
	for _, s := range g.history.slots {
		if s.compiled.Names == nil || !g.history.affects(g.Rebound, s.compiled) {
			continue
		}
		f := fill{slot: s, dependencies: g.StoredDependencies(s.stored, s.kind != immovable), code: g.extra(s.stored)}
		if f.dependencies.Digest == s.compiled.Digest {
			continue
		}
		if f.code != nil {
			g.functions[g.Object(f.code)] = fmt.Sprint(mark, s.name, mark, "00", s.number)
			g.slotOf[f.code], code = s, append(code, f.code)
		}
		f.note = g.note(f)
		step := g.lastNewVariable(f.dependencies)
		g.fills[step] = append(g.fills[step], f)
	}
	return code
}

// extra returns the member for stored code, or nil if that does not compile.
func (g *generator) extra(stored *scope.Stored) *scope.Member {
	if i := slices.IndexFunc(g.Extras, func(m *scope.Member) bool { return m.Stored == stored }); i >= 0 {
		return g.Extras[i]
	}
	return nil
}

// lastNewVariable returns the step that must run before some code can see its variables, or nil.
func (g *generator) lastNewVariable(d scope.Dependencies) *scope.Member {
	for _, step := range slices.Backward(g.Steps) {
		if slices.ContainsFunc(step.Bindings, func(b *scope.Binding) bool { return b.New && d.Names[b.Name] }) {
			return step
		}
	}
	return nil
}

// note says that a slot's code runs as it was, or is empty if it does not.
func (g *generator) note(f fill) string {
	cause, outdated := g.Broken[f.slot.stored]
	if f.code != nil && f.slot.kind == forwarder {
		for _, callee := range f.code.Uses {
			if callee.Item.Kind == syntax.Method && callee.Outdated != nil {
				cause, outdated = *callee.Outdated, true
			}
		}
	}
	if !outdated && (f.slot.kind.recompiles() || f.dependencies.Digest == f.slot.first) {
		return ""
	}
	changed := slices.DeleteFunc(slices.Clone(g.Rebound), func(name string) bool { return !f.slot.compiled.Names[name] })
	slices.Sort(changed)
	names := strings.Join(slices.Compact(changed), " and ")
	if names == "" {
		names = "something that it uses"
	}
	note := fmt.Sprintf("%s: this function runs as it was before %s changed", f.slot.place, names)
	if !outdated {
		return note + ". Run its cell again to bring it up to date."
	}
	if f.slot.kind == forwarder && cause.Position.Filename == syntax.Generated {
		return note + ", since " + f.slot.name + " is gone or has another signature"
	}
	message, _, _ := strings.Cut(cause.Message, "\n")
	return note + ", since it no longer compiles: " + message
}

// fillSlots writes the fills that follow a step, or with nil those of the prologue.
func (g *generator) fillSlots(step *scope.Member) {
	for _, f := range g.fills[step] {
		code := "nil"
		if f.code != nil {
			code = g.objectName(g.Object(f.code))
		}
		g.print(g.slotName(f.slot), ".Fill(", code, ", ", strconv.Quote(f.note), ")\n")
	}
}

func (g *generator) slotName(s *slot) string {
	name := fmt.Sprint(mark, "slot", s.number)
	g.helpers[name] = fmt.Sprintf("//go:linkname %[1]s vars.slot%[2]d\nvar %[1]s %[3]sSlot", name, s.number, hook)
	return name
}

// slotFor returns a pointer to the slot for some code in the current member, whose text
// source writes. In a generic member each instance has a slot, and the types choose one.
func (g *generator) slotFor(o origin, source func(scope.Speller) string) (pointer string) {
	speller := g.PermanentSpeller(false)
	parameters := g.typeParameters(g.member)
	if len(parameters) == 0 {
		return "&" + g.store(o, source(speller))
	}
	key := func(arguments []string) string {
		var named []string
		for i, p := range parameters {
			if g.parameterNames[p] != "" {
				named = append(named, arguments[i])
			}
		}
		return "*func(" + commas(named) + ")"
	}
	cases := ""
	for _, in := range g.instances[g.member] {
		if label := "case " + key(in.code) + ":"; !strings.Contains(cases, label) {
			speller.Arguments = bind(parameters, in.permanent)
			cases += label + " return &" + g.store(o, source(speller)) + "\n"
		}
	}
	otherwise := hook + "Empty"
	if g.hasUnnamedInstance[g.member] {
		speller.Arguments, o.kind = nil, unnamed
		otherwise = g.store(o, source(speller))
	}
	chooser := fmt.Sprint(mark, "slots", len(g.helpers))
	g.helpers[chooser] = fmt.Sprintf("func %s(key interface{}) *%sSlot { switch key.(type) {\n%s}; return &%s }",
		chooser, hook, cases, otherwise)
	own := make([]string, len(parameters))
	for i, p := range parameters {
		own[i] = g.parameterNames[p]
	}
	return chooser + "((" + key(own) + ")(nil))"
}

// store returns the name of the slot for a function's text.
func (g *generator) store(o origin, text string) string {
	h, stored := g.history, g.Store(g.member, text)
	dependencies := func() scope.Dependencies { return g.StoredDependencies(stored, o.kind != immovable) }
	key := slotKey{code: stored.Key}
	if !o.kind.recompiles() {
		key.place, key.dependencies = o.place, dependencies().Digest
	}
	s := h.slotsByKey[key]
	if s == nil {
		s = &slot{number: len(h.slots) + 1}
		h.slots, h.slotsByKey[key] = append(h.slots, s), s
	}
	s.origin, s.stored = o, stored // errors then lead to the cell that ran last
	if s.compiled.Names == nil {
		first := dependencies()
		if stored.Outdated {
			first.Digest = scope.Digest{}
		}
		g.newSlots[s], s.first = first, first.Digest
	}
	return g.slotName(s)
}

// guard returns the code that hands a call over to a slot, if that is filled.
func guard(pointer string, c callText) string {
	call := fmt.Sprintf("(*%sf)(%s)", mark, commas(c.arguments))
	const format = "if §s := %s; §s.Filled() { if §f := (*func%s)(§s.Code()); §f != nil { %s } };"
	return markedf(format, pointer, c.signature(), c.first+c.returning(call))
}
