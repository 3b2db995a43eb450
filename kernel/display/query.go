package display

import (
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/internal/grid"
)

// queryRows is the part of *sql.Rows that display needs. Importing database/sql
// would add it to every worker.
type queryRows interface {
	Columns() ([]string, error)
	Next() bool
	Scan(targets ...any) error
	Err() error
	Close() error
}

// queryForms shows the first rows of a query, which may have no end. It closes
// them, or they would hold their connection for good.
func queryForms(rows queryRows) Output {
	names, err := rows.Columns()
	if err != nil {
		return As(mimePlain, fmt.Sprintf("%v (showing rows reads and closes them: run the query again)", err))
	}
	defer rows.Close()
	var records [][]any
	for err == nil && len(records) < grid.MaxRows && rows.Next() {
		record, targets := make([]any, len(names)), make([]any, len(names))
		for i := range record {
			targets[i] = &record[i]
		}
		err = rows.Scan(targets...)
		if err == nil {
			records = append(records, record)
		}
	}
	g := sized(grid.Grid{
		Rows: len(records), Columns: len(names),
		Heading: func(column int) string { return names[column] },
		Cell:    func(row, column int) grid.Cell { return queryCell(records[row][column]) },
	})
	if err == nil && rows.Next() {
		g.Notes = []string{fmt.Sprintf("The first %d rows; there are more.", grid.MaxRows)}
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		g.Notes = []string{fmt.Sprintf("The query failed after %s: %v", grid.Count(g.Rows, "row"), err)}
	}
	return Output{Data: object{mimeHTML: g.HTML(), mimePlain: g.String()}}
}

func queryCell(value any) grid.Cell {
	if value == nil {
		return grid.Figures("NULL")
	}
	if text, ok := value.([]byte); ok && utf8.Valid(text) { // as some drivers give all text
		value = string(text)
	}
	return cell(reflect.ValueOf(value))
}
