package column

import "unsafe"

// Make is make([]T, n) for the cells of a column.
func Make[T any](n int) []T {
	values := make([]T, n)
	var one T
	if size := n * int(unsafe.Sizeof(one)); size >= 4<<20 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
