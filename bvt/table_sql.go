package bvt

import (
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
)

// FromSQL returns the rows of a query as a table, and closes them. NULL is missing.
//
//	t := bvt.Must(bvt.FromSQL(bvt.Must(db.QueryContext(ctx, query))))
func FromSQL(rows *sql.Rows) (Table, error) {
	if rows == nil {
		return Table{}, errors.New("bvt: the rows are nil")
	}
	defer func() { _ = rows.Close() }()
	types, err := rows.ColumnTypes()
	if err != nil {
		return Table{}, fmt.Errorf("bvt: %w", err)
	}
	names, cells, targets := make([]string, len(types)), make([]any, len(types)), make([]any, len(types))
	conversions := make([]func(any) any, len(types))
	for j, typ := range types {
		names[j], targets[j], conversions[j] = typ.Name(), &cells[j], sqlConversion(typ)
	}
	b := newTableBuilder(colname.Distinct(names))
	for j, typ := range types {
		b.columns[j].Expect(typ.ScanType())
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return Table{}, fmt.Errorf("bvt: %w", err)
		}
		if err := b.addRow(func(j int) any { return conversions[j](cells[j]) }); err != nil {
			return Table{}, err
		}
	}
	if err := rows.Err(); err != nil {
		return Table{}, fmt.Errorf("bvt: %w", err)
	}
	return b.table()
}

// sqlConversion returns what makes a column's cells fit for a table. Drivers
// hand over exact decimals as text, and a UUID as its 16 bytes.
func sqlConversion(typ *sql.ColumnType) func(cell any) any {
	name, _, _ := strings.Cut(strings.ToUpper(typ.DatabaseTypeName()), "(")
	switch name {
	case "DECIMAL", "NUMERIC":
		return sqlDecimal
	case "UUID":
		return func(cell any) any {
			if id, ok := cell.([]byte); ok && len(id) == 16 {
				return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
			}
			return cell
		}
	}
	return func(cell any) any { return cell }
}

func sqlDecimal(cell any) any {
	var text sql.NullString
	if text.Scan(cell) != nil {
		return cell
	}
	if whole, err := strconv.ParseInt(text.String, 10, 64); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(text.String, 64); err == nil {
		return number
	}
	return cell
}
