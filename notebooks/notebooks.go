// Package notebooks holds the lessons of the course, for the bvtlab command to
// copy, run and publish.
package notebooks

import "embed"

// FS holds the lessons and the files that they read.
//
//go:embed *.ipynb
var FS embed.FS
