package mathml

import (
	"slices"
	"strings"
)

// An alphabet says where Unicode's mathematical letters and digits of one style
// start, or 0 if it has none.
type alphabet struct{ latin, greek, digits rune }

// alphabets has an entry for each mathvariant but "normal", the only one that browsers act on.
var alphabets = map[string]alphabet{
	"bold":                   {0x1D400, 0x1D6A8, 0x1D7CE},
	"italic":                 {0x1D434, 0x1D6E2, 0},
	"-tex-mathit":            {0x1D434, 0x1D6E2, 0},
	"bold-italic":            {0x1D468, 0x1D71C, 0x1D7CE},
	"script":                 {0x1D49C, 0, 0},
	"-tex-calligraphic":      {0x1D49C, 0, 0},
	"bold-script":            {0x1D4D0, 0, 0},
	"-tex-bold-calligraphic": {0x1D4D0, 0, 0},
	"fraktur":                {0x1D504, 0, 0},
	"double-struck":          {0x1D538, 0, 0x1D7D8},
	"bold-fraktur":           {0x1D56C, 0, 0},
	"sans-serif":             {0x1D5A0, 0, 0x1D7E2},
	"bold-sans-serif":        {0x1D5D4, 0x1D756, 0x1D7EC},
	"sans-serif-italic":      {0x1D608, 0, 0x1D7E2},
	"sans-serif-bold-italic": {0x1D63C, 0x1D790, 0x1D7EC},
	"monospace":              {0x1D670, 0, 0x1D7F6},
}

// These are in the order of each alphabet.
var (
	latin = []rune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
	greek = []rune("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ")
)

// elsewhere holds the letters that Unicode had already, and so left holes for.
var elsewhere = map[rune]rune{
	0x1D455: 'ℎ',
	0x1D49D: 'ℬ', 0x1D4A0: 'ℰ', 0x1D4A1: 'ℱ', 0x1D4A3: 'ℋ', 0x1D4A4: 'ℐ', 0x1D4A7: 'ℒ', 0x1D4A8: 'ℳ', 0x1D4AD: 'ℛ',
	0x1D4BA: 'ℯ', 0x1D4BC: 'ℊ', 0x1D4C4: 'ℴ',
	0x1D506: 'ℭ', 0x1D50B: 'ℌ', 0x1D50C: 'ℑ', 0x1D515: 'ℜ', 0x1D51D: 'ℨ',
	0x1D53A: 'ℂ', 0x1D53F: 'ℍ', 0x1D545: 'ℕ', 0x1D547: 'ℙ', 0x1D548: 'ℚ', 0x1D549: 'ℝ', 0x1D551: 'ℤ',
}

// styled returns text in the letters of a mathvariant.
func styled(text, variant string) string {
	a, ok := alphabets[variant]
	if !ok {
		return text
	}
	return strings.Map(func(r rune) rune {
		if i := slices.Index(latin, r); i >= 0 {
			r = a.latin + rune(i)
		} else if i := slices.Index(greek, r); i >= 0 && a.greek != 0 {
			r = a.greek + rune(i)
		} else if r >= '0' && r <= '9' && a.digits != 0 {
			r += a.digits - '0'
		}
		if other, ok := elsewhere[r]; ok {
			return other
		}
		return r
	}, text)
}
