package codegen

import (
	"fmt"
	"go/types"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A callText holds the parts of a function's header, and of a call that passes on its parameters.
type callText struct {
	parameters, arguments, results []string
	// first holds any statements that the arguments need.
	first string
}

func (c callText) signature() string {
	return "(" + commas(c.parameters) + ") (" + commas(c.results) + ")"
}

func (c callText) returning(call string) string {
	if len(c.results) == 0 {
		return call + "; return"
	}
	return "return " + call
}

// withoutReceiver returns the method's own part of a call.
func (c callText) withoutReceiver() callText {
	return callText{parameters: c.parameters[1:], arguments: c.arguments[1:], results: c.results}
}

const receiver = mark + "r"

// passingOn spells a signature, with a receiver, if there is one, as its first parameter.
func passingOn(receiverType types.Type, sig *types.Signature, speller scope.Speller) (c callText, ok bool) {
	ok = true
	spell := func(t types.Type) string {
		text, spellable := speller.Spell(t)
		ok = ok && spellable
		return text
	}
	if receiverType != nil {
		c.parameters, c.arguments = []string{receiver + " " + spell(receiverType)}, []string{receiver}
	}
	for i := range sig.Params().Len() {
		name, t := fmt.Sprint(mark, "a", i), sig.Params().At(i).Type()
		parameter, argument := name+" "+spell(t), name
		if sig.Variadic() && i == sig.Params().Len()-1 {
			parameter, argument = name+" ..."+spell(t.(*types.Slice).Elem()), name+"..."
		}
		c.parameters, c.arguments = append(c.parameters, parameter), append(c.arguments, argument)
	}
	for result := range sig.Results().Variables() {
		c.results = append(c.results, spell(result.Type()))
	}
	return c, ok
}
