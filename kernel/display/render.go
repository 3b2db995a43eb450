package display

import (
	"encoding/json"
	"fmt"
	"image"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/mapread"
)

const (
	mimePlain    = "text/plain"
	mimeHTML     = "text/html"
	mimeMarkdown = "text/markdown"
	mimeLaTeX    = "text/latex"
	mimeSVG      = "image/svg+xml"
	mimePNG      = "image/png"
)

// maxFormBytes bounds one form of a value. Markup cannot be cut and stay
// valid, so a larger form is left out.
const maxFormBytes = 16 << 20

// An Output holds the forms of one value, by MIME type, among which a front end
// picks the richest that it knows. Text is a string, binary data a []byte, and
// JSON anything that encodes.
type Output struct {
	Data, Metadata map[string]any
}

// MIMEBundle makes an Output display as itself.
func (o Output) MIMEBundle() (data, metadata map[string]any) { return o.Data, o.Metadata }

// As marks text as being of a MIME type, such as "text/html", for [Show],
// [Live] and [View.Update].
func As(mimeType, text string) Output {
	data := object{mimeType: text, mimePlain: text}
	switch {
	case strings.HasSuffix(mimeType, "/json") || strings.HasSuffix(mimeType, "+json"):
		data[mimeType] = json.RawMessage(text) // front ends want the value, not its text
	case strings.HasPrefix(mimeType, "image/"):
		data[mimePlain] = "image" // which is also its alt text
	}
	return Output{Data: data}
}

// Alt returns the display of v with a description, for those who cannot see
// its picture.
func Alt(v any, description string) Output {
	out := Render(v)
	out.Data[mimePlain] = description
	out.Metadata["alt"] = description
	for mimeType := range out.Data {
		if strings.HasPrefix(mimeType, "image/") {
			var facts object
			_ = json.Unmarshal(encode(out.Metadata[mimeType]), &facts) // keeps the size, if it has one
			if facts == nil {
				facts = object{}
			}
			facts["alt"] = description
			out.Metadata[mimeType] = facts
		}
	}
	return out
}

var registered sync.Map // reflect.Type to func(any) Output

// Register sets how values of the concrete type T display. It is for types of
// other packages, to which no method can be added.
func Register[T any](render func(T) Output) {
	registered.Store(reflect.TypeFor[T](), func(v any) Output { return render(v.(T)) })
}

// Render returns the forms of v. It takes the first of these that applies:
//
//   - the function registered for the type of v;
//   - a method MIMEBundle() (data, metadata map[string]any);
//   - all that v has of the methods HTML, Markdown, LaTeX and SVG, which return
//     a string, and PNG, which returns a []byte;
//   - an [image.Image], as a picture;
//   - a matrix, with gonum's methods Dims and At, as a grid;
//   - the rows of an SQL query, which it reads and closes, as a table;
//   - a slice or array of structs, maps or slices, as a table;
//   - a nested value, or decoded JSON, as a tree that folds.
//
// The result always encodes as JSON and always has "text/plain", which for an
// ordinary value is what [Plain] returns. Huge and cyclic values are cut short.
// If a method panics, the text says so.
func Render(v any) Output {
	out := Output{Data: object{}, Metadata: object{}}
	problems := out.fill(v)
	text, ok := out.Data[mimePlain].(string)
	if ok {
		text = shorten(text, maxTextBytes)
	} else {
		text = plain(reflect.ValueOf(v), maxTextBytes)
	}
	for _, problem := range problems {
		text += "\n(" + problem + ")"
	}
	out.Data[mimePlain] = text
	return out
}

// fill adds the rich forms of v, and says why any is missing.
func (o Output) fill(v any) (problems []string) {
	value := reflect.ValueOf(v)
	if !value.IsValid() {
		return nil
	}
	defer mapread.Release()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		// Like fmt, take a panic on a nil receiver to mean just nil.
		if r := recover(); r != nil && !isNilPointer(value) {
			cause := plain(reflect.ValueOf(r), maxCellBytes)
			problems = append(problems, "displaying this value panicked"+panicked.At()+": "+cause)
		}
	}()
	rich := richForms(value)
	for mimeType, form := range rich.Data {
		if raw, ok := form.([]byte); ok && (strings.HasPrefix(mimeType, "text/") || mimeType == mimeSVG) {
			form = string(raw)
		}
		if err := vet(form); err != nil && mimeType != mimePlain {
			problems = append(problems, fmt.Sprintf("%s is not shown: %v", mimeType, err))
			continue
		}
		o.Data[mimeType] = form
	}
	for key, entry := range rich.Metadata {
		if vet(entry) == nil {
			o.Metadata[key] = entry
		}
	}
	return problems
}

// vet reports why a form cannot be sent.
func vet(form any) error {
	var size int
	switch form := form.(type) {
	case string:
		size = len(form)
	case []byte:
		size = len(form)
	default:
		encoded, err := json.Marshal(form)
		if err != nil {
			return err
		}
		size = len(encoded)
	}
	if size > maxFormBytes {
		return fmt.Errorf("it is over the limit of %d MiB", maxFormBytes>>20)
	}
	return nil
}

func richForms(value reflect.Value) Output {
	if render, ok := registered.Load(value.Type()); ok {
		return render.(func(any) Output)(value.Interface())
	}
	v := withAllMethods(value)
	if v, ok := v.(interface {
		MIMEBundle() (data, metadata map[string]any)
	}); ok {
		data, metadata := v.MIMEBundle()
		return Output{data, metadata}
	}
	if data := ownForms(v); len(data) > 0 {
		return Output{Data: data}
	}
	switch v := v.(type) {
	case queryRows:
		return queryForms(v)
	case image.Image:
		return picture(v)
	case matrix[float64]:
		return matrixForms(v)
	case matrix[complex128]:
		return matrixForms(v)
	}
	if g, ok := table(value); ok {
		return Output{Data: object{mimeHTML: g.HTML()}}
	}
	return tree(value)
}

// withAllMethods returns a pointer to a copy of the value where that has more
// methods, as it has for a variable declared as "var m mat.Dense".
func withAllMethods(value reflect.Value) any {
	if reflect.PointerTo(value.Type()).NumMethod() <= value.NumMethod() {
		return value.Interface()
	}
	return addressable(value).Addr().Interface()
}

// addressable returns the value or, if it has no address, a copy that has.
func addressable(value reflect.Value) reflect.Value {
	if value.CanAddr() {
		return value
	}
	variable := reflect.New(value.Type()).Elem()
	variable.Set(value)
	return variable
}

func ownForms(v any) object {
	data := object{}
	if v, ok := v.(interface{ HTML() string }); ok {
		data[mimeHTML] = v.HTML()
	}
	if v, ok := v.(interface{ Markdown() string }); ok {
		data[mimeMarkdown] = v.Markdown()
	}
	if v, ok := v.(interface{ LaTeX() string }); ok {
		data[mimeLaTeX] = delimited(v.LaTeX())
	}
	if v, ok := v.(interface{ SVG() string }); ok {
		data[mimeSVG] = v.SVG()
	}
	if v, ok := v.(interface{ PNG() []byte }); ok {
		data[mimePNG] = v.PNG()
	}
	return data
}

// delimited puts a bare formula between the dollar signs that front ends need.
func delimited(formula string) string {
	bare := strings.NewReplacer(`\\`, "", `\$`, "").Replace(formula)
	if strings.Contains(bare, "$") || strings.Contains(bare, `\(`) || strings.Contains(bare, `\[`) {
		return formula
	}
	return "$$" + formula + "$$"
}

func isNilPointer(v reflect.Value) bool { return v.Kind() == reflect.Pointer && v.IsNil() }
