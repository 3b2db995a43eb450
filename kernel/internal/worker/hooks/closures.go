package hooks

// Reflection cannot see what a closure has captured, so a closure of the notebook's tells.
var (
	// Reveal is set only while the worker calls such a closure and no other goroutine runs. The
	// closure then passes it the addresses of its captured variables, and returns at once.
	Reveal func(variables ...any)
	// Reveals records a closure that does so.
	Reveals func(closure any)
)

// Revealing returns a closure as it is, and has it recorded.
func Revealing[F any](closure F) F {
	Reveals(closure)
	return closure
}
