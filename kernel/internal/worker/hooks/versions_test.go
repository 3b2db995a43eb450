package hooks

import "testing"

func TestRetypingMakesNoValueEscape(t *testing.T) {
	type point struct{ x, y int }
	isPoint := func(v any) bool {
		_, ok := v.(point)
		return ok
	}
	var sum int
	allocations := testing.AllocsPerRun(10, func() {
		sum += Asserted(Retyped[any](point{sum, 1}), isPoint).(point).y
	})
	if allocations != 0 {
		t.Errorf("%v allocations for a value that stays in its function", allocations)
	}
}
