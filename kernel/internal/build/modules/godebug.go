package modules

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// placeInGoMod starts a complaint about the go.mod that Godebug writes, whose lines are not the user's.
var placeInGoMod = regexp.MustCompile(`(?s)^.*go\.mod:\d+: `)

// Godebug returns the runtime's defaults for a program of the user's module, in
// the form of GODEBUG: those that its go line and its godebug lines ask for.
func (s *Set) Godebug(ctx context.Context) (string, error) {
	p, newest := s.project, version.Lang(s.kit.Toolchain.Version)
	language := version.Lang(p.goVersion)
	if len(p.godebug) == 0 && (language == "" || language == newest) {
		return "", nil
	}
	goMod := fmt.Appendf(nil, "module defaults\n\ngo %s\n", strings.TrimPrefix(language, "go"))
	for _, setting := range p.godebug {
		goMod = fmt.Appendf(goMod, "godebug %s\n", setting)
	}
	const name = "defaults"
	dir, err := s.kit.Cached(ctx, "godebug", []string{string(goMod)}, func(dir string) error {
		result, err := s.run(ctx, goMod, nil, Command{
			Verb: "list", Args: []string{"-f", "{{.DefaultGODEBUG}}", "."}, Reach: Standard,
			Overlay: Overlay{"main.go": []byte("package main")},
		})
		if err != nil {
			return errors.New(placeInGoMod.ReplaceAllString(err.Error(), ""))
		}
		return os.WriteFile(filepath.Join(dir, name), result.Output, 0o600)
	})
	if err != nil {
		return "", err
	}
	defaults, err := os.ReadFile(filepath.Join(dir, name))
	return strings.TrimSpace(string(defaults)), err
}
