package export

import (
	"go/build/constraint"
	"go/token"
	"regexp"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// comments are what was typed around an item.
type comments struct {
	// above is whole lines, blank ones too, and beside ends the item's last line.
	above, beside string
}

func (c comments) around(text string) string { return c.above + text + c.beside + "\n" }

var packageClause = regexp.MustCompile(`(?m)^package \w+`)

// readComments records the comments of each item, and returns those that belong to
// none that the program keeps as it is: the ones by the package clause and imports,
// and those at the end.
func (e *exporter) readComments(c Cell, items []*syntax.Item) (opening, closing string) {
	var previous *syntax.Item
	from := 0
	gap := func(to int) (above string) {
		beside, above := commentsIn(c.Text[from:to], previous != nil)
		switch {
		case previous == nil:
		case previous.Kind != syntax.Import:
			e.comments[previous.Start] = comments{e.comments[previous.Start].above, beside}
		case beside != "":
			opening += "// " + previous.Text + ":" + strings.TrimPrefix(beside, " //") + "\n"
		}
		return above
	}
	if len(items) > 0 {
		if clause := packageClause.FindStringIndex(c.Text[:items[0].Start.Offset-c.Start.Offset]); clause != nil {
			opening, from = strings.TrimSpace(gap(clause[0]))+"\n", clause[1]
		}
	}
	for _, it := range items {
		above := gap(it.Start.Offset - c.Start.Offset)
		if it.Kind != syntax.Import {
			e.comments[it.Start] = comments{above: above}
		} else if remark := strings.TrimSpace(above); remark != "" {
			opening += remark + "\n"
		}
		previous, from = it, it.Start.Offset-c.Start.Offset+len(it.Text)
	}
	closing = gap(len(c.Text))
	return opening, strings.TrimRight(closing, "\n")
}

// commentsIn splits the comments between two items into those on the line of the
// first and the rest, among which it keeps blank lines.
func commentsIn(gap string, follows bool) (beside, above string) {
	from := 0
	skipTo := func(offset int) {
		hasBlankLine := strings.Count(gap[from:offset], "\n") > 1
		if hasBlankLine && (follows || above != "") && !strings.HasSuffix(above, "\n\n") {
			above += "\n"
		}
		from = offset
	}
	for t := range celltext.TokensAndComments(gap) {
		skipTo(t.Offset)
		switch {
		case t.Kind != token.COMMENT || constraint.IsGoBuild(t.Text) || constraint.IsPlusBuild(t.Text):
		case follows && !strings.Contains(gap[:t.Offset], "\n"):
			beside += " " + t.Text
		default:
			above += "\t" + t.Text + "\n" // in the first column, gofmt would take it for a doc comment
			from += len(t.Text)
		}
	}
	skipTo(len(gap))
	return beside, above
}
