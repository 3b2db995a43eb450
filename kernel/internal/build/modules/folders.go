package modules

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// folder returns where the source of an origin is, or would be once downloaded.
func (s *Set) folder(origin module.Version) string {
	if origin.Version == "" {
		return origin.Path
	}
	// What cannot be escaped was never downloaded.
	escapedPath, _ := module.EscapePath(origin.Path)
	escapedVersion, _ := module.EscapeVersion(origin.Version)
	return filepath.Join(s.kit.Toolchain.Setting("GOMODCACHE"), escapedPath+"@"+escapedVersion)
}

// Folders returns the source folder of each required module.
func (s *Set) Folders() map[string]string {
	folders := map[string]string{}
	replacements := s.replacements()
	for path, version := range s.requirements() {
		folders[path] = s.folder(originOf(module.Version{Path: path, Version: version}, replacements))
	}
	return folders
}

// LocalFolders is like Folders, for the modules that the user can edit.
func (s *Set) LocalFolders() map[string]string {
	folders := maps.Clone(s.project.members)
	for old, with := range s.project.replaces {
		if with.Version == "" && old.Path != OwnPath {
			folders[old.Path] = with.Path
		}
	}
	return folders
}

// Moved returns the folder that a module has now, if that is not the one with
// the given go.mod file, and otherwise "".
func (s *Set) Moved(path, goMod string) string {
	if root := s.Folders()[path]; root != filepath.Dir(goMod) {
		return root
	}
	return ""
}

// IsMember reports whether a module is the user's own.
func (s *Set) IsMember(path string) bool { return s.project.members[path] != "" }

// NewestDownloaded finds in the module cache, for each of packages that no
// required module has, the newest version that has it. A release counts as
// newer than any pre-release, as it does for go get.
func (s *Set) NewestDownloaded(packages []string) map[string]string {
	found, folders := map[string]string{}, s.Folders()
	for _, importPath := range packages {
		for owner := importPath; owner != "."; owner = path.Dir(owner) {
			holdsPackage := func(root string) bool {
				_, err := os.Stat(filepath.Join(root, importPath[len(owner):]))
				return err == nil
			}
			root, required := folders[owner]
			if required && holdsPackage(root) {
				break
			}
			if required {
				continue
			}
			versions := slices.DeleteFunc(s.downloadedVersions(owner), func(version string) bool {
				return !holdsPackage(s.folder(module.Version{Path: owner, Version: version}))
			})
			if len(versions) > 0 {
				raise(found, owner, slices.MaxFunc(versions, compareForLatest))
				break
			}
		}
	}
	return found
}

func (s *Set) downloadedVersions(path string) (versions []string) {
	escaped, _ := module.EscapePath(path) // what cannot be escaped was never downloaded
	files, _ := os.ReadDir(filepath.Join(s.downloads(), escaped, "@v"))
	for _, file := range files {
		name, isSource := strings.CutSuffix(file.Name(), ".zip")
		if version, err := module.UnescapeVersion(name); isSource && err == nil {
			versions = append(versions, version)
		}
	}
	return versions
}

func compareForLatest(a, b string) int {
	rank := func(version string) int { return -min(len(semver.Prerelease(version)), 1) }
	return cmp.Or(rank(a)-rank(b), semver.Compare(a, b))
}
