// Package load brings compiled code into the worker. It imports the standard
// library only. The two loaders are its packages plugins and dynamic.
package load

import "fmt"

// A Library is one file for the worker to load, as the build package made it. It
// travels as JSON and means nothing to any other package.
type Library struct {
	Path string
	// Entry names the symbol that leads to a cell's entry function.
	Entry string `json:",omitempty"`
	// Packages lists the packages that are new in the library.
	Packages []string `json:",omitempty"`
}

// Opener does the work of Open. A loader's initialiser sets it.
var Opener func(library Library) (entry func(), err error)

// Open loads a library and initialises the packages that are new in it. For a
// cell it returns the entry function, and for imports nil. A panic in a
// package's initialiser passes through.
func Open(library Library) (entry func(), err error) {
	if path, found := unfinished.among(library.Packages); found {
		return nil, fmt.Errorf("an earlier import of %s did not finish, and Go initialises a package only once: "+
			"edit the package if it is yours, or run %%restart, to try again", PlainPath(path))
	}
	unfinished.add(library.Packages)
	returned := false
	defer func() {
		if !returned {
			unfinished.narrow(library.Packages)
		}
	}()
	entry, err = Opener(library)
	returned = true
	unfinished.remove(library.Packages)
	return entry, err
}
