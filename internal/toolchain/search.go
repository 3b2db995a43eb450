package toolchain

import (
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// PathVariable names the environment variable that lists folders to search
// after the PATH. A kernelspec sets it to Toolchain.Folders.
const PathVariable = "BVTLAB_PATH"

// usualFolders are where installers and package managers put compilers.
var usualFolders = []string{
	"/usr/local/go/bin", "/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/bin", "/usr/lib/go/bin", "/snap/bin",
}

// searchPath is the PATH on which tools are found and run. The C compiler
// needs it too, for its assembler and linker.
func searchPath() string {
	dirs := slices.Concat(filepath.SplitList(os.Getenv("PATH")), filepath.SplitList(os.Getenv(PathVariable)))
	if root := os.Getenv("GOROOT"); root != "" {
		dirs = append(dirs, filepath.Join(root, "bin"))
	}
	var unique []string
	for _, dir := range append(dirs, usualFolders...) {
		if filepath.IsAbs(dir) && !slices.Contains(unique, dir) {
			unique = append(unique, dir)
		}
	}
	return strings.Join(unique, string(os.PathListSeparator))
}

// programs yields each program of that name, or at that path, in search order.
func programs(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dirs := filepath.SplitList(searchPath())
		if filepath.IsAbs(name) {
			dirs = []string{""}
		}
		for _, dir := range dirs {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !yield(path) {
				return
			}
		}
	}
}

// Program returns the path of the program that the C compiler would run by that name.
func Program(name string) (string, error) {
	for path := range programs(name) {
		return path, nil
	}
	return "", fmt.Errorf("%s is not installed", name)
}

// FindCC returns the path and arguments of the C compiler that Go's CC setting
// names. If that is empty or one of Go's defaults, any usual compiler will do.
func FindCC(setting string) ([]string, error) {
	words := splitQuoted(setting)
	problem := "No C compiler is installed, and Go needs one to load cells."
	names := []string{"gcc", "clang", "cc"}
	switch {
	case len(words) == 0:
		words = []string{""}
	case slices.Contains(names, words[0]):
		names = slices.Insert(names, 0, words[0])
	default:
		problem = fmt.Sprintf("The C compiler that CC names, %s, is not installed.", words[0])
		names = words[:1]
	}
	for _, name := range names {
		for path := range programs(name) {
			return append([]string{path}, words[1:]...), nil
		}
	}
	return nil, &MissingError{Tool: "C compiler", Problem: problem, Remedy: InstallCC()}
}

// InstallCC says how to get a C compiler on this system.
func InstallCC() string {
	if runtime.GOOS == "darwin" {
		return "Install one with `xcode-select --install`."
	}
	return "Install gcc and the C library's headers: " +
		"`sudo apt install build-essential` on Debian and Ubuntu, `sudo dnf install gcc` on Fedora."
}

var quotedWord = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// splitQuoted splits a list as Go's tools do: at spaces, outside quotes that
// surround a whole word.
func splitQuoted(list string) (words []string) {
	for _, match := range quotedWord.FindAllStringSubmatch(list, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

// Quote joins words into one argument for Go's tools, such as that of -extldflags.
func Quote(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\n"):
		case strings.Contains(word, `"`):
			quoted[i] = "'" + word + "'"
		default:
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
