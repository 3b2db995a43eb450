package main

import (
	"strings"

	"github.com/bvtlab/bvtlab/bvt"
)

// tableJob returns the work of a row of tables.py. Its numbers are a few cells of
// one column of the result, which depend on the order and the number of its rows.
func tableJob(name string) func() []float64 {
	if file, ok := strings.CutPrefix(name, "read-"); ok {
		return probe("price", func() (bvt.Table, error) { return bvt.ReadCSV(file + ".csv") })
	}
	sales, customers := bvt.Must(bvt.ReadCSV("sales.csv")), bvt.Must(bvt.ReadCSV("customers.csv"))
	meanPrice := func(key string) func() []float64 {
		return probe("mean price", func() (bvt.Table, error) {
			return sales.GroupBy(key).Summarise(bvt.Count(), bvt.Mean("price"))
		})
	}
	some := customers.Head(customers.Len() * 9 / 10)
	return map[string]func() []float64{
		"group-shop":     meanPrice("shop"),
		"group-customer": meanPrice("customer"),
		"join-left":      probe("age", func() (bvt.Table, error) { return sales.LeftJoin(customers, "customer") }),
		"join-inner":     probe("age", func() (bvt.Table, error) { return sales.Join(some, "customer") }),
		"sort-price":     probe("id", func() (bvt.Table, error) { return sales.Sort("price") }),
		"sort-customer":  probe("id", func() (bvt.Table, error) { return sales.Sort("customer") }),
	}[name]
}

func probe(name string, work func() (bvt.Table, error)) func() []float64 {
	return func() []float64 {
		t := bvt.Must(work())
		return append(bvt.Must(t.Head(100).Numbers(name)), bvt.Must(t.Tail(100).Numbers(name))...)
	}
}
