package notebooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// answerSpace is where nbgrader puts its invitation to write an answer. Without
// it, nbgrader would replace the whole starter.
const answerSpace = "// BEGIN SOLUTION\n// END SOLUTION\n"

// Assignment turns a lesson into a source notebook for nbgrader. It drops the
// solutions and all outputs, makes each check worth a point, and locks all code
// but the answers, so that nbgrader grades against the lesson as it was set.
func Assignment(lesson []byte) ([]byte, error) {
	var file map[string]any
	if err := json.Unmarshal(lesson, &file); err != nil {
		return nil, fmt.Errorf("it is not a notebook: %w", err)
	}
	cells, _ := file["cells"].([]any)
	var kept []any
	checks := 0
	for _, element := range cells {
		cell, _ := element.(map[string]any)
		id, _ := cell["id"].(string)
		role, _, _ := strings.Cut(id, "-")
		if !isNumbered(id) {
			role = ""
		}
		if role == "solution" {
			continue
		}
		if role == "check" {
			checks++
		}
		if cell["cell_type"] == "code" {
			markForGrading(cell, id, role)
		}
		kept = append(kept, element)
	}
	if checks == 0 {
		return nil, errors.New("it has no exercises: cells with the ids exercise-1, check-1 and so on")
	}
	file["cells"] = kept
	return json.MarshalIndent(file, "", " ")
}

// isNumbered tells "check-2" from "check-at-a-point".
func isNumbered(id string) bool {
	_, number, _ := strings.Cut(id, "-")
	return number != "" && strings.Trim(number, "0123456789") == ""
}

// markForGrading follows version 3 of nbgrader's metadata.
func markForGrading(cell map[string]any, id, role string) {
	marks := map[string]any{
		"schema_version": 3,
		"grade_id":       id,
		"grade":          role == "check",
		"solution":       role == "exercise",
		"locked":         role != "exercise",
		"task":           false,
	}
	switch role {
	case "check":
		marks["points"] = 1
	case "exercise":
		lines, isList := cell["source"].([]any)
		if !isList {
			lines = []any{cell["source"]}
		}
		cell["source"] = append([]any{answerSpace}, lines...)
	}
	metadata, ok := cell["metadata"].(map[string]any)
	if !ok {
		metadata = map[string]any{}
	}
	metadata["nbgrader"] = marks
	cell["metadata"], cell["outputs"], cell["execution_count"] = metadata, []any{}, nil
}
