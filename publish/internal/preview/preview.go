// Package preview serves a site from memory while it is being written, and has
// the browser reload a page when there is a new one.
package preview

import (
	"bytes"
	"cmp"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

//go:embed preview.js
var script []byte

// These are hidden names, which no source's page can have.
const (
	scriptName = ".preview.js"
	eventsName = ".events"
)

const placeholder = `<!DOCTYPE html><meta charset="utf-8"><title>%s</title><body><p>%[1]s</p></body>`

// A Server shows the latest site that it was given.
type Server struct {
	http *http.Server

	mu    sync.Mutex
	files map[string][]byte
	pages []string
	state state
	// changed is closed, and replaced, whenever state changes.
	changed chan struct{}
}

// A state is what preview.js is told.
type state struct {
	Version string `json:"version"`
	Error   string `json:"error"`
	Busy    bool   `json:"busy"`
}

// Serve answers on listener until Close.
func Serve(listener net.Listener) *Server {
	s := &Server{changed: make(chan struct{})}
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // it ends with Close
	return s
}

// Close stops the server, and closes its listener.
func (s *Server) Close() error { return s.http.Close() }

// Show replaces the site, and reports whether it differs from the last. pages
// names the files to reload, besides index.html.
func (s *Server) Show(files map[string][]byte, pages []string) (changed bool) {
	s.update(func() {
		changed = !maps.EqualFunc(s.files, files, bytes.Equal)
		if changed {
			s.files, s.pages, s.state.Version = files, pages, rand.Text()
		}
	})
	return changed
}

// Files returns the site that is being shown.
func (s *Server) Files() map[string][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files
}

// SetStatus shows err over every page, unless it is nil, and says whether newer
// outputs are on their way.
func (s *Server) SetStatus(err error, busy bool) {
	s.update(func() {
		s.state.Error, s.state.Busy = "", busy
		if err != nil {
			s.state.Error = err.Error()
		}
	})
}

func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.state
	change()
	if s.state != before {
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page on the web could point a name of its own at this address, and read the drafts.
	if host := (&url.URL{Host: r.Host}).Hostname(); host != "127.0.0.1" && host != "localhost" {
		http.Error(w, "This preview answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	switch name {
	case eventsName:
		s.serveEvents(w, r)
	case scriptName:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(script))
	default:
		s.serveFile(w, r, name)
	}
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	s.mu.Lock()
	content, exists := s.files[name]
	isPage, version := name == "index.html" || slices.Contains(s.pages, name), s.state.Version
	s.mu.Unlock()
	tag := fmt.Appendf(nil, `<script src="/%s" data-version="%s"></script>`, scriptName, version)
	switch {
	case !exists:
		message := "There is no such page."
		if version == "" {
			message = "The site is being built."
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(append(fmt.Appendf(nil, placeholder, message), tag...)) // the browser may have gone
		return
	case isPage:
		content = slices.Concat(content, tag)
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		s.mu.Lock()
		event, _ := json.Marshal(s.state) // it always encodes
		changed := s.changed
		s.mu.Unlock()
		_, err := fmt.Fprintf(w, "data: %s\n\n", event)
		if cmp.Or(err, http.NewResponseController(w).Flush()) != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
