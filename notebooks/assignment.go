package notebooks

import (
	"errors"
	"regexp"
	"slices"

	"github.com/bvtlab/bvtlab/publish/notebook"
)

// answerSpace is where nbgrader puts its invitation to write an answer. Without
// it, nbgrader would replace the whole starter.
const answerSpace = "// BEGIN SOLUTION\n// END SOLUTION\n"

// exerciseID matches the ids of an exercise's cells: "check-2", but not "check-at-a-point".
var exerciseID = regexp.MustCompile(`^(exercise|check|solution)-\d+$`)

// role returns "exercise", "check", "solution" or "".
func role(cell *notebook.Cell) string {
	if match := exerciseID.FindStringSubmatch(cell.ID()); match != nil {
		return match[1]
	}
	return ""
}

// Assignment returns a lesson as a source notebook for nbgrader. It drops the
// solutions and all outputs, makes each check worth a point, and locks all code
// but the answers, so that nbgrader grades against the lesson as it was set.
func Assignment(lesson *notebook.Notebook) (*notebook.Notebook, error) {
	if !slices.ContainsFunc(lesson.Cells, func(cell *notebook.Cell) bool { return role(cell) == "check" }) {
		return nil, errors.New("it has no exercises: cells with the ids exercise-1, check-1 and so on")
	}
	set := lesson.Clone()
	set.Cells = slices.DeleteFunc(set.Cells, func(cell *notebook.Cell) bool { return role(cell) == "solution" })
	for _, cell := range set.Cells {
		if cell.Type == notebook.Code {
			markForGrading(cell)
		}
	}
	return set, nil
}

// markForGrading follows version 3 of nbgrader's metadata.
func markForGrading(cell *notebook.Cell) {
	isCheck, isAnswer := role(cell) == "check", role(cell) == "exercise"
	marks := map[string]any{
		"schema_version": 3,
		"grade_id":       cell.ID(),
		"grade":          isCheck,
		"solution":       isAnswer,
		"locked":         !isAnswer,
		"task":           false,
	}
	if isCheck {
		marks["points"] = 1
	}
	if isAnswer {
		cell.Source = answerSpace + cell.Source
	}
	cell.SetMetadata("nbgrader", marks)
	cell.Outputs, cell.Count = nil, 0
}
