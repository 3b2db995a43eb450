package sitedir

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type failer interface{ Fatal(...any) }

func contents(t failer, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != manifestName {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func put(t failer, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// A user edits and adds files between builds. The folder must always hold the
// user's files and one whole site, and nothing else.
func TestOnlyItsOwnFilesChange(t *testing.T) {
	name := rapid.SampledFrom([]string{"index.html", "a.html", "files/b.png", "files/c.png", "CNAME"})
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		site, users := map[string]string{}, map[string]string{}
		for range 6 {
			if rapid.IntRange(0, 2).Draw(r, "actor") == 0 {
				edited := name.Draw(r, "edited")
				users[edited] = "the user's"
				put(r, filepath.Join(dir, edited), users[edited])
				continue
			}
			next := rapid.MapOf(name, rapid.SampledFrom([]string{"old", "new"})).Draw(r, "site")
			files, clash := map[string][]byte{}, false
			for name, text := range next {
				files[name], clash = []byte(text), clash || users[name] != ""
			}
			if err := Write(dir, files); (err != nil) != clash {
				r.Fatalf("got %v with clash = %t", err, clash)
			} else if err == nil {
				site = next
			}
			want := maps.Clone(site)
			maps.Copy(want, users)
			if got := contents(r, dir); !maps.Equal(got, want) {
				r.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestFailureLeavesTheOldSite(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := Write(dir, map[string][]byte{"a.css": []byte("old")}); err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Join(dir, "file"), "in the way")
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	before := contents(t, dir)
	for _, bad := range []string{"file/x", "link", "link/x", "new/" + strings.Repeat("x", 300) + "/x"} {
		err := Write(dir, map[string][]byte{"a.css": []byte("new"), bad: nil})
		if got := contents(t, dir); err == nil || !maps.Equal(got, before) || len(contents(t, outside)) > 0 {
			t.Errorf("writing %.20s gave %v and left %v", bad, err, got)
		}
	}
}
