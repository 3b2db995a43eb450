package hooks

// These stand for the operations on channels. One that has to wait calls its stop test at
// an interrupt. If that spares the goroutine, it waits on for as long as the cell has.

// Receive is <-c.
func Receive[T any](c <-chan T, stopTest func()) T {
	v, _ := ReceiveOK[bool](c, stopTest)
	return v
}

// ReceiveOK is <-c with its second result.
func ReceiveOK[B ~bool, T any](c <-chan T, stopTest func()) (T, B) {
	refuseLateExchange(cap(c))
	v, ok := receive(c, stopTest)
	if !ok {
		stopTest() // a stopped sender's deferred call may have closed it
	}
	return v, B(ok)
}

func receive[T any](c <-chan T, stopTest func()) (v T, ok bool) {
	select {
	case v, ok = <-c:
		return v, ok
	default:
	}
	select {
	case v, ok = <-c:
		return v, ok
	case <-FirstAlarm():
		stopTest()
	}
	select {
	case v, ok = <-c:
	case <-LastAlarm():
		Quit()
	}
	return v, ok
}

// refuseLateExchange keeps a deferred call of a cell that has ended from meeting the goroutines
// of a later one. A channel with a buffer may be a semaphore or a pool, which the call must release.
func refuseLateExchange(buffer int) {
	if buffer == 0 && TooLate() {
		Quit()
	}
}

// A Sender is the sending end of a channel.
type Sender[T any] chan<- T

// To returns the sending end of c.
func To[T any](c chan<- T) Sender[T] { return c }

// Send is c <- v.
func (c Sender[T]) Send(v T, stopTest func()) {
	refuseLateExchange(cap(c))
	select {
	case c <- v:
		return
	default:
	}
	select {
	case c <- v:
		return
	case <-FirstAlarm():
		stopTest()
	}
	select {
	case c <- v:
	case <-LastAlarm():
		Quit()
	}
}
