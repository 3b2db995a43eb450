package bvt

import (
	_ "embed"
	"strings"
)

var (
	//go:embed data/cars.csv
	carsCSV string
	//go:embed data/penguins.csv
	penguinsCSV string
)

// Cars returns 392 cars of 1970 to 1982, with the columns mpg, cylinders,
// displacement, horsepower, weight, acceleration, year, origin and name. They
// are the complete rows of StatLib's 1983 cars data, also known as Auto MPG.
func Cars() Table { return Must(readTable("cars.csv", strings.NewReader(carsCSV), nil)) }

// Penguins returns 344 penguins of the Palmer Archipelago, with the columns
// species, island, bill_length_mm, bill_depth_mm, flipper_length_mm,
// body_mass_g and sex. Some cells are missing; see [Table.DropMissing].
//
// Kristen Gorman and the Palmer Station LTER collected the data, and Horst,
// Hill and Gorman published it under CC0.
func Penguins() Table {
	return Must(readTable("penguins.csv", strings.NewReader(penguinsCSV), nil))
}
