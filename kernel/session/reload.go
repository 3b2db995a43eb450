package session

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// maxNamed bounds a list of packages, as an edit may reach hundreds.
const maxNamed = 8

// reload brings the user's edited packages into the worker, and passes on what
// the builder has to say. A package that fails to reload fails only the cells
// that use it.
func (r *run) reload() error {
	if err := r.ready(); err != nil {
		return err
	}
	reload, err := r.builder.Reload(r.ctx, r.progress)
	if err != nil {
		return err
	}
	for _, notice := range r.builder.Notices(r.ctx) {
		r.front.warn(notice)
	}
	r.warnOfProblems(reload.Problems)
	if len(reload.Versions) == 0 {
		return nil
	}

	worker, paths := r.worker, slices.Sorted(maps.Keys(reload.Versions))
	stale, err := r.adoptVersions(reload.Versions)
	if worker.Death() != nil {
		return err // it has died, and the builder is busy with the next
	}
	switch {
	case err == nil:
		r.front.warn(reloadedLine(paths, stale))
	case r.ctx.Err() == nil:
		failure := r.explain(err)
		err = errors.New(strings.Join(slices.Concat([]string{failure.Error()}, failure.Traceback[1:],
			[]string{"If init cannot run a second time, %restart starts afresh."}), "\n"))
		r.warnOfOldCode(paths, err.Error())
	}
	r.builder.Reloaded(r.ctx, err)
	return r.ctx.Err()
}

// warnOfProblems gives a line to each cause, which packages share with their importers.
func (r *run) warnOfProblems(problems map[string]error) {
	byCause := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(problems)) {
		cause := problems[path].Error()
		byCause[cause] = append(byCause[cause], path)
	}
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		r.warnOfOldCode(byCause[cause], cause)
	}
}

// packageHeading is the line above a package's errors in what the go command prints.
var packageHeading = regexp.MustCompile(`# \S+\n`)

// warnOfOldCode leaves the details to the cells that use one of the packages.
func (r *run) warnOfOldCode(paths []string, cause string) {
	r.front.warn("Not reloaded, and so out of date: " + listOf(paths) + ". " + firstLine(cause))
}

// firstLine returns the start of an error, which may come from the go command.
func firstLine(cause string) string {
	first, _, _ := strings.Cut(packageHeading.ReplaceAllString(cause, ""), "\n")
	return first
}

func reloadedLine(paths []string, stale []*scope.Variable) string {
	line := "Reloaded " + listOf(paths) + "."
	if len(stale) == 0 {
		return line
	}
	names := make([]string, len(stale))
	for i, v := range stale {
		names[i] = v.Name + " (" + v.Cell + ")"
	}
	return line + " What the old code made may still be in " + strings.Join(names, ", ") + "."
}

func listOf(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return strings.Join(names, ", ")
}

// restart is the way to code that cannot be loaded beside its old version.
func (r *run) restart(celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	r.stopWorker()
	r.scope = r.scope.WithoutVariables()
	r.builder.Restarting()
	clear(r.unloadable)
	r.start()
	if len(r.ran) == 0 {
		return r.ready()
	}
	return r.replayAll()
}
