// Package notebooks holds the lessons of the course, for the bvtlab command to
// copy, run and publish.
//
// The .ipynb files are the only source, and are kept with their outputs: after
// an edit, use "go run . run notebooks/NAME.ipynb". The tests expect of a lesson
//   - one line "seed := 1", from which everything random follows;
//   - for exercise N, cells with the ids exercise-N, check-N and solution-N. The
//     check prints "Not yet" until the solution's code has run, and then "Right";
//   - alt text on each figure, and the tag "stderr" on a cell that writes there.
//
// Each lesson's conclusions have a test of their own, on several seeds. For more,
// use "go test ./notebooks -seeds 100"; "-seed 7" reruns the notebooks themselves.
package notebooks

import "embed"

// FS holds the lessons and the files that they read.
//
//go:embed *.ipynb
var FS embed.FS
