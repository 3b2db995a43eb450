// Package sitedir puts a site in a folder that may hold other things too.
//
// A manifest in the folder lists the files written there, with their checksums.
// Only a file that still matches is ever replaced or removed. New files are
// first written in full under other names, so that whatever is likely to fail
// does so while the old site is whole.
package sitedir

import (
	"crypto/rand"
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
)

const manifestName = ".bvtlab-site.json"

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
		return nil, fmt.Errorf("%s is damaged, so the site's files cannot be told from others: publish to an empty folder", filepath.Join(dir, manifestName))
	}
	return written, nil
}

// Wrote reports whether the file is part of a site in dir.
func Wrote(dir, file string) bool {
	written, _ := readManifest(dir) // without one, nothing is listed
	name, err := filepath.Rel(dir, file)
	return err == nil && written[filepath.ToSlash(name)] != nil
}

// Write makes files, by slash-separated name, the site in dir. It changes
// nothing if that would overwrite a file that an earlier Write did not leave.
func Write(dir string, files map[string][]byte) (err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	u := &update{root: root, staged: map[string]string{}}
	defer func() { err = errors.Join(err, u.discard(), root.Close()) }()
	if u.before, err = readManifest(dir); err != nil {
		return err
	}
	changed, after, err := u.plan(files)
	if err != nil {
		return err
	}
	during := maps.Clone(u.before)
	for _, name := range changed {
		if err := u.stage(name, files[name]); err != nil {
			return fmt.Errorf("writing to %s: %w", dir, err)
		}
		during[name] = slices.Concat(u.before[name], after[name])
	}
	if err := u.record(during); err != nil {
		return err
	}
	for _, name := range changed {
		if err := u.commit(name); err != nil {
			return err
		}
	}
	for name := range u.before {
		if _, ours, _ := u.inspect(name); ours && after[name] == nil {
			if err := root.Remove(name); err != nil {
				return err
			}
		}
	}
	return u.record(after)
}

type update struct {
	root   *os.Root
	before manifest
	staged map[string]string // final name to temporary name
}

// plan lists the files to write, pages last so that none is ever without its
// pictures, and returns the manifest that results.
func (u *update) plan(files map[string][]byte) (changed []string, after manifest, err error) {
	after = manifest{}
	var pages []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sum := checksum(files[name])
		current, ours, err := u.inspect(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || ours:
			after[name] = []string{sum}
		case err != nil:
			return nil, nil, fmt.Errorf("writing to %s: %w", u.root.Name(), err)
		case current != sum:
			reason := "bvtlab did not write it"
			if u.before[name] != nil {
				reason = "it was changed after bvtlab wrote it"
			}
			return nil, nil, fmt.Errorf("will not overwrite %s, as %s: move it away, or publish to another folder", filepath.Join(u.root.Name(), name), reason)
		}
		switch {
		case current == sum:
		case path.Ext(name) == ".html":
			pages = append(pages, name)
		default:
			changed = append(changed, name)
		}
	}
	return append(changed, pages...), after, nil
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

func (u *update) stage(name string, data []byte) error {
	if err := u.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	u.staged[name] = path.Join(path.Dir(name), ".bvtlab-"+rand.Text())
	return u.root.WriteFile(u.staged[name], data, 0o666)
}

func (u *update) commit(name string) error {
	if err := u.root.Rename(u.staged[name], name); err != nil {
		return err
	}
	delete(u.staged, name)
	return nil
}

func (u *update) discard() (err error) {
	for _, temporary := range u.staged {
		if e := u.root.Remove(temporary); !errors.Is(e, fs.ErrNotExist) {
			err = errors.Join(err, e)
		}
	}
	return err
}

func (u *update) record(m manifest) error {
	data, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return err
	}
	if err := u.stage(manifestName, append(data, '\n')); err != nil {
		return err
	}
	return u.commit(manifestName)
}
