package pages

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// addresses points whatever n links to or loads into the site.
func (p *piece) addresses(n *html.Node) {
	if n.DataAtom == atom.A {
		p.link(n)
		return
	}
	for _, key := range []string{"poster", "src", "href"} {
		address := strings.TrimSpace(attribute(n, key))
		if address != "" && address[0] != '#' && n.Parent != nil {
			p.embed(n, key, address)
		}
	}
}

// link leaves just the text of a link that leads nowhere.
func (p *piece) link(n *html.Node) {
	href := strings.TrimSpace(attribute(n, "href"))
	target, err := p.destination(href)
	if err != nil {
		p.warn("the link to %.100s is left out: %v", href, err)
	}
	setAttribute(n, "href", target)
}

func (p *piece) destination(href string) (string, error) {
	// A heading such as "95% of cases" has a sign that is no escape.
	address, id, _ := strings.Cut(href, "#")
	if unescaped, err := url.PathUnescape(id); err == nil {
		id = unescaped
	}
	u, err := url.Parse(address)
	switch {
	case href == "" || href == "#" || strings.HasPrefix(href, "data:"): // which a browser only downloads
		return href, nil
	case err != nil:
		return "", errors.Unwrap(err)
	case isOutside(u) || slices.Contains([]string{"ftp", "mailto", "tel"}, u.Scheme):
		return href, nil
	case u.Scheme == "attachment":
		return p.attachment(u)
	case u.Scheme != "":
		return "", fmt.Errorf("%s: addresses are not allowed", u.Scheme)
	}
	page, target := p.name, ""
	if u.Path != "" {
		page = p.pageOf[p.locate(u.Path)]
		if page == "" {
			target, err = p.linkedFile(u.Path)
			if err != nil {
				return "", err
			}
			return withFragment(target, id), nil
		}
		target = p.href(page)
	}
	if id != "" {
		p.fragments = append(p.fragments, fragment{page: page, id: id, cellNumber: p.cellNumber})
	}
	return withFragment(target, id), nil
}

func withFragment(address, id string) string {
	if id == "" {
		return address
	}
	return address + "#" + url.PathEscape(id)
}

// embed points one address of a picture or a recording into the site. What lies
// on the web becomes a link.
func (p *piece) embed(n *html.Node, key, address string) {
	u, err := url.Parse(address)
	var target string
	switch {
	case strings.HasPrefix(address, "data:") || err == nil && p.allows(u):
		return
	case err != nil:
		err = errors.Unwrap(err)
	case isOutside(u):
		p.linkInstead(n, address)
		return
	case u.Scheme == "attachment":
		target, err = p.attachment(u)
	default:
		target, err = p.linkedFile(u.Path)
	}
	if err != nil {
		p.warn("%.100q is not shown: %v", address, err)
		replace(n, text(attribute(n, "alt")))
		return
	}
	setAttribute(n, key, target)
}

func (p *piece) linkInstead(n *html.Node, address string) {
	p.warn("%.100s is shown as a link, since a page loads nothing from outside", address)
	standIn := element(atom.A, "href", address)
	if n.Parent.DataAtom == atom.A {
		standIn = element(atom.Span)
	}
	replace(n, parent(standIn, text(cmp.Or(attribute(n, "alt"), address))))
}

func (p *piece) attachment(u *url.URL) (string, error) {
	unescaped, _ := url.PathUnescape(u.Opaque) // if it fails, the name was not escaped
	if p.cell != nil {
		for _, name := range []string{unescaped, u.Opaque} {
			attached, _ := p.cell.Attachment(name)
			if picture, ok := attached.Picture(); ok {
				return p.href(p.storePicture(picture)), nil
			}
		}
	}
	return "", errors.New("the cell has no such picture attached")
}
