//go:build ignore

// Generate writes the made-up flats of lesson 10, with the flaws of a real export:
// a title above the header, a unit among the numbers, names in mixed case, repeated
// rows, gaps, and -999 for "unknown". They say nothing about any real market.
//
// Run it in this folder, as "go run generate.go".
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var (
	rng    = rand.New(rand.NewPCG(10, 0))
	german = message.NewPrinter(language.German)
)

type district struct {
	name string
	// rate is the price of a square metre.
	rate float64
}

var districts = []district{
	{"Old Town", 6400}, {"Harbour", 5200}, {"Parkside", 4100}, {"Millfield", 2900}, {"Northgate", 2200},
}

type flat struct {
	district           district
	area               float64
	rooms, floor, year int
	lift               bool
}

func newFlat() flat {
	f := flat{
		district: districts[rng.IntN(len(districts))],
		area:     math.Round(2*68*math.Exp(0.4*rng.NormFloat64())) / 2,
		floor:    rng.IntN(7),
		year:     1900 + rng.IntN(124),
	}
	f.rooms = max(1, int(math.Round(f.area/27+0.5*rng.NormFloat64())))
	f.lift = rng.Float64() < float64(f.year-1880)/160
	return f
}

// price is lowest for flats of about 1965, and for high floors without a lift.
func (f flat) price() float64 {
	age := 1 + 0.3*math.Pow(float64(f.year-1965)/60, 2)
	storey := 1 - 0.035*float64(f.floor)
	if f.lift {
		storey = 1 + 0.02*float64(f.floor)
	}
	return f.area * f.district.rate * age * storey * math.Exp(0.07*rng.NormFloat64())
}

func sometimes(chance float64, flawed, clean string) string {
	if rng.Float64() < chance {
		return flawed
	}
	return clean
}

func (f flat) cells() string {
	name := f.district.name
	name = sometimes(0.06, strings.ToUpper(name), sometimes(0.06, strings.ToLower(name), name))
	area := german.Sprintf("%v m²", f.area)
	lift := map[bool]string{true: "yes", false: "no"}[f.lift]
	return strings.Join([]string{
		name, area, fmt.Sprint(f.rooms), sometimes(0.05, "", fmt.Sprint(f.floor)), lift,
		sometimes(0.08, "-999", fmt.Sprint(f.year)),
	}, ";")
}

func main() {
	const columns = "District;Area;Rooms;Floor;Lift;Built"
	sold := []string{"Flats sold in 2024 (made-up data)", "", "Listing;Sold;" + columns + ";Price"}
	for i := range 600 {
		f := newFlat()
		day := time.Date(2024, 1, 2+i*360/600, 0, 0, 0, 0, time.UTC).Format("02.01.2006")
		price := int(math.Round(f.price()/500)) * 500
		amount := sometimes(0.02, "", german.Sprintf("%d €", price))
		row := fmt.Sprintf("A-%d;%s;%s;%s", 1001+i, day, f.cells(), amount)
		sold = append(sold, row)
		if rng.Float64() < 0.04 {
			sold = append(sold, row)
		}
	}
	write("flats-sold.csv", sold)

	offered := []string{"Flats for sale (made-up data)", "", "Listing;" + columns}
	for i := range 6 {
		offered = append(offered, fmt.Sprintf("B-%d;%s", 1+i, newFlat().cells()))
	}
	write("flats-for-sale.csv", append(offered, "B-7;HARBOUR;61,5 m²;2;;yes;-999"))
}

func write(name string, lines []string) {
	if err := os.WriteFile(name, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
		log.Fatal(err)
	}
}
