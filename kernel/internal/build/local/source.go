package local

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"go/version"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
)

// A Module is what sets a package's language version.
type Module struct {
	// GoMod is the path of its go.mod file.
	GoMod string
	// GoVersion, as "1.22", stands in for the go line of a vendored module, which has no such file.
	GoVersion string
}

// A Source is what a package's folder held at one moment.
type Source struct {
	Dir    string
	Module Module
	// Digest changes with all that the compiler reads. It is empty if unknown.
	Digest string
	// Imports holds the paths that the files import, but for unsafe and C.
	Imports []string
	// ImportPlaces holds where the files import each path.
	ImportPlaces map[string][]token.Position
	// Foreign is "cgo" or "assembly" if the package is not Go alone.
	Foreign string
	// Err says why the folder is no package.
	Err error

	name     string
	goFiles  []string
	embedded map[string][]string // the files of each go:embed pattern
	language string
	stamps   stamps
	goMod    fileStamp
	// recovering is nil until Recovers needs it.
	recovering map[string]bool
}

// Read looks at the package in dir, with the files that the context selects.
func Read(context *build.Context, dir string, m Module) *Source {
	s := &Source{Dir: dir, Module: m}
	started := time.Now()
	p, err := context.ImportDir(dir, 0)
	if _, absent := os.Stat(dir); absent != nil {
		s.Err = fmt.Errorf("there is no folder %s", dir)
	} else if !isLeftToCompiler(p, err) {
		s.Err = err
	}
	s.name, s.goFiles = p.Name, p.GoFiles
	s.Imports = slices.DeleteFunc(p.Imports, func(path string) bool { return path == "unsafe" || path == "C" })
	s.ImportPlaces = p.ImportPos
	switch {
	case len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0:
		s.Foreign = "cgo"
	case len(p.SFiles)+len(p.SysoFiles) > 0:
		s.Foreign = "assembly"
	}
	folders, err := s.findEmbedded(p.EmbedPatterns)
	s.Err = errors.Join(s.Err, err)

	inputs := slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles,
		p.SFiles, p.SwigFiles, p.SwigCXXFiles, p.SysoFiles)
	for _, pattern := range slices.Sorted(maps.Keys(s.embedded)) {
		inputs = append(inputs, s.embedded[pattern]...)
	}
	// Stamped before they are read, the files cannot change unseen in between.
	others := slices.Concat(p.IgnoredGoFiles, p.IgnoredOtherFiles, p.InvalidGoFiles, folders, []string{"."})
	s.stamps = stamp(dir, started, append(others, inputs...))
	s.goMod = stamp(dir, started, []string{m.GoMod})[0]
	s.language = m.language()
	s.Digest = s.digest(inputs)
	return s
}

// isLeftToCompiler reports whether the compiler will find what ImportDir found, if
// that matters: it words a syntax error better, and does not read tests.
func isLeftToCompiler(p *build.Package, err error) bool {
	_, clash := errors.AsType[*build.MultiplePackageError](err)
	compiled := slices.Concat(p.GoFiles, p.CgoFiles)
	return !clash && len(compiled) > 0 && !slices.ContainsFunc(p.InvalidGoFiles, func(name string) bool {
		return !slices.Contains(compiled, name) && !strings.HasSuffix(name, "_test.go")
	})
}

// Edited returns the package as it is now, or nil if that is as it was.
func (s *Source) Edited(context *build.Context) *Source { return Edits(context, []*Source{s})[s] }

// Edits returns the present state of those packages that have changed.
func Edits(context *build.Context, sources []*Source) map[*Source]*Source {
	edits := map[*Source]*Source{}
	for _, s := range inDoubt(sources) {
		now := Read(context, s.Dir, s.Module)
		if now.Digest == s.Digest {
			s.stamps, s.goMod = now.stamps, now.goMod
		} else {
			edits[s] = now
		}
	}
	return edits
}

// Doubt makes the next call of Edited read the files.
func (s *Source) Doubt() { s.stamps = nil }

// CompiledSince records that the package was compiled from its files at some
// time after start. If one was written since, it counts as edited.
func (s *Source) CompiledSince(start time.Time) {
	if s.stamps.writtenSince(start) {
		s.Digest, s.stamps = "", nil
	}
}

func (s *Source) digest(names []string) string {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, s.language, s.Err)
	for _, name := range names {
		var size int64
		f, err := os.Open(filepath.Join(s.Dir, name))
		if err == nil {
			size, err = io.Copy(hash, f)
			_ = f.Close()
		}
		_, _ = fmt.Fprintln(hash, name, size, err)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// language returns the language version, as "go1.22".
func (m Module) language() string {
	data, _ := os.ReadFile(m.GoMod)
	if file, err := modfile.ParseLax(m.GoMod, data, nil); err == nil && file.Go != nil {
		return version.Lang("go" + file.Go.Version)
	}
	return version.Lang("go" + cmp.Or(m.GoVersion, "1.16")) // what the go command assumes
}
