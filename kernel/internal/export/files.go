package export

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// A Target is the path of an exported program's file.
type Target string

// NewTarget fails if go would not run a file of that name, or if it holds anything
// that exporting would lose.
func NewTarget(path string) (Target, error) {
	name := filepath.Base(path)
	if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "._") {
		return "", fmt.Errorf("go would not run a file named %s: give a name such as analysis.go", name)
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	return Target(path), checkReplaceable(path, func() ([]byte, []byte, error) {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, nil, nil
		}
		content, err := os.ReadFile(path)
		return content, nil, err
	})
}

const mark = "// Exported from a notebook by bvtlab"

// header starts an exported program, and the go.mod of its module. The checksum
// tells whether the rest of the file was edited, or the others that go with it.
// Files in users' hands have this header, so it must stay recognised.
func header(rest, others []byte) []byte {
	return fmt.Appendf(nil, "%s (checksum %.4x).\n\n", mark, sha256.Sum256(slices.Concat(rest, others)))
}

// checkReplaceable fails unless path is absent or is as it was exported. read
// returns the file that has the header, and what else the checksum covers.
func checkReplaceable(path string, read func() (headed, others []byte, err error)) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	old, others, err := read()
	switch _, rest, _ := bytes.Cut(old, []byte("\n\n")); {
	case err != nil:
		return err
	case !bytes.HasPrefix(old, []byte(mark)):
		return fmt.Errorf("%s exists, and %%export did not write it: remove it or choose another name", path)
	case !bytes.HasPrefix(old, header(rest, others)):
		return fmt.Errorf("%s was edited after it was exported: remove it or choose another name", path)
	}
	return nil
}

func (t Target) folder() string { return filepath.Dir(string(t)) }

func (t Target) name() string { return filepath.Base(string(t)) }

// ModuleFolder is where the program's module goes. A go.mod beside the program
// would take in the user's other files, and change what notebooks there import.
func (t Target) ModuleFolder() string { return strings.TrimSuffix(string(t), ".go") + "_module" }

// Write writes the program's source and, unless that is nil, its module.
func (t Target) Write(source []byte, module map[string][]byte) error {
	if err := os.MkdirAll(t.folder(), 0o777); err != nil {
		return err
	}
	if module != nil {
		if err := writeModule(t.ModuleFolder(), module); err != nil {
			return err
		}
	}
	if t.hasNeighbours() { // they would clash as one package
		source = append([]byte("//go:build ignore\n\n"), source...)
	}
	return renameio.WriteFile(string(t), append(header(source, nil), source...), 0o666)
}

// hasNeighbours reports whether the folder has other Go files.
func (t Target) hasNeighbours() bool {
	entries, _ := os.ReadDir(t.folder()) // writing will report a folder that cannot be used
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return filepath.Ext(e.Name()) == ".go" && e.Name() != t.name()
	})
}

// writeModule replaces a folder by one that holds files.
func writeModule(folder string, files map[string][]byte) error {
	if err := checkReplaceable(folder, func() ([]byte, []byte, error) { return readModule(folder) }); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(filepath.Dir(folder), ".export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	fresh := filepath.Join(temp, "new")
	for name, content := range files {
		if name == "go.mod" {
			content = append(header(content, besidesGoMod(files)), content...)
		}
		path := filepath.Join(fresh, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	if err := os.Rename(folder, filepath.Join(temp, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(fresh, folder)
}

// readModule returns no go.mod for a folder that %export did not write.
func readModule(folder string) (goMod, others []byte, err error) {
	goMod, _ = os.ReadFile(filepath.Join(folder, "go.mod"))
	if !bytes.HasPrefix(goMod, []byte(mark)) {
		return nil, nil, nil
	}
	root, files := os.DirFS(folder), map[string][]byte{}
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	})
	return goMod, besidesGoMod(files), err
}

// besidesGoMod returns the names and checksums of a module's other files.
func besidesGoMod(files map[string][]byte) (list []byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != "go.mod" {
			list = fmt.Appendf(list, "%x %q\n", sha256.Sum256(files[name]), name)
		}
	}
	return list
}

// Steps returns the shell commands that build the program with flags, and run it.
func (t Target) Steps(hasModule bool, flags []string) []string {
	enter := command("cd", t.folder())
	if !hasModule {
		return []string{enter, command(slices.Concat([]string{"go", "run"}, flags, []string{"./" + t.name()})...)}
	}
	program := strings.TrimSuffix(t.name(), ".go") + ".bin"
	build := slices.Concat(
		[]string{"go", "build", "-C", "./" + filepath.Base(t.ModuleFolder())},
		flags, []string{"-o", "../" + program, "../" + t.name()})
	// A go.work further up would refuse a module that it does not list.
	return []string{enter, "GOWORK=off " + command(build...), command("./" + program)}
}

var plainWord = regexp.MustCompile(`^[\w./,=@+-]+$`)

// command quotes words for a POSIX shell.
func command(words ...string) string {
	var quoted []string
	for _, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}
