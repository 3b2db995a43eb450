package picture

import (
	"image"
	"image/color"
)

// withPalette returns an opaque image in 256 colours, which makes its PNG a
// fraction of the size, if no channel need move by more than a sixteenth.
// Otherwise it returns the image as it is.
func withPalette(page *image.RGBA) image.Image {
	for _, bits := range []uint{5, 4} {
		if paletted := quantised(page, bits); paletted != nil {
			return paletted
		}
	}
	return page
}

// quantised gives the pixels that agree in their top bits their mean colour.
// It returns nil if that takes over 256 colours.
func quantised(page *image.RGBA, bits uint) *image.Paletted {
	type group struct{ red, green, blue, pixels int }
	var groups []group
	numbers := make([]uint16, 1<<(3*bits)) // of the groups, from 1
	paletted := image.NewPaletted(page.Rect, nil)
	for i := range paletted.Pix {
		red, green, blue := int(page.Pix[4*i]), int(page.Pix[4*i+1]), int(page.Pix[4*i+2])
		number := &numbers[red>>(8-bits)<<(2*bits)|green>>(8-bits)<<bits|blue>>(8-bits)]
		if *number == 0 {
			groups = append(groups, group{})
			if len(groups) > 256 {
				return nil
			}
			*number = uint16(len(groups))
		}
		g := &groups[*number-1]
		g.red, g.green, g.blue, g.pixels = g.red+red, g.green+green, g.blue+blue, g.pixels+1
		paletted.Pix[i] = uint8(*number - 1)
	}
	for _, g := range groups {
		mean := func(sum int) uint8 { return uint8((sum + g.pixels/2) / g.pixels) }
		paletted.Palette = append(paletted.Palette, color.RGBA{mean(g.red), mean(g.green), mean(g.blue), 255})
	}
	return paletted
}
