package tools

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

func standBy(t *testing.T, script string) (s *Standby, dir string) {
	kit := &Kit{Toolchain: &toolchain.Toolchain{}, Temp: t.TempDir()}
	t.Cleanup(kit.Release)
	s = kit.NewStandby()
	if err := s.Set([]string{"a", "b"}, "/bin/sh", "-c", script); err != nil {
		t.Fatal(err)
	}
	return s, kit.Temp
}

func TestStandbyRunsAgainAndAgain(t *testing.T) {
	s, dir := standBy(t, `text=$(cat a b) && echo "$text" > out`)
	for _, word := range []string{"first", "second", "after a kill"} {
		if word == "after a kill" {
			s.next.kill()
			<-s.next.done
		}
		if err := s.Run(t.Context(), []byte(word), []byte("!")); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(filepath.Join(dir, "out")); string(got) != word+"!\n" {
			t.Errorf("got %q for %q", got, word)
		}
	}
}

func TestStandbyStopsWithItsContext(t *testing.T) {
	s, _ := standBy(t, "sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	// More than a pipe holds, and never read.
	if err := s.Run(ctx, make([]byte, 1<<20), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
