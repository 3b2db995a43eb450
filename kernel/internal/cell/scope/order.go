package scope

import (
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// order puts neighbouring var declarations in Go's order of initialisation, and
// lists the functions that a program runs by itself.
func (u *Unit) order() {
	var steps, mains []*Member
	for _, group := range groups(u.Steps) {
		steps = append(steps, initOrder(group)...)
	}
	u.Steps = steps
	for _, m := range u.Members {
		switch {
		case !m.Fresh || m.Item.Kind != syntax.Func:
		case m.names[0] == "init":
			u.Calls = append(u.Calls, m)
		case m.names[0] == "main":
			mains = append(mains, m)
		}
	}
	u.Calls = append(u.Calls, mains...)
}

// initOrder repeatedly takes the first step that waits for no other.
func initOrder(group []*Member) (ordered []*Member) {
	if len(group) == 1 {
		return group
	}
	waiting := map[*Member]bool{}
	rest := slices.Clone(group)
	for _, step := range group {
		waiting[step] = true
		if len(step.Item.Values()) == 0 {
			ordered = append(ordered, step) // it is zero from the start, but others wait for its turn
		}
	}
	needs := map[*Member][]*Member{}
	for _, step := range rest {
		irrelevant := func(m *Member) bool { return m == step || !waiting[m] }
		needs[step] = slices.DeleteFunc(Reach([]*Member{step}, Variables), irrelevant)
	}
	for len(rest) > 0 {
		ready := slices.IndexFunc(rest, func(step *Member) bool {
			return !slices.ContainsFunc(needs[step], func(m *Member) bool { return waiting[m] })
		})
		ready = max(ready, 0) // steps in a cycle run as written
		delete(waiting, rest[ready])
		if len(rest[ready].Item.Values()) > 0 {
			ordered = append(ordered, rest[ready])
		}
		rest = slices.Delete(rest, ready, ready+1)
	}
	return ordered
}
