package display

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
)

// maxPixels bounds a picture, so that even noise fits in maxFormBytes.
const maxPixels = 2_000_000

func picture(img image.Image) Output {
	size := img.Bounds().Size()
	text := fmt.Sprintf("image, %d × %d pixels", size.X, size.Y)
	if size.X <= 0 || size.Y <= 0 {
		return Output{Data: object{mimePlain: text}}
	}
	if pixels := float64(size.X) * float64(size.Y); pixels > maxPixels {
		scale := math.Sqrt(maxPixels / pixels)
		side := func(n int) int { return min(max(int(float64(n)*scale), 1), maxPixels) }
		img = shrink(img, side(size.X), side(size.Y))
		text += ", shown smaller"
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		return Output{Data: object{mimePlain: fmt.Sprintf("%s (not shown: %v)", text, err)}}
	}
	return Output{Data: object{mimePlain: text, mimePNG: encoded.Bytes()}}
}

// shrink samples one pixel for each of the result, so its cost does not depend
// on the size of img, which for an image.Uniform is endless.
func shrink(img image.Image, width, height int) image.Image {
	bounds := img.Bounds()
	stepX, stepY := float64(bounds.Dx())/float64(width), float64(bounds.Dy())/float64(height)
	small := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			pixel := img.At(bounds.Min.X+int(float64(x)*stepX), bounds.Min.Y+int(float64(y)*stepY))
			small.SetNRGBA(x, y, color.NRGBAModel.Convert(pixel).(color.NRGBA))
		}
	}
	return small
}
