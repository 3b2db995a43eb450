package pages

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxLoadWarnings bounds the warnings about one script, as a whole library names many addresses.
const maxLoadWarnings = 3

func isOutside(u *url.URL) bool {
	return slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) || u.Scheme == "" && u.Host != ""
}

func (p *plan) allows(u *url.URL) bool {
	return slices.Contains(p.allow, cmp.Or(u.Scheme, "https")+"://"+strings.ToLower(u.Host))
}

// warnIfOutside reports whether address is on the web, and warns unless it is allowed.
func (d *draft) warnIfOutside(address string) bool {
	u, err := url.Parse(address)
	if err != nil || !isOutside(u) {
		return false
	}
	if !d.allows(u) {
		d.warn("it wants %.100s, but a page loads nothing from outside", address)
	}
	return true
}

// quotedAddress matches an address on the web in CSS or a script, and before it
// any sign that it is only a link or a name.
var quotedAddress = sync.OnceValue(func() *regexp.Regexp {
	const harmless, quote = `href\s*=\s*\\?|\$schema["']?:\s*`, `["'\x60]|url\(`
	return regexp.MustCompile(`(` + harmless + `)?(?:` + quote + `)((?:\w+:)?//[\w-]+[.:][^\s"'\x60)\\]*)`)
})

// warnOfLoads takes code to want every address that it quotes, as there is no
// telling what a script will do with one.
func (d *draft) warnOfLoads(code string) {
	if !strings.Contains(code, "//") {
		return
	}
	limit := len(d.warnings) + maxLoadWarnings
	for _, match := range quotedAddress().FindAllStringSubmatch(code, -1) {
		isNamespace := strings.HasPrefix(match[2], "http://www.w3.org/")
		if match[1] == "" && !isNamespace && len(d.warnings) < limit {
			d.warnIfOutside(match[2])
		}
	}
}
