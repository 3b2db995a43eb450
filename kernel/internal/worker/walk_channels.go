package worker

import (
	"reflect"
	"sync"
	"unsafe"
)

// channelHeader is the start of the runtime's own record of a channel, runtime.hchan.
type channelHeader struct {
	length, capacity int
	buffer           unsafe.Pointer
	_                uint16
	_                uint32
	_                unsafe.Pointer
	elementType      unsafe.Pointer
	sendIndex, _     int
	_                [2]unsafe.Pointer
	firstSender      *sender
}

// sender is the start of the runtime's record of a goroutine that waits on a channel, runtime.sudog.
type sender struct {
	_       unsafe.Pointer
	next, _ *sender
	// The runtime keeps the place of the value twice.
	value   unsafe.Pointer
	address uintptr
}

// channelHeaderFits is false under a Go that lays channels out in another way. Their values are then left alone.
var channelHeaderFits = sync.OnceValue(func() bool {
	c := make(chan int, 2)
	c <- 0
	h := (*channelHeader)(reflect.ValueOf(c).UnsafePointer())
	return h.length == 1 && h.capacity == 2 && h.sendIndex == 1 && h.elementType == typeAddress(reflect.TypeFor[int]())
})

// retypeChannel handles the values in a channel's buffer, and those that goroutines wait to send.
func (w *walk) retypeChannel(c reflect.Value) {
	if !channelHeaderFits() {
		return
	}
	header, element := (*channelHeader)(c.UnsafePointer()), c.Type().Elem()
	if header.length > 0 {
		w.retypeSlice(reflect.SliceAt(element, header.buffer, header.capacity))
	}
	for s := header.firstSender; s != nil && s.address == uintptr(s.value); s = s.next {
		// The original may be on a stack, which can move, or in read-only memory.
		sent := copyOf(reflect.NewAt(element, s.value).Elem())
		if w.retype(sent) {
			s.value, s.address = sent.Addr().UnsafePointer(), sent.UnsafeAddr()
		}
	}
}
