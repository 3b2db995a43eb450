package catalog

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
)

// withListings returns the overlay that adds a local.ListingFile to those of
// some packages, and of all that they import, that the user can edit.
func (c *Catalog) withListings(paths []string) modules.Overlay {
	overlay, seen, folders := modules.Overlay{}, map[string]bool{}, c.modules.LocalFolders()
	for todo := slices.Clone(paths); len(todo) > 0; todo = todo[1:] {
		dir := folderOf(todo[0], folders)
		if dir == "" || seen[dir] {
			continue
		}
		seen[dir] = true
		source := local.Read(c.target.Context, dir, local.Module{})
		if source.CanHaveListing() {
			overlay[filepath.Join(dir, local.ListingFile)] = source.Listing(false)
		}
		todo = append(todo, source.Imports...)
	}
	return overlay
}

// folderOf returns where a package would be in the innermost of some modules, or "" if it is in none.
func folderOf(importPath string, folders map[string]string) string {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if root := folders[module]; root != "" {
			return filepath.Join(root, strings.TrimPrefix(importPath, module))
		}
	}
	return ""
}
