// Package load brings compiled code into the worker. It imports the standard
// library only.
package load

// A Unit is one file for the worker to load, as the build package made it. It
// travels as JSON and means nothing to any other package.
type Unit struct {
	Path string
}

// Open loads a unit and initialises the packages that are new in it. For a
// cell it returns the entry function, and for imports nil. A panic in a
// package's initialiser passes through.
func Open(u Unit) (entry func(), err error) { return nil, nil }
