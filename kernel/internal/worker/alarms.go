package worker

import "time"

// An alarm is a channel on which notebook code waits beside its own, and that is closed as its task stops.

func firstAlarm() <-chan struct{} {
	if t := alarmedTask(); t != nil {
		return t.ctx.Done()
	}
	return nil
}

func lastAlarm() <-chan struct{} {
	switch t := alarmedTask(); {
	case t == nil:
		return nil
	case !isLeaving():
		return t.stopping
	case !t.hasEnded():
		return t.over
	}
	// In a late deferred call, a closed alarm would compete with the cases of a select that are ready.
	soon := make(chan struct{})
	time.AfterFunc(time.Millisecond, func() { close(soon) })
	return soon
}

var launched = time.Now()

// alarmedTask returns the task whose alarms the calling goroutine is to wait on, or nil. Under
// testing/synctest, whose clock starts in 2000, an alarm would keep that clock from moving.
func alarmedTask() *task {
	if time.Since(launched) < 0 {
		return nil
	}
	if t := latest.Load(); t != nil && t.ownsCaller() {
		return t
	}
	return owner()
}
