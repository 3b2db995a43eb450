package publish

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/publish/internal/paths"
)

// A file that changes during a run may be the author's edit, which calls for
// another run, or a notebook's own writing, which would call for runs without end.
// The system does not say which, so this file tells them apart.

// plainWrite matches a call such as os.WriteFile("a.txt", %%writefile a.txt or a
// shell's >a.txt, up to the end of the name.
var plainWrite = sync.OnceValue(func() *regexp.Regexp {
	const call = `\.(?:WriteFile|WriteCSV|Create|OpenFile|Save)\([^"\x60()\n]*["\x60]`
	return regexp.MustCompile(`(?m)(?:` + call + `|^%%writefile (?:-a )?|^!.*> ?)([^"\x60\n]+)`)
})

// adoptWrites takes from the snapshot after a run those files that the code
// plainly writes. Any other change may be the author's, and calls for a new run.
func (s snapshot) adoptWrites(after snapshot, code, dir string) {
	for _, match := range plainWrite().FindAllStringSubmatch(code, -1) {
		path := paths.Resolve(dir, strings.TrimSpace(match[1]))
		if digest, ok := after[path]; ok {
			s[path] = digest
		}
	}
}

// After so many batches in a row with files changing under them, the notebooks must
// be making the changes. The second limit is for a file that the author is working on.
const (
	maxRestless       = 3
	maxRestlessEdited = 50
)

// An unrest is a series of batches, each outdated by changes while it ran.
type unrest struct {
	batches int
	// edited holds the files whose change began the series, when nothing was running.
	edited []string
}

// endUnrest counts a batch that has ended. At the limit it takes the notebooks to be up to date.
func (w *watcher) endUnrest() {
	w.unrest.batches++
	limit := maxRestless
	var outdated []*watched
	for _, s := range w.sources {
		if s.run == nil || !s.hasCodeOf(s.run) || !w.isOutdated(s) {
			continue
		}
		outdated = append(outdated, s)
		if slices.ContainsFunc(w.rewrittenInputs(s), w.unrest.isEdited) {
			limit = maxRestlessEdited
		}
	}
	if len(outdated) > 0 && w.unrest.batches < limit {
		return
	}
	w.unrest = unrest{}
	for _, s := range outdated {
		w.status.say("warning: files change on every run, so %s does not run again for them", s.loaded.Path)
		s.run.inputs = w.disk.inputs(s.loaded)
	}
}

func (u unrest) isEdited(file string) bool { return slices.Contains(u.edited, file) }

// rewrittenInputs returns the files that are new or changed since a notebook's last run.
func (w *watcher) rewrittenInputs(s *watched) (files []string) {
	if s.run == nil {
		return nil
	}
	for file, digest := range w.disk.inputs(s.loaded) {
		if s.run.inputs[file] != digest {
			files = append(files, file)
		}
	}
	return files
}
