package csvread

import (
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// A DateOrder says which comes first in a date such as 01/02/2024.
type DateOrder uint8

// The orders. The zero value leaves it open.
const (
	DayFirst DateOrder = iota + 1
	MonthFirst
)

// A doubt says what else a date that is taken as day, month and year could mean.
type doubt uint8

const (
	certain      doubt = iota
	monthMayLead       // 01/02/2024, which another cell may settle
	yearMayLead        // 31-01-24, which takes an option
)

// A date is the fields of a cell, which may not make a real day.
type date struct {
	year, month, day int
	doubt            doubt
	clock            time.Duration
	offset           int // in seconds east of UTC
}

// in returns the time that the date means under an order, if there is such a day.
func (d date) in(order DateOrder) (column.Time, bool) {
	if d.doubt != certain && order == MonthFirst {
		d.month, d.day = d.day, d.month
	}
	day := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if d.month < 1 || d.month > 12 || day.Day() != d.day {
		return column.NoTime, false
	}
	seconds := day.Unix() + int64(d.clock/time.Second) - int64(d.offset)
	return column.Time{Seconds: seconds, Nanos: int32(d.clock % time.Second), Offset: int32(d.offset)}, true
}

// parseDate reads a day, with a time or without. time.Parse would have to try
// hundreds of layouts for the spellings that this takes in one pass.
func parseDate(cell string) (d date, ok bool) {
	s := dateScanner{cell}
	if !s.day(&d) {
		return d, false
	}
	if s.rest == "" {
		return d, true
	}
	return d, s.skip(beforeClock) != "" && s.clock(&d) && s.zone(&d) && s.rest == ""
}

const beforeClock = "T,: "

func isDate(cell string) bool {
	_, ok := parseDate(cell)
	return ok
}

// startsAsDate also holds for a day whose time cannot be read, as in "2024-01-31 08:15 EST".
func startsAsDate(cell string) bool {
	s := dateScanner{cell}
	if !s.day(new(date)) {
		return false
	}
	return s.rest == "" || s.skip(beforeClock) != "" && startsWithDigit(s.rest)
}

var (
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	months   = strings.Fields("january february march april may june july august september october november december")
)

type dateScanner struct{ rest string }

// skip steps over any of some ASCII characters, and returns them.
func (s *dateScanner) skip(characters string) string {
	n := 0
	for n < len(s.rest) && slices.Contains([]byte(characters), s.rest[n]) {
		n++
	}
	skipped := s.rest[:n]
	s.rest = s.rest[n:]
	return skipped
}

// accept steps over one of the words, in any letter case.
func (s *dateScanner) accept(words ...string) bool {
	for _, word := range words {
		if len(s.rest) >= len(word) && strings.EqualFold(s.rest[:len(word)], word) {
			s.rest = s.rest[len(word):]
			return true
		}
	}
	return false
}

// number reads up to nine digits.
func (s *dateScanner) number() (value, digits int) {
	for ; digits < min(len(s.rest), 9) && s.rest[digits]-'0' <= 9; digits++ {
		value = 10*value + int(s.rest[digits]-'0')
	}
	s.rest = s.rest[digits:]
	return value, digits
}

// name reads at least three letters of one of the names, and returns its place from 1, or 0.
func (s *dateScanner) name(names []string) int {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	for k := 0; n >= 3 && k < len(names); k++ {
		if n <= len(names[k]) && s.accept(names[k][:n]) {
			return k + 1
		}
	}
	return 0
}

// A dateField is a number or, with no digits, the name of a month.
type dateField struct{ value, digits int }

func (f dateField) isShort() bool { return f.digits == 1 || f.digits == 2 }

func (s *dateScanner) field() (f dateField) {
	f.value, f.digits = s.number()
	switch {
	case f.digits == 0:
		f.value = s.name(months)
	case s.rest != "" && s.rest[0] > '9':
		s.accept("st", "nd", "rd", "th")
		s.accept(" of")
	}
	return f
}

func (s *dateScanner) day(d *date) bool {
	const marks = "-/., "
	if s.name(weekdays) > 0 {
		s.skip("., ")
	}
	a := s.field()
	mark := s.skip(marks)
	b := s.field()
	secondMark := s.skip(marks)
	c := s.field()
	numeric := b.digits > 0 && mark == secondMark && mark != "" && mark[0] != ' ' && mark[0] != ','
	switch {
	case a.value == 0 || b.value == 0:
		return false
	case a.digits == 4 && c.isShort() && (b.digits == 0 || numeric && b.isShort()):
		d.year, d.month, d.day = a.value, b.value, c.value
		return true
	case a.digits == 0 && b.isShort():
		d.month, d.day = a.value, b.value
	case a.isShort() && b.digits == 0:
		d.day, d.month = a.value, b.value
	case !a.isShort() || !b.isShort() || !numeric:
		return false
	// With a short year, 1.2.10 is more likely a version, and 12-34-56 a code.
	case c.digits == 4 || mark == "/" || mark == "." && a.digits+b.digits == 4:
		d.day, d.month, d.doubt = a.value, b.value, monthMayLead
	case mark == "-" && min(a.value, b.value) <= 12 && max(a.value, b.value) <= 31:
		d.day, d.month, d.doubt = a.value, b.value, yearMayLead
	default:
		return false
	}
	d.year = c.value
	if c.digits == 2 {
		d.year = 1969 + (c.value+31)%100 // as POSIX has it
	}
	return c.digits == 2 || c.digits == 4
}

func (s *dateScanner) clock(d *date) bool {
	hour, digits := s.number()
	if digits < 1 || digits > 2 {
		return false
	}
	hasMinutes := s.accept(":")
	past, ok := time.Duration(0), true
	if hasMinutes {
		past, ok = s.pastTheHour()
	}
	if s.rest != "" {
		s.rest = strings.TrimLeft(s.rest, " \u00a0\u202f") // which is slow to start
	}
	switch {
	case s.accept("am", "a.m."):
		hour, ok = hour%12, ok && hour <= 12
	case s.accept("pm", "p.m."):
		hour, ok = hour%12+12, ok && hour <= 12
	case !hasMinutes:
		return false
	}
	d.clock = time.Duration(hour)*time.Hour + past
	return ok && d.clock <= 24*time.Hour
}

// pastTheHour reads the minutes, and any seconds.
func (s *dateScanner) pastTheHour() (time.Duration, bool) {
	minutes, ok := s.sixtieths()
	seconds, nanos := 0, 0
	if ok && s.accept(":") {
		seconds, ok = s.sixtieths()
		if s.accept(".", ",") {
			fraction, digits := s.number()
			nanos = fraction * int(powersOfTen[9-digits])
		}
	}
	return time.Duration(60*minutes+seconds)*time.Second + time.Duration(nanos), ok
}

func (s *dateScanner) sixtieths() (int, bool) {
	value, digits := s.number()
	return value, digits == 2 && value < 60
}

func (s *dateScanner) zone(d *date) bool {
	if s.rest == "" {
		return true
	}
	s.skip(" ")
	s.accept("z", "utc", "gmt")
	sign := s.skip("+-")
	if sign == "" {
		return true
	}
	hours, digits := s.number()
	minutes, ok := 0, len(sign) == 1 && digits > 0
	if digits == 4 {
		hours, minutes = hours/100, hours%100
	} else if ok && s.accept(":") {
		minutes, ok = s.sixtieths()
	}
	d.offset = (hours*60 + minutes) * 60
	if sign == "-" {
		d.offset = -d.offset
	}
	if s.skip(" ") != "" {
		s.skip("ABCDEFGHIJKLMNOPQRSTUVWXYZ") // Go prints the zone's name as well
	}
	return ok && hours < 24 && minutes < 60
}
