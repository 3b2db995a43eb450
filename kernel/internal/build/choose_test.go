package build

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/build/sharedlib"
)

func TestSharedLoaderIsTheDefault(t *testing.T) {
	if !sharedlib.Supported {
		t.Skip("no shared-library loader on this platform")
	}
	t.Setenv(LoaderVariable, "")
	if name, why := openNotebook(t, t.TempDir()).Loader(); name != "shared" {
		t.Errorf("got the %s loader, because %s", name, why)
	}
}

func TestFailedSelfCheckLeavesPlugins(t *testing.T) {
	if !sharedlib.Supported {
		t.Skip("no shared-library loader on this platform")
	}
	t.Setenv(LoaderVariable, "")
	// This worker hides its libraries from the collector, as it might under a later Go.
	sources := testSources(t)
	file := sources["kernel/internal/worker/load/dynamic/module.go"]
	file.Data = bytes.Replace(file.Data, []byte("\tmodulesinit()\n"), nil, 1)
	for _, verdict := range []string{"first", "cached"} {
		b, err := Open(t.Context(), Config{Sources: sources, Dir: t.TempDir()}, nil)
		must(t, err)
		t.Cleanup(func() { must(t, b.Close()) })
		if name, why := b.Loader(); name != "plugin" || !strings.Contains(why, "failed its self-check") {
			t.Fatalf("%s verdict: got the %s loader, because %s", verdict, name, why)
		}
		n := &notebook{Builder: b, t: t}
		n.startWorker()
		n.expect(printing("strings", `p.ToUpper("a")`), "A")
	}
}

func TestUnknownLoaderIsRefused(t *testing.T) {
	t.Setenv(LoaderVariable, "fast")
	_, err := Open(t.Context(), Config{Sources: testSources(t), Dir: t.TempDir()}, nil)
	mustMention(t, err, LoaderVariable, `"fast"`, "plugin, shared")
}

// The kernel reads loaded libraries in place.
func TestLibraryCutShortAfterLoading(t *testing.T) {
	if !sharedlib.Supported {
		t.Skip("no shared-library loader on this platform")
	}
	t.Setenv(LoaderVariable, "shared")
	n := openNotebook(t, t.TempDir())
	paths := []string{"hash/adler32", "encoding/ascii85"}
	must(t, n.Resolve(t.Context(), paths, nil))
	libraries, err := n.Imports(t.Context(), paths)
	must(t, err)
	n.Loaded(libraries[0])
	must(t, os.Truncate(libraries[0].Path, 0))
	cell := printing("encoding/ascii85", "p.MaxEncodedLen(4)")
	n.expectError(cell, "damaged", "restart")
	n.startWorker()
	n.expect(cell, "5")
}
