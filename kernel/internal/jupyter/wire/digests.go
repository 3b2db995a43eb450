package wire

import "sync"

// remembered is the least number of recent messages whose replay is noticed.
const remembered = 1 << 19

// digests is a set that forgets its older half when it is full.
type digests struct {
	mu           sync.Mutex
	newer, older map[[16]byte]struct{}
}

// add reports whether the digest is new.
func (d *digests) add(digest []byte) bool {
	key := [16]byte(digest)
	d.mu.Lock()
	defer d.mu.Unlock()
	_, inNewer := d.newer[key]
	_, inOlder := d.older[key]
	if inNewer || inOlder {
		return false
	}
	if d.newer == nil || len(d.newer) == remembered {
		d.older, d.newer = d.newer, map[[16]byte]struct{}{}
	}
	d.newer[key] = struct{}{}
	return true
}
