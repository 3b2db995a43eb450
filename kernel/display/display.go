// Package display shows rich output from a cell: values, markup, displays that
// update in place, progress bars and sliders.
//
// [Render] turns any value into a MIME bundle, by the methods that the value
// has, so a library can look good in a notebook without importing this package.
// The other functions send bundles to the front end. Outside a notebook they
// print plain text instead.
//
// Every worker links this package, so it imports the standard library only.
// Types that need more, such as gonum's plots, are added through [Register].
package display

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// Show displays each value as if it were the last expression of a cell.
func Show(values ...any) {
	for _, v := range values {
		show(output.Display, "", Render(v))
	}
}

// HTML displays markup as it is. Pass text from elsewhere through
// html.EscapeString first.
func HTML(markup string) { Show(As(mimeHTML, markup)) }

// Markdown displays Markdown, which may hold formulas between dollar signs.
func Markdown(text string) { Show(As(mimeMarkdown, text)) }

// LaTeX displays a formula. The dollar signs around it may be left out.
func LaTeX(formula string) { Show(As(mimeLaTeX, delimited(formula))) }

// Clear removes what the running cell has printed and displayed so far.
func Clear() { send("clear_output", object{"wait": false}) }

// A View is a display that can be replaced in place, also from a later cell or
// another goroutine.
type View struct{ id string }

// Live displays v and returns the View that shows it.
func Live(v any) *View {
	view := &View{id: newID()}
	show(output.Display, view.id, Render(v))
	return view
}

// Update replaces what the view shows.
func (view *View) Update(v any) { show(output.Update, view.id, Render(v)) }

// String keeps the view's random identifier out of saved outputs.
func (view *View) String() string { return "display.View" }

// object is a JSON object.
type object = map[string]any

func show(kind, id string, out Output) {
	if relay.Send == nil {
		fmt.Println(out.Data[mimePlain])
		return
	}
	content := object{"data": out.Data, "metadata": out.Metadata}
	if id != "" {
		content["transient"] = object{"display_id": id}
	}
	send(kind, content)
}

func send(kind string, content any) {
	if relay.Send != nil {
		relay.Send(relay.Message{Type: kind, Content: encode(content)})
	}
}

// encode is for values built here or vetted by Render, which always encode.
func encode(v any) json.RawMessage {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Errorf("display: %w", err))
	}
	return encoded
}

// newID is random because a front end remembers identifiers across restarts.
func newID() string { return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) }
