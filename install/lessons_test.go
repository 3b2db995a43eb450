package install

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/fstest"
)

func TestCopyLessonsKeepsEdits(t *testing.T) {
	lessons := fstest.MapFS{}
	for _, file := range []string{"data/a.csv", "deleted", "edited", "emptied", "linked", "untouched"} {
		lessons[file] = &fstest.MapFile{Data: []byte("original " + file)}
	}
	dir := filepath.Join(t.TempDir(), "new", "folder")
	in := func(file string) string { return filepath.Join(dir, file) }
	if first := must(CopyLessons(lessons, dir)); len(first.Pristine) != len(lessons) || first.Kept != nil {
		t.Fatalf("first copy: %+v", first)
	}

	check(os.Remove(in("deleted")))
	check(os.WriteFile(in("edited"), []byte("mine"), 0o644))
	check(os.Truncate(in("emptied"), 0))
	check(os.Remove(in("linked")))
	check(os.Symlink(in("elsewhere"), in("linked")))

	want := Copies{
		Pristine: []string{in("data/a.csv"), in("deleted"), in("untouched")},
		Kept:     []string{in("edited"), in("emptied"), in("linked")},
	}
	if got := must(CopyLessons(lessons, dir)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !holds(in("edited"), []byte("mine")) || !holds(in("emptied"), nil) || exists(in("elsewhere")) {
		t.Error("a file of the user's was written")
	}
	if !holds(in("deleted"), []byte("original deleted")) {
		t.Error("a deleted lesson did not come back")
	}
}
