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

// Origins returns where each required module comes from: a module at its least
// version, which others may raise, or a folder and no version.
func (s *Set) Origins() map[string]module.Version {
	origins, replacements := map[string]module.Version{}, s.replacements()
	for path, version := range s.requirements() {
		origins[path] = originOf(module.Version{Path: path, Version: version}, replacements)
	}
	return origins
}

// Folders returns the source folder of each required module.
func (s *Set) Folders() map[string]string {
	folders := map[string]string{}
	for path, origin := range s.Origins() {
		folders[path] = s.folder(origin)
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

// Cells import this package without being asked to. It has not changed in years, while the
// latest version of its module raises x/sys, which would cost a notebook with bvt a restart.
const (
	constraintsPackage = "golang.org/x/exp/constraints"
	constraintsVersion = "v0.0.0-20231110203233-9a3e6036ecaa"
)

// Undemanding returns old versions for those of packages whose modules are better not taken at their latest.
func (s *Set) Undemanding(packages []string) map[string]string {
	owner := path.Dir(constraintsPackage)
	if !slices.Contains(packages, constraintsPackage) || s.requirements()[owner] != "" {
		return nil
	}
	return map[string]string{owner: constraintsVersion}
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
