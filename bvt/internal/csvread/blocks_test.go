package csvread

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// outcome writes all that came of reading a file, the order of its levels included.
func outcome(r io.Reader, o Options) string {
	s, err := Read(r, o)
	text := fmt.Sprint(describe(s), s.Lines, err)
	for _, c := range s.Columns {
		text += fmt.Sprintf("%q", c.Levels)
	}
	return text
}

func drawFile(t *rapid.T) string {
	separator := rapid.SampledFrom([]string{",", ";", "\t"}).Draw(t, "separator")
	endings := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n", "\r"}}).Draw(t, "endings")
	text := rapid.SampledFrom([]string{`[a-c]{1,2}`, `"([a,;\t]|""){0,9}"`}).Draw(t, "text")
	usual := []string{`-?\d{1,3}`, `[1-9]\.\d{1,18}`, text}
	odd := rapid.OneOf(
		rapid.SampledFrom([]string{"", " ", "NA", " 7 ", "007", `5"`, `""`, `"a"`, ` "1" `, `"1"2`, "é", "a\x0bb"}),
		rapid.StringMatching(`"([a,;\t\r\n]|""){0,5}"`))
	rarity := rapid.SampledFrom([]int{3, 40, 400}).Draw(t, "rarity")
	file := strings.Join([]string{"x", "y", "z"}, separator)
	for range rapid.IntRange(0, 40).Draw(t, "rows") {
		var cells []string
		for _, pattern := range usual {
			cells = append(cells, rapid.StringMatching(pattern).Draw(t, "cell"))
			if rapid.IntRange(0, rarity).Draw(t, "chance") == rarity/2 {
				cells[len(cells)-1] = odd.Draw(t, "odd cell")
			}
		}
		if rapid.IntRange(0, 3*rarity).Draw(t, "chance") == rarity {
			cells = rapid.SampledFrom([][]string{nil, {"", "", ""}, cells[:2], append(cells, "")}).Draw(t, "odd row")
		}
		file += rapid.SampledFrom(endings).Draw(t, "ending") + strings.Join(cells, separator)
	}
	return file + endings[0]
}

func TestCutsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	rapid.Check(t, func(t *rapid.T) {
		file := drawFile(t)
		// With a row of spaces at its end, a file is split by the scanner.
		want := outcome(strings.NewReader(file+" "), Options{})
		for _, size := range []int{0, rapid.IntRange(1, 120).Draw(t, "block bytes")} {
			if got := outcome(strings.NewReader(file), Options{blockBytes: size}); got != want {
				t.Fatalf("in blocks of %d bytes, %q gives\n%s\nwant\n%s", size, file, got, want)
			}
		}
	})
}

func TestNothingStandsInForASeparator(t *testing.T) {
	for _, rows := range []string{
		"1,2\r\n4,5,6\n", "1\v2,3\n4,5,6\n", "1\t2,3\n4,5,6\n", "1,2\n3,4,5,6\n",
		"1\v2,\"3,\"\n4,5,6\n",
	} {
		_, err := Read(strings.NewReader(rows), Options{Separator: ',', Names: []string{"x", "y", "z"}})
		if err == nil || !strings.Contains(err.Error(), "line 1 ends after 2 of 3 columns") {
			t.Errorf("%q gives %v", rows, err)
		}
	}
}

func TestEveryKindOfReaderIsReadTwice(t *testing.T) {
	file := "i,late\n" + strings.Repeat("1,2.50\n", 100_000) + "3,word\n"
	want := outcome(strings.NewReader(file), Options{})
	if !strings.HasSuffix(want, `["" "2.50" "word"]`) {
		t.Fatalf("the file gives ...%s", want[len(want)-100:])
	}
	packed := pack(t, file)
	begun := strings.NewReader("read before" + file)
	_, skipErr := begun.Seek(int64(len("read before")), io.SeekStart)
	pipe, pipeInput, pipeErr := os.Pipe()
	if err := errors.Join(skipErr, pipeErr); err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	go func() {
		_, _ = io.WriteString(pipeInput, file)
		pipeInput.Close()
	}()
	for name, r := range map[string]io.Reader{
		"gzip": bytes.NewReader(packed), "begun": begun, "pipe": pipe, "buffer": bytes.NewBufferString(file),
	} {
		if outcome(r, Options{}) != want {
			t.Errorf("%s gives another table", name)
		}
	}
	for name, r := range map[string]io.Reader{
		"gzip cut short": bytes.NewReader(packed[:len(packed)-20]),
		"failing":        io.MultiReader(strings.NewReader(file), iotest.ErrReader(io.ErrUnexpectedEOF)),
	} {
		if _, err := Read(r, Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestSampleGoesAsFarAsItMust(t *testing.T) {
	long := strings.Repeat("word, word\n", 20_000)
	s, err := Read(strings.NewReader("note;n\n\""+long+"\";1\nshort;2\n"), Options{})
	if err != nil || len(s.Lines) != 2 || s.Columns[0].Text(0) != strings.TrimSpace(long) || s.Lines[1] != 20_003 {
		t.Errorf("the rows start on lines %v: %v", s.Lines, err)
	}
}

func TestRowsOfUnevenLengthStayTogether(t *testing.T) {
	short, long := strings.Repeat("1,a\n", 200_000), strings.Repeat("2,"+strings.Repeat("b", 2000)+"\n", 2000)
	for _, body := range []string{short + long, long + short} {
		s, err := Read(strings.NewReader("n,text\n"+body), Options{})
		if err != nil || len(s.Lines) != 202_000 || s.Lines[201_999] != 202_001 {
			t.Fatalf("%d rows, %v", len(s.Lines), err)
		}
		for i, n := range s.Columns[0].Numbers {
			if (n == 1) != (s.Columns[1].Text(i) == "a") {
				t.Fatalf("row %d has %v and %.5s", i, n, s.Columns[1].Text(i))
			}
		}
	}
}

func TestBlocksJoinUp(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	const rows = 30_000
	for name, c := range map[string]struct {
		note        string
		linesPerRow int
	}{
		"plain":                        {"some words of padding\r\n", 1},
		"empty rows":                   {"some words of padding\n,,\n", 2},
		"cuts fall inside quoted text": {"\"some words of padding\n1,2,3\n\"\n", 3},
	} {
		var file strings.Builder
		file.WriteString("i,late,note\n")
		for i := range rows - 1 {
			fmt.Fprintf(&file, "%d,7,%s", i, c.note)
		}
		fmt.Fprintf(&file, "%d,word,end", rows-1)
		s, err := Read(strings.NewReader(file.String()), Options{})
		if err != nil || len(s.Lines) != rows {
			t.Fatalf("%s: %d rows, %v", name, len(s.Lines), err)
		}
		for i, line := range s.Lines {
			if s.Columns[0].Numbers[i] != float64(i) || int(line) != 2+i*c.linesPerRow {
				t.Fatalf("%s: row %d is %v on line %d", name, i, s.Columns[0].Numbers[i], line)
			}
		}
		if late := textsOf(s.Columns[1]); late[0] != "7" || late[rows-1] != "word" {
			t.Errorf("%s: a word at the end did not make its column text", name)
		}
	}
}

func TestTextsThatRepeatLateAreEqual(t *testing.T) {
	const different = manyLevels + 1000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var file strings.Builder
	file.WriteString("id,x\n")
	for i := range different + 500 {
		fmt.Fprintf(&file, "k%d,1\n", i%different)
	}
	s, err := Read(strings.NewReader(file.String()+"NA,1\n,1\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	ids := s.Columns[0]
	groups := len(column.GroupsOf(ids.Len(), ids.Column).DistinctRows())
	if !ids.Repeats || groups != different+1 || !ids.Missing(ids.Len()-2) {
		t.Errorf("%d groups, want %d; Repeats is %v", groups, different+1, ids.Repeats)
	}
}
