// Package sitedir puts a site in a folder that may hold other things too.
//
// A manifest in the folder lists the files written there, with their checksums.
// Only a file that still matches is ever replaced or removed. Every file is
// written in full before any is replaced, so that whatever is likely to fail
// does so while the old site is whole.
package sitedir

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/bvtlab/bvtlab/publish/internal/parallel"
)

const manifestName = ".bvtlab-site.json"

// writers is how many files are written at once, to overlap the waits as each is synced.
const writers = 16

// A manifest maps each file's name to the checksums of what was written to it.
// It has two during an update, which may be cut short at any point.
type manifest map[string][]string

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func readManifest(dir string) (manifest, error) {
	written := manifest{}
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return written, nil
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &written); err != nil || written == nil {
		const format = "%s is damaged, so the site's files cannot be told from others: publish to an empty folder"
		return nil, fmt.Errorf(format, filepath.Join(dir, manifestName))
	}
	return written, nil
}

// Files returns the paths of the files that make up a site in dir, if there is one.
func Files(dir string) (paths []string) {
	written, _ := readManifest(dir) // without one, nothing is listed
	for name := range written {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// Write makes files, by slash-separated name, the site in dir. It changes
// nothing if that would overwrite a file that an earlier Write did not leave.
func Write(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	u := &update{root: root, files: files, after: manifest{}}
	u.before, err = readManifest(dir)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := u.plan(name); err != nil {
			return err
		}
	}
	if err := u.apply(); err != nil {
		return fmt.Errorf("writing to %s: %w", dir, err)
	}
	return nil
}

type update struct {
	root          *os.Root
	files         map[string][]byte
	before, after manifest
	// added and replaced name the files to write.
	added, replaced []string
}

func (u *update) plan(name string) error {
	sum := checksum(u.files[name])
	current, ours, err := u.inspect(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		u.added = append(u.added, name)
	case err != nil:
		return fmt.Errorf("writing to %s: %w", u.root.Name(), err)
	case !ours && current == sum: // the user's file will do, and stays theirs
		return nil
	case !ours:
		reason := "bvtlab did not write it"
		if u.before[name] != nil {
			reason = "it was changed after bvtlab wrote it"
		}
		const format = "will not overwrite %s, as %s: move it away, or publish to another folder"
		return fmt.Errorf(format, filepath.Join(u.root.Name(), name), reason)
	case current != sum:
		u.replaced = append(u.replaced, name)
	}
	u.after[name] = []string{sum}
	return nil
}

func (u *update) apply() (err error) {
	during := maps.Clone(u.before)
	for _, name := range slices.Concat(u.added, u.replaced) {
		during[name] = slices.Concat(u.before[name], u.after[name])
	}
	if err := u.record(during); err != nil {
		return err
	}
	staged := make([]*renameio.PendingFile, len(u.replaced))
	defer func() {
		for _, file := range staged {
			if file != nil {
				err = errors.Join(err, file.Cleanup())
			}
		}
	}()
	// Nothing in the old site leads to an added file, so those need not wait.
	err = parallel.Each(len(u.added), writers, func(i int) error { return u.write(u.added[i], u.files[u.added[i]]) })
	for i := 0; i < len(staged) && err == nil; i++ {
		staged[i], err = u.stage(u.replaced[i], u.files[u.replaced[i]])
	}
	if err != nil {
		return errors.Join(err, u.removeAllBut(during, u.before), u.record(u.before))
	}
	err = parallel.Each(len(staged), writers, func(i int) error { return staged[i].CloseAtomicallyReplace() })
	if err != nil {
		return err
	}
	if err := u.removeAllBut(u.before, u.after); err != nil {
		return err
	}
	return u.record(u.after)
}

// removeAllBut removes the files of a manifest that are still as written and
// that keep does not list, and the folders that this empties.
func (u *update) removeAllBut(all, keep manifest) error {
	for name, sums := range all {
		if keep[name] != nil {
			continue
		}
		if sum, _, _ := u.inspect(name); !slices.Contains(sums, sum) {
			continue
		}
		if err := u.root.Remove(name); err != nil {
			return err
		}
		for folder := path.Dir(name); u.isFolder(folder) && u.root.Remove(folder) == nil; {
			folder = path.Dir(folder)
		}
	}
	return nil
}

func (u *update) isFolder(name string) bool {
	info, err := u.root.Lstat(name)
	return name != "." && err == nil && info.IsDir()
}

// inspect returns the checksum of a regular file, and whether it is as written.
func (u *update) inspect(name string) (sum string, ours bool, err error) {
	info, err := u.root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return "", false, err
	}
	data, err := u.root.ReadFile(name)
	if err != nil {
		return "", false, err
	}
	sum = checksum(data)
	return sum, slices.Contains(u.before[name], sum), nil
}

func (u *update) stage(name string, data []byte) (*renameio.PendingFile, error) {
	if err := u.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return nil, err
	}
	file, err := renameio.NewPendingFile(name, renameio.WithRoot(u.root), renameio.WithPermissions(0o666))
	if err != nil {
		return nil, err
	}
	if _, err := file.Write(data); err != nil {
		return nil, errors.Join(err, file.Cleanup())
	}
	return file, nil
}

func (u *update) write(name string, data []byte) error {
	file, err := u.stage(name, data)
	if err != nil {
		return err
	}
	return errors.Join(file.CloseAtomicallyReplace(), file.Cleanup())
}

func (u *update) record(m manifest) error {
	data, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return err
	}
	return u.write(manifestName, append(data, '\n'))
}
