package pages

import (
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// sandboxFile holds an output in a second frame, so that its scripts are
// confined even when the file is opened by itself. It is a file, and not part of
// the page, because a frame made from text inherits the page's ban on scripts.
const sandboxFile = `<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<title>Output</title>
<iframe sandbox="allow-scripts" title="Output" srcdoc="%s"
style="position: fixed; inset: 0; width: 100%%; height: 100%%; border: 0"></iframe>
`

// sandboxStart gives an output JupyterLab's type, and tells site.js its height.
// Content without a height of its own, such as a map, keeps the frame's. Content
// that follows the frame's, as with 100vh, would make it grow without end.
const sandboxStart = `<!DOCTYPE html>
<style>body { display: flow-root; margin: 0; font: 14px/1.5 system-ui, sans-serif }</style>
<script>
addEventListener("DOMContentLoaded", () => {
  let width = innerWidth, isEcho = false, echoes = 0;
  addEventListener("resize", () => {
    isEcho = innerWidth === width;
    width = innerWidth;
    setTimeout(() => (isEcho = false));
  });
  new ResizeObserver(() => {
    const height = document.documentElement.offsetHeight;
    const hasHeight = height > 0 || !document.body.querySelector(":not(script, style)");
    echoes = isEcho ? echoes + 1 : 0;
    if (hasHeight && echoes < 2) parent.parent.postMessage({ height }, "*");
  }).observe(document.documentElement);
});
</script>`

// sandbox returns a frame in which markup may run scripts, but can reach neither
// the page nor the web.
func (d *draft) sandbox(markup string) *html.Node {
	document, err := html.Parse(strings.NewReader(sandboxStart + markup))
	if err != nil {
		d.warn("its HTML is shown as text: %v", err)
		return printed("output", markup)
	}
	d.warnOfLoads(markup)
	for n := range document.Descendants() {
		d.inlineResource(n, "src")
		if n.DataAtom == atom.Link {
			d.inlineResource(n, "href")
		}
	}
	policy := "default-src 'unsafe-inline' 'unsafe-eval' data: blob: " +
		strings.Join(d.allow, " ") + "; form-action 'none'"
	file := fmt.Appendf(nil, sandboxFile, html.EscapeString(policy), html.EscapeString(innerHTML(document)))
	return element(atom.Iframe, "class", "sandbox", "sandbox", "allow-scripts", "title", "Interactive output",
		"src", d.href(d.store("output.html", file)))
}

// inlineResource replaces the address of a file by its content, as a sandbox can read no file.
func (d *draft) inlineResource(n *html.Node, key string) {
	address := strings.TrimSpace(attribute(n, key))
	u, err := url.Parse(address)
	if err != nil || d.warnIfOutside(address) || u.Scheme != "" || u.Path == "" {
		return
	}
	content, err := d.readLinked(u.Path)
	if err != nil {
		d.warn("%.100q is not loaded: %v", address, err)
		return
	}
	mimeType := strings.ReplaceAll(mime.TypeByExtension(path.Ext(u.Path)), " ", "")
	setAttribute(n, key, "data:"+mimeType+";base64,"+base64.StdEncoding.EncodeToString(content))
}

// frame replaces an author's iframe: a file goes in a sandbox, and a page on the
// web becomes a link unless it is allowed.
func (p *piece) frame(n *html.Node) {
	address := strings.TrimSpace(attribute(n, "src"))
	u, err := url.Parse(address)
	var content []byte
	switch {
	case err != nil:
	case p.allows(u):
		replace(n, element(atom.Iframe, "src", address, "title", attribute(n, "title"), "allowfullscreen", "",
			"width", attribute(n, "width"), "height", attribute(n, "height"),
			"sandbox", "allow-scripts allow-same-origin allow-popups"))
		return
	case isOutside(u):
		p.linkInstead(n, address)
		return
	case !strings.HasPrefix(mime.TypeByExtension(path.Ext(u.Path)), "text/html"):
		err = errors.New("it is not an HTML file")
	default:
		content, err = p.readLinked(u.Path)
	}
	if err != nil {
		p.warn("the frame of %.100q is not shown: %v", address, err)
		n.Parent.RemoveChild(n)
		return
	}
	replace(n, p.sandbox(string(content)))
}
