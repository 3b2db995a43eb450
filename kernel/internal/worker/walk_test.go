package worker

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
)

// before and after stand for two versions of one type.
type (
	before struct{ N int }
	after  struct{ N int }
)

func (b before) String() string { return fmt.Sprint("old", b.N) }
func (a after) String() string  { return fmt.Sprint("new", a.N) }

// declare makes pointers the only variables, and returns their IDs.
func declare(t *testing.T, pointers ...any) (ids []int) {
	t.Cleanup(func() { clear(variables.byID) })
	for id, pointer := range pointers {
		remember(id, pointer)
		ids = append(ids, id)
	}
	return ids
}

func addVersion() {
	announceType("T", (*before)(nil))
	announceType("T", (*after)(nil))
}

func TestWalkReachesEveryKindOfHolder(t *testing.T) {
	type holders struct {
		Direct  any
		Table   fmt.Stringer
		Pointer fmt.Stringer
		List    []any
		ByKey   map[any]any
		Boxed   any
		hidden  atomic.Pointer[any]
		shared  sync.Map
		queue   chan any
	}
	h := &holders{
		Direct: before{1}, Table: before{2}, Pointer: &before{3}, List: []any{[1]any{before{4}}},
		ByKey: map[any]any{before{5}: before{6}}, Boxed: struct{ V any }{before{7}},
	}
	h.hidden.Store(new(any(before{8})))
	h.shared.Store(before{9}, []any{before{10}})
	h.queue = make(chan any, 2)
	h.queue <- before{11}
	declare(t, &h)
	addVersion()
	retype(t.Context(), nil)
	got := fmt.Sprint(h.Direct, h.Table, h.Pointer, h.List, h.ByKey[after{5}], len(h.ByKey), h.Boxed, *h.hidden.Load())
	for key, elem := range h.shared.Range {
		got += fmt.Sprint(" ", key, elem, <-h.queue)
	}
	if want := "new1 new2 new3 [[new4]] new6 1 {new7} new8 new9 [new10] new11"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWalkIsLinear(t *testing.T) {
	type pair struct{ l, r any }
	var a, b any = before{0}, before{1}
	for range 100 {
		a, b = b, pair{a, b}
	}
	long := make([]any, 1000)
	var tails [][]any
	for i := range long {
		tails = append(tails, long[i:])
	}
	addVersion()
	w := newWalk()
	w.later(reflect.ValueOf(&b).Elem())
	w.later(reflect.ValueOf(&tails).Elem())
	if w.advance() {
		t.Errorf("2,100 values take more than %d steps", stepsAtOnce)
	}
}

func TestAnInterruptedWalkIsStillDue(t *testing.T) {
	var held any = before{1}
	declare(t, &held)
	addVersion()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	retype(ctx, nil)
	if held != (before{1}) {
		t.Errorf("an interrupted walk went on to %v", held)
	}
	retype(t.Context(), nil)
	if held != (after{1}) {
		t.Errorf("the next walk left %v", held)
	}
}

func TestWalkAndListingSpareAMapInUse(t *testing.T) {
	if raceDetector {
		t.Skip("the detector cannot see that the writer stands still")
	}
	busy := map[int]any{-1: before{1}}
	var done atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := 0; !done.Load(); i++ {
			loopStop.obey() // as a notebook's loop does
			busy[i%5000] = i
		}
	})
	ids := declare(t, &busy)
	for range 10 {
		addVersion()
		retype(t.Context(), nil)
		describe(t.Context(), ids)
	}
	done.Store(true)
	writer.Wait()
	if busy[-1] != (after{1}) {
		t.Errorf("the walk left %v", busy[-1])
	}
}

func TestSameLayoutLooksBehindNames(t *testing.T) {
	narrow := func() reflect.Type {
		type part struct{ A int }
		type whole struct{ P *part }
		return reflect.TypeFor[whole]()
	}()
	same := func() reflect.Type {
		type part struct{ A int }
		type whole struct{ P *part }
		return reflect.TypeFor[whole]()
	}()
	other := func() reflect.Type {
		type part struct{ A *int }
		type whole struct{ P *part }
		return reflect.TypeFor[whole]()
	}()
	if !sameLayout(narrow, same) || sameLayout(narrow, other) {
		t.Error("types of one name are not told apart by their parts")
	}
}
