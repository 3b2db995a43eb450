package worker

import (
	"bytes"
	"runtime/pprof"
	"sync/atomic"
)

// A cpuProfile is the profile that one task may take, for %prun.
type cpuProfile struct {
	buffer atomic.Pointer[bytes.Buffer]
}

// start fails if the user's own code is taking a profile.
func (p *cpuProfile) start() error {
	buffer := new(bytes.Buffer)
	err := pprof.StartCPUProfile(buffer)
	if err == nil {
		p.buffer.Store(buffer)
	}
	return err
}

// stop returns the profile, or nil if none was started.
func (p *cpuProfile) stop() []byte {
	buffer := p.buffer.Swap(nil)
	if buffer == nil {
		return nil
	}
	pprof.StopCPUProfile()
	return buffer.Bytes()
}
