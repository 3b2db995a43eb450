package local

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/mod/modfile"
)

// A Source is what a package's folder held at one moment.
type Source struct {
	Dir string
	// GoMod is the path of the go.mod file that sets the package's language version.
	GoMod string
	// Digest changes with all that the compiler reads. It is empty if unknown.
	Digest string
	// Imports holds the paths that the files import, but for unsafe and C.
	Imports []string
	// Foreign is "cgo" or "assembly" if the package is not Go alone.
	Foreign string
	// Err says why the folder is no package.
	Err error

	name     string
	goFiles  []string
	embedded map[string][]string // the files of each go:embed pattern
	language string
	stamps   stamps
}

// Read looks at the package in dir, with the files that the context selects.
func Read(context *build.Context, dir, goMod string) *Source {
	s := &Source{Dir: dir, GoMod: goMod}
	started := time.Now()
	p, err := context.ImportDir(dir, 0)
	// A syntax error is left to the compiler, which words it better.
	if _, clash := errors.AsType[*build.MultiplePackageError](err); clash || len(p.GoFiles)+len(p.CgoFiles) == 0 {
		s.Err = err
	}
	s.name, s.goFiles = p.Name, p.GoFiles
	s.Imports = slices.DeleteFunc(p.Imports, func(path string) bool { return path == "unsafe" || path == "C" })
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
	s.stamps = stamp(dir, started, slices.Concat(inputs, p.IgnoredGoFiles, p.InvalidGoFiles, folders, []string{".", goMod}))
	s.language = languageOf(goMod)
	s.Digest = s.digest(inputs)
	return s
}

// Edited returns the package as it is now, or nil if that is as it was.
func (s *Source) Edited(context *build.Context) *Source {
	if s.stamps.hold(s.Dir) {
		return nil
	}
	now := Read(context, s.Dir, s.GoMod)
	if now.Digest != s.Digest {
		return now
	}
	s.stamps = now.stamps
	return nil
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

// languageOf returns the language version that a go.mod sets, as "go1.22".
func languageOf(goMod string) string {
	data, _ := os.ReadFile(goMod)
	if file, err := modfile.ParseLax(goMod, data, nil); err == nil && file.Go != nil {
		return version.Lang("go" + file.Go.Version)
	}
	return "go1.16" // what the go command assumes
}
