package column

import "golang.org/x/sys/unix"

// preferHugePages spares a large column a page fault for every 4 KiB, which
// would take longer than filling it. It is advice, so a refusal does not matter.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
