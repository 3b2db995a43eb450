package pages

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxFileBytes bounds a file that is copied into the site.
const maxFileBytes = 100 << 20

// link points an <a> into the site, or leaves just its text if it leads nowhere.
func (p *piece) link(n *html.Node) {
	href := strings.TrimSpace(attribute(n, "href"))
	if href == "" {
		return
	}
	target, err := p.destination(href)
	if err != nil {
		p.warn("the link to %.100s is left out: %v", href, err)
	}
	setAttribute(n, "href", target)
}

func (p *piece) destination(href string) (string, error) {
	u, err := url.Parse(href)
	switch {
	case err != nil:
		return "", errors.Unwrap(err)
	case slices.Contains([]string{"http", "https", "ftp", "mailto", "tel"}, u.Scheme), u.Scheme == "" && u.Host != "":
		return href, nil
	case u.Scheme == "attachment":
		return p.attachment(u)
	case u.Scheme != "":
		return "", fmt.Errorf("%s: addresses are not allowed", u.Scheme)
	}
	page, target := p.Page, ""
	if u.Path != "" {
		if page = p.site.byPath[p.locate(u.Path)]; page == nil {
			return p.linkedFile(u.Path)
		}
		target = page.URL
	}
	id := slug(u.Fragment)
	if id == "" {
		return cmp.Or(target, "#"), nil
	}
	p.site.fragments = append(p.site.fragments, fragment{from: p.Page, to: page, cell: p.cellNumber, id: id})
	return target + "#" + url.PathEscape(id), nil
}

// embed points the src of a picture or a recording into the site. What lies on
// the web becomes a link.
func (p *piece) embed(n *html.Node) {
	src := strings.TrimSpace(attribute(n, "src"))
	u, err := url.Parse(src)
	var target string
	switch {
	case strings.HasPrefix(src, "data:") && n.DataAtom != atom.Iframe:
		return
	case err != nil:
		err = errors.Unwrap(err)
	case u.Scheme == "http" || u.Scheme == "https" || u.Scheme == "" && u.Host != "":
		p.warn("%.100s is shown as a link, since a page loads nothing from outside", src)
		standIn := element(atom.A, html.Attribute{Key: "href", Val: src})
		if n.Parent.DataAtom == atom.A {
			standIn = element(atom.Span)
		}
		standIn.AppendChild(&html.Node{Type: html.TextNode, Data: cmp.Or(attribute(n, "alt"), src)})
		replace(n, standIn)
		return
	case n.DataAtom == atom.Iframe:
		err = errors.New("a page cannot hold another")
	case u.Scheme == "attachment":
		target, err = p.attachment(u)
	default:
		target, err = p.linkedFile(u.Path)
	}
	if err != nil {
		p.warn("%.100q is not shown: %v", src, err)
		replace(n, raw(html.EscapeString(attribute(n, "alt"))))
		return
	}
	setAttribute(n, "src", target)
}

func (p *piece) attachment(u *url.URL) (string, error) {
	unescaped, _ := url.PathUnescape(u.Opaque) // if it fails, the name was not escaped
	if p.cell != nil {
		for _, name := range []string{unescaped, u.Opaque} {
			attached, _ := p.cell.Attachment(name)
			if picture, ok := attached.Picture(); ok {
				return p.storePicture(picture), nil
			}
		}
	}
	return "", errors.New("the cell has no such picture attached")
}

// locate returns the absolute path of a file that the notebook names.
func (p *Page) locate(name string) string {
	if path.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(p.path), name)
}

// linkedFile copies a file into the site. A stray link must not put private
// files on the web, so it takes pictures from anywhere, and other files only
// from the notebook's folder, unless they are hidden.
func (p *Page) linkedFile(name string) (string, error) {
	file, err := filepath.EvalSymlinks(p.locate(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("there is no such file")
	}
	dir, dirErr := filepath.EvalSymlinks(filepath.Dir(p.path))
	info, statErr := os.Stat(file)
	if err := cmp.Or(err, dirErr, statErr); err != nil {
		return "", err
	}
	within, inside := strings.CutPrefix(file, dir+string(filepath.Separator))
	extension := strings.ToLower(filepath.Ext(file))
	isPicture := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"}, extension)
	switch {
	case extension == ".ipynb":
		return "", errors.New("that notebook is not being published")
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a file")
	case !isPicture && (!inside || strings.Contains("/"+within, "/.")):
		return "", errors.New("it is hidden, or outside the notebook's folder")
	case info.Size() > maxFileBytes:
		return "", fmt.Errorf("it is over the limit of %d MiB", maxFileBytes>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	return p.site.store(filepath.Base(file), data), nil
}
