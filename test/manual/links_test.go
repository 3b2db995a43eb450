package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

var (
	code        = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	localLink   = regexp.MustCompile(`\]\(([^:)#]*)#?([^:)]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// hasAnchor reports whether a page has a heading to which GitHub gives that address.
func hasAnchor(page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(string(bvt.Must(os.ReadFile(page))), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := append(bvt.Must(filepath.Glob("../../*.md")), bvt.Must(filepath.Glob("../../docs/*.md"))...)
	linked := map[string]bool{}
	for _, page := range pages {
		prose := code.ReplaceAllString(string(bvt.Must(os.ReadFile(page))), "")
		for _, link := range localLink.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			linked[target] = true
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasAnchor(target, anchor) {
				t.Errorf("%s: nothing is at %s", page, link[0][1:])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] && filepath.Base(page) != "README.md" {
			t.Errorf("no page links to %s", page)
		}
	}
}
