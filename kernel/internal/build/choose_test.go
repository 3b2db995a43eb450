package build

import (
	"bytes"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/shlib"
)

func TestSharedLoaderIsTheDefault(t *testing.T) {
	if !shlib.Supported {
		t.Skip("no shared-library loader on this platform")
	}
	t.Setenv(LoaderVariable, "")
	if name, why := openNotebook(t, t.TempDir()).Loader(); name != "shared" {
		t.Errorf("got the %s loader, because %s", name, why)
	}
}

func TestFailedSelfCheckLeavesPlugins(t *testing.T) {
	if !shlib.Supported {
		t.Skip("no shared-library loader on this platform")
	}
	t.Setenv(LoaderVariable, "")
	// This worker hides its libraries from the collector, as it might under a later Go.
	sources := testSources(t)
	file := sources["kernel/internal/load/dynamic/module.go"]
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
