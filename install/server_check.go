package install

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// A server is a Jupyter server, as it describes itself in the runtime folder.
type server struct {
	Token, Hostname string
	BaseURL         string `json:"base_url"`
	RootDir         string `json:"root_dir"`
	Port, PID       int
	Secure          bool
}

// A launch is what was asked of the server that has been started.
type launch struct {
	runtimeDir, token, dir string
	pid                    int
	started                time.Time
}

// await returns the address of the server, token included, once it takes
// requests. It is an error if the server is not what was asked for. Jupyter
// does not print the address when the token is not of its own making.
func (l launch) await(ctx context.Context) (string, error) {
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
		s, found := l.server()
		if !found {
			continue
		}
		status, err := s.statusWithoutToken(ctx)
		if err == nil {
			return s.address("lab?token=" + url.QueryEscape(l.token)), l.check(s, status)
		}
	}
}

// server finds the launch's description. A wrapper script hides the process's
// number, and a setting might replace the token, so either will do.
func (l launch) server() (s server, found bool) {
	files, _ := fs.Glob(os.DirFS(l.runtimeDir), "jpserver-*.json")
	for _, file := range files {
		file = filepath.Join(l.runtimeDir, file)
		if info, err := os.Stat(file); err != nil || info.ModTime().Before(l.started) {
			continue
		}
		text, err := os.ReadFile(file)
		if err == nil && json.Unmarshal(text, &s) == nil && (s.PID == l.pid || s.Token == l.token) {
			return s, true
		}
	}
	return s, false
}

func (l launch) check(s server, statusWithoutToken int) error {
	var fault string
	switch {
	case statusWithoutToken != http.StatusFound: // to the page that asks for it
		fault = "answers without a token"
	case s.Token != l.token:
		fault = "asks for another token"
	case s.Hostname != loopback:
		fault = "listens on " + s.Hostname
	case s.RootDir != l.dir:
		fault = "serves " + s.RootDir
	default:
		return nil
	}
	return fmt.Errorf("stopped JupyterLab, because it %s: look for the cause in the settings, "+
		"whose folders `jupyter --paths` lists", fault)
}

func (s server) address(path string) string {
	scheme := "http"
	if s.Secure {
		scheme = "https"
	}
	return scheme + "://" + net.JoinHostPort(loopback, strconv.Itoa(s.Port)) + s.BaseURL + path
}

// statusWithoutToken asks for JupyterLab as a stranger would. Asking the API
// would put a warning in the log.
func (s server) statusWithoutToken(ctx context.Context) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address("lab"), nil)
	if err != nil {
		return 0, err
	}
	// No proxy is asked, and as no secret is sent, a user's own certificate need not verify.
	direct := http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
