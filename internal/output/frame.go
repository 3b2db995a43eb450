package output

// SlidersVariable names the environment variable that tells cells what their
// front end can do with a slider. Where it is unset, a slider shows its first
// frame like any other output.
const SlidersVariable = "BVTLAB_SLIDERS"

// The values of SlidersVariable.
const (
	// SlidersLive asks for a widget, and for a frame whenever it moves.
	SlidersLive = "live"
	// SlidersInAdvance asks for every frame at once.
	SlidersInAdvance = "frames"
)

// In both of those modes, two messages of our own enclose what a slider's
// function prints and displays. They never reach a Jupyter client. The worker
// cannot collect a frame itself, as its printing goes straight to the kernel.
const (
	FrameBegin = "frame_begin"
	FrameEnd   = "frame_end"
)

// A FrameHeader is the content of a FrameBegin message.
type FrameHeader struct {
	// Slider identifies the slider, and Label is what it is called.
	Slider, Label string
	// Value is the setting that the frame shows, at Index among Count.
	Value        string
	Index, Count int
}

// A FrameFooter is the content of a FrameEnd message.
type FrameFooter struct {
	// Returned is false if the function panicked or was stopped.
	Returned bool
}

// Frames is a slider drawn in advance.
type Frames struct {
	Label string
	// Values and Outputs have an entry for each position of the slider.
	Values  []string
	Outputs [][]Output
	// Start is the first position shown.
	Start int
}
