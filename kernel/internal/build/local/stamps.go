package local

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A file may be written twice within one tick of the file system's clock, and
// keep its time. The coarsest clocks tick every two seconds.
const coarsestTick = 2 * time.Second

// stamps tell cheaply that no file of a folder has been written, added or
// removed. Asking the file system, unlike subscribing to its events, also works
// on network drives and in containers, and is never late.
type stamps []fileStamp

type fileStamp struct {
	name  string
	state fileState
	// fresh says that the file may change without changing its state.
	fresh bool
}

// A fileState is zero for a file that is absent.
type fileState struct {
	size, written int64
	// changed moves even when a tool such as cp -p sets the time of writing back.
	changed  int64
	inode    uint64
	isFolder bool
}

// stamp describes files, named relative to dir, that were listed after started.
func stamp(dir string, started time.Time, names []string) stamps {
	all := make(stamps, len(names))
	withFolder(dir, func(folder int) {
		for i, name := range names {
			state := stateOf(folder, name)
			written := time.Unix(0, state.written)
			fresh := written.After(started.Add(-coarsestTick)) && time.Until(written) < coarsestTick
			all[i] = fileStamp{name, state, fresh}
		}
	})
	return all
}

func (s fileStamp) holds(now fileState) bool { return !s.fresh && s.state == now }

// hold reports whether the files are certainly as they were.
func (all stamps) hold(dir string) (same bool) {
	withFolder(dir, func(folder int) {
		same = !slices.ContainsFunc(all, func(s fileStamp) bool { return !s.holds(stateOf(folder, s.name)) })
	})
	return same
}

// filesPerAsker makes a goroutine worth starting. Each file costs a system call, and
// on a network drive a round trip, so several goroutines ask at once.
const filesPerAsker = 128

// inDoubt returns those of sources whose files may have changed.
func inDoubt(sources []*Source) (doubted []*Source) {
	type share struct {
		source *Source
		stamps stamps
		holds  bool
	}
	var shares []*share
	var askers sync.WaitGroup
	ask := func(batch []*share) {
		for _, s := range batch {
			s.holds = s.stamps.hold(s.source.Dir)
		}
	}
	goMods, handedOut, files := map[string]fileState{}, 0, 0
	for _, s := range sources {
		if _, asked := goMods[s.goMod.name]; !asked {
			goMods[s.goMod.name] = stateOf(unix.AT_FDCWD, s.goMod.name)
		}
		if s.stamps == nil || !s.goMod.holds(goMods[s.goMod.name]) {
			doubted = append(doubted, s)
			continue
		}
		for some := range slices.Chunk(s.stamps, filesPerAsker) {
			shares, files = append(shares, &share{source: s, stamps: some}), files+len(some)
			if files >= filesPerAsker {
				batch := shares[handedOut:]
				askers.Go(func() { ask(batch) })
				handedOut, files = len(shares), 0
			}
		}
	}
	ask(shares[handedOut:])
	askers.Wait()
	for _, s := range shares {
		if !s.holds {
			doubted = append(doubted, s.source)
		}
	}
	return slices.Compact(doubted)
}

// writtenSince leaves out folders, in which notebooks are saved all the time.
func (all stamps) writtenSince(start time.Time) bool {
	return slices.ContainsFunc(all, func(s fileStamp) bool {
		written := time.Unix(0, s.state.written)
		return !s.state.isFolder && written.After(start) && written.Before(time.Now())
	})
}

// withFolder opens dir, which spares the system from following its path for
// each file. In a folder that cannot be opened, every file is absent.
func withFolder(dir string, use func(folder int)) {
	folder, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		defer func() { _ = unix.Close(folder) }()
	}
	use(folder)
}

func stateOf(folder int, name string) fileState {
	var info unix.Stat_t
	if unix.Fstatat(folder, name, &info, 0) != nil {
		return fileState{}
	}
	return fileState{info.Size, info.Mtim.Nano(), info.Ctim.Nano(), info.Ino, info.Mode&unix.S_IFMT == unix.S_IFDIR}
}
