package modules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/bvtlab/bvtlab/internal/cache"
)

// A patch changes what the go command sees of a module, without writing to it.
type patch struct {
	origin module.Version // see originOf
	files  Overlay
	// The go command refuses an overlay within the module cache, so a downloaded
	// module is replaced by this symbolic link to its folder there.
	symlink string
}

// Patch makes later go commands see changes, by file name, in a package's folder.
func (s *Set) Patch(m module.Version, dir string, changes Overlay) error {
	p, origin := s.patches[m], originOf(m, s.replacements())
	if p.origin != origin {
		p = patch{origin: origin, files: Overlay{}}
	}
	if root := s.folder(origin); origin.Version != "" {
		p.symlink = filepath.Join(s.kit.Temp, "patched-"+cache.Key(origin.String()))
		if err := os.Symlink(root, p.symlink); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		dir = p.symlink + strings.TrimPrefix(dir, root)
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil {
			p.files[filepath.Join(p.symlink, "go.mod")] = fmt.Appendf(nil, "module %q\n", m.Path)
		}
	}
	for name, content := range changes {
		if _, again := p.files[filepath.Join(dir, name)]; again {
			return fmt.Errorf("%s has been patched already", dir)
		}
		p.files[filepath.Join(dir, name)] = content
	}
	s.patches[m] = p
	return nil
}

// applyPatches adds the patches to an overlay, and returns the replacements that go with them.
func (s *Set) applyPatches(overlay Overlay) map[module.Version]module.Version {
	replacements := s.replacements()
	for m, p := range s.patches {
		if originOf(m, replacements) != p.origin {
			continue
		}
		maps.Copy(overlay, p.files)
		if p.symlink != "" {
			replacements[m] = module.Version{Path: p.symlink}
		}
	}
	return replacements
}

// Unpatched returns the lasting name of a folder that the go command has listed
// in a module. If that differs from dir, it also returns the downloaded version.
func (s *Set) Unpatched(m module.Version, dir string) (lasting, version string) {
	p := s.patches[m]
	if rest, patched := strings.CutPrefix(dir, p.symlink); patched && p.symlink != "" {
		return s.folder(p.origin) + rest, p.origin.Version
	}
	return dir, ""
}

// originOf returns where a module comes from: a module and its version, or a
// folder and no version.
func originOf(m module.Version, replacements map[module.Version]module.Version) module.Version {
	return cmp.Or(replacements[m], replacements[module.Version{Path: m.Path}], m)
}
