package output

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestAreaShowsWhatAFrontEndWould(t *testing.T) {
	var a Area
	a.Print("stdout", "cleared")
	a.Apply("clear_output", json.RawMessage(`{"wait":true}`))
	if len(a.Outputs()) != 1 {
		t.Error("clearing did not wait for the next output")
	}
	a.Print("stdout", "10%\r")
	a.Apply(Display, json.RawMessage(`{"data":{"text/plain":"bar"},"transient":{"display_id":"x"}}`))
	a.Print("stdout", "100%\r\nab\bc\n")
	a.Print("stderr", "oops")
	if a.Apply(Update, json.RawMessage(`{"data":{},"transient":{"display_id":"elsewhere"}}`)) {
		t.Error("the area took an update for a display that it does not have")
	}
	a.Apply(Update, json.RawMessage(`{"data":{"text/plain":""},"transient":{"display_id":"x"}}`))
	want := []Output{{Type: Stream, Name: "stdout", Text: "100%\nac\n"}, {Type: Stream, Name: "stderr", Text: "oops"}}
	if got := a.Outputs(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHowTextArrivesLeavesNoTrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pieces, whole Area
		text := ""
		for _, piece := range rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("aé\r\n\b"))), 1, 9).Draw(t, "pieces") {
			pieces.Print("stdout", piece)
			text += piece
		}
		whole.Print("stdout", text)
		if !reflect.DeepEqual(pieces.Outputs(), whole.Outputs()) {
			t.Fatalf("%+v differs from %+v", pieces.Outputs(), whole.Outputs())
		}
	})
}

func TestStripEscapes(t *testing.T) {
	if got := StripEscapes("\x1b[1;31mred\x1b[0m [m] \x1b["); got != "red [m] " {
		t.Errorf("got %q", got)
	}
}
