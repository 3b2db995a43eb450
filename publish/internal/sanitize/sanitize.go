// Package sanitize reduces a notebook's HTML to an allowlist of what cannot run.
// It does not judge addresses: whoever places the result in a page must.
package sanitize

import (
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
)

const (
	htmlElements = `a abbr acronym address article aside audio b bdi bdo big blockquote br button caption center cite code
		col colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header
		hgroup hr i iframe img input ins kbd label legend li mark meter nav nobr ol optgroup option output p picture pre
		progress q rp rt ruby s samp section select small source span strike strong sub summary sup table tbody td
		textarea tfoot th thead time tr track tt u ul var video wbr`
	svgElements = `svg g defs symbol use switch title desc metadata path rect circle ellipse line polyline polygon text
		tspan textpath image marker pattern mask clippath lineargradient radialgradient stop foreignobject filter feblend
		fecolormatrix fecomposite fedropshadow feflood fegaussianblur femerge femergenode feoffset animatemotion
		animatetransform`
	mathElements = `math semantics annotation mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom msub
		msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd`

	htmlAttributes = `id name class style title lang dir hidden role tabindex href target rel download src poster alt
		width height align valign bgcolor border cellpadding cellspacing nowrap colspan rowspan span scope headers color
		face size start reversed type value open checked selected disabled readonly multiple placeholder for label min max
		low high optimum step rows cols datetime controls loop muted autoplay playsinline kind srclang allowfullscreen
		aria-label aria-labelledby aria-describedby aria-hidden aria-roledescription`
	svgAttributes = `viewbox preserveaspectratio xlink:href xml:space x y x1 y1 x2 y2 cx cy fx fy r rx ry dx dy d points
		transform transform-origin rotate fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap
		stroke-linejoin stroke-dasharray stroke-dashoffset stroke-miterlimit opacity visibility display overflow
		font-family font-size font-style font-weight text-anchor text-decoration letter-spacing dominant-baseline
		alignment-baseline baseline-shift textlength lengthadjust startoffset clip-path clip-rule clippathunits mask
		filter marker-start marker-mid marker-end markerwidth markerheight markerunits refx refy orient offset
		stop-color stop-opacity gradientunits gradienttransform spreadmethod patternunits patterntransform
		vector-effect shape-rendering paint-order pointer-events in in2 result mode operator values stddeviation
		flood-color flood-opacity attributename from to by dur begin repeatcount path`
	mathAttributes = `mathvariant mathcolor displaystyle scriptlevel stretchy accent accentunder lspace rspace
		linethickness`
)

// wrappers are dropped without loss, as their content stays.
var wrappers = []string{"html", "head", "body", "main", "meta"}

var elements = sync.OnceValue(func() []string {
	return slices.Sorted(strings.FieldsSeq(htmlElements + " " + svgElements + " " + mathElements))
})

var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowNoAttrs().OnElements(elements()...)
	p.AllowAttrs(strings.Fields(htmlAttributes + " " + svgAttributes + " " + mathAttributes)...).Globally()
	p.AllowDataAttributes()
	return p
})

// A Result is HTML that has been cleaned, with an account of what it had.
type Result struct {
	Markup string
	// Styles holds the content of each style element. None is left in Markup.
	Styles []string
	// Dropped names the elements and event handlers that were removed.
	Dropped []string
	// Scripted says that scripts were among them.
	Scripted bool
}

// HTML cleans markup.
func HTML(markup string) Result {
	result := Result{Markup: policy().Sanitize(markup)}
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tag := tokens.Token()
		if tag.Data != "style" {
			result.inspect(tag)
		} else if tokens.Next() == html.TextToken {
			result.Styles = append(result.Styles, string(tokens.Text()))
		}
	}
	slices.Sort(result.Dropped)
	result.Dropped = slices.Compact(result.Dropped)
	return result
}

func (r *Result) inspect(tag html.Token) {
	if _, allowed := slices.BinarySearch(elements(), tag.Data); !allowed && !slices.Contains(wrappers, tag.Data) {
		r.Dropped = append(r.Dropped, "<"+tag.Data+">")
		r.Scripted = r.Scripted || tag.Data == "script"
	}
	for _, attribute := range tag.Attr {
		if strings.HasPrefix(attribute.Key, "on") || attribute.Key == "srcdoc" {
			r.Dropped = append(r.Dropped, attribute.Key)
			r.Scripted = true
		}
	}
}
