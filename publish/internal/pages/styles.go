package pages

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

var (
	// documentSelector matches a selector for the whole document, and the character before it.
	documentSelector = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[\s,}/])(?::root|html(?:\s+body)?|body)([\s,{>])`)
	})
	styleAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`url\([^)]*\)`) })
)

// styleElement confines an output's style sheet to the page's HTML outputs. Its
// rules for the whole document apply to each of those.
func styleElement(sheet string) *html.Node {
	sheet = documentSelector().ReplaceAllString(sheet, "$1:scope$2")
	return raw("<style>@scope (.rich) {"+strings.ReplaceAll(sheet, "</", `<\/`)+"}</style>", "")
}

// styleAddresses points the files that CSS names into the site.
func (d *draft) styleAddresses(css string) string {
	d.warnOfLoads(css)
	if !strings.Contains(css, "url(") {
		return css
	}
	return styleAddress().ReplaceAllStringFunc(css, func(call string) string {
		u, err := url.Parse(strings.Trim(strings.TrimPrefix(call, "url("), `"') `))
		if err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" {
			return call
		}
		target, err := d.linkedFile(u.Path)
		if err != nil {
			d.warn("%.100q is not shown: %v", u.Path, err)
			return "none"
		}
		return `url("` + withFragment(target, u.Fragment) + `")`
	})
}
