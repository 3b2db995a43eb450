package hooks

import "sync"

// A Holding shows the worker some local variables of a function that is waiting.
type Holding struct {
	addresses []any
	index     int // in holdings
}

var (
	holdings   []*Holding
	holdingsMu sync.Mutex
)

// Hold adds the variables at some addresses to those of Held, until they are released.
//
//go:noinline
func Hold(addresses ...any) *Holding {
	h := &Holding{addresses: addresses}
	holdingsMu.Lock()
	defer holdingsMu.Unlock()
	h.index, holdings = len(holdings), append(holdings, h)
	return h
}

// Release undoes Hold.
func (h *Holding) Release() {
	holdingsMu.Lock()
	defer holdingsMu.Unlock()
	last := len(holdings) - 1
	holdings[last].index = h.index
	holdings[h.index] = holdings[last]
	holdings[last] = nil
	holdings = holdings[:last]
}

// Held returns the addresses of all variables that are held.
func Held() (addresses []any) {
	holdingsMu.Lock()
	defer holdingsMu.Unlock()
	for _, h := range holdings {
		addresses = append(addresses, h.addresses...)
	}
	return addresses
}
