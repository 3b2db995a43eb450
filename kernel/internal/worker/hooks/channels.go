package hooks

// These stand for the operations on channels. One that has to wait calls its stop test at
// an interrupt. If that spares the goroutine, it waits on for as long as the cell has.

// Receive is <-c.
func Receive[T any](c <-chan T, stopTest func()) T {
	v, _ := ReceiveOK[bool](c, stopTest)
	return v
}

// ReceiveOK is <-c with its second result.
func ReceiveOK[B ~bool, T any](c <-chan T, stopTest func()) (v T, ok B) {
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

// A Sender is the sending end of a channel.
type Sender[T any] chan<- T

// To returns the sending end of c.
func To[T any](c chan<- T) Sender[T] { return c }

// Send is c <- v.
func (c Sender[T]) Send(v T, stopTest func()) {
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
