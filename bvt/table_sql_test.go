package bvt_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
)

// A cannedQuery is a database driver that answers every query with its rows, and then with end.
type cannedQuery struct {
	driver.Conn
	driver.Connector
	names, types []string
	rows         [][]driver.Value
	end          error
}

func (q *cannedQuery) Connect(context.Context) (driver.Conn, error) { return q, nil }
func (q *cannedQuery) Close() error                                 { return nil }
func (q *cannedQuery) Columns() []string                            { return q.names }
func (q *cannedQuery) ColumnTypeDatabaseTypeName(j int) string      { return q.types[j] }

func (q *cannedQuery) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return q, nil
}

func (q *cannedQuery) Next(row []driver.Value) error {
	if len(q.rows) == 0 {
		return q.end
	}
	copy(row, q.rows[0])
	q.rows = q.rows[1:]
	return nil
}

func (q *cannedQuery) table(t *testing.T) (bvt.Table, error) {
	db := sql.OpenDB(q)
	defer db.Close()
	return bvt.FromSQL(bvt.Must(db.QueryContext(t.Context(), "")))
}

func TestFromSQL(t *testing.T) {
	kinds := cannedQuery{
		names: []string{"id", "id", "price", "day", "name"},
		types: []string{"BIGINT", "UUID", "NUMERIC(9,2)", "DATE", "TEXT"},
		rows: [][]driver.Value{
			{nil, nil, nil, nil, nil},
			{int64(1<<62 + 1), []byte("0123456789abcdef"), []byte("1.50"), time.Unix(86400, 0).UTC(), []byte("Ann")},
		},
		end: io.EOF,
	}
	broken := cannedQuery{names: []string{"x"}, types: []string{""}, rows: [][]driver.Value{{1.5}}, end: io.ErrClosedPipe}
	checkTables(t, map[string]tableCheck{
		"kinds": {
			tableLines(kinds.table(t)),
			"id,id 2,price,day,name / ,,,, / 4611686018427387905,30313233-3435-3637-3839-616263646566,1.5,1970-01-02,Ann",
		},
		"broken off": {tableLines(broken.table(t)), "! closed pipe"},
	})
}
