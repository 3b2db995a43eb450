// Package notebooks holds the lessons of the course, for the bvtlab command to
// copy, run, publish and set as homework.
//
// The .ipynb files are the only source, and are kept with their outputs: after
// an edit, use "go run . run notebooks/NAME.ipynb". The tests expect of a lesson
//   - one line "seed := 1", from which everything random follows;
//   - for exercise N, cells with the ids exercise-N, check-N and solution-N;
//   - alt text on each figure, and the tag "stderr" on a cell that writes there;
//   - a file in testdata with its claims, and more answers to its exercises.
//
// docs/exercises.md describes that file.
package notebooks

import "embed"

// FS holds the lessons, the site's home page, and the files that lessons read.
//
//go:embed *.ipynb index.md data/*.csv
var FS embed.FS
