package csvread

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func pack(t *testing.T, text string) []byte {
	t.Helper()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := io.WriteString(packer, text)
	if err := errors.Join(err, packer.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// readWithin reads a file on two cores, and fails the test if that allocates over so many megabytes.
func readWithin(t *testing.T, megabytes uint64, r io.Reader) (Sheet, error) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s, err := Read(r, Options{})
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > megabytes {
		t.Errorf("reading allocated %d MB, want at most %d", used, megabytes)
	}
	return s, err
}

func TestTightlyPackedStartReservesLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	file := bytes.NewBufferString("x,y\n" + strings.Repeat("0.5,0\n", 100_000))
	for range 20_000 {
		fmt.Fprintf(file, "%v,%v\n", random.Float64(), random.Float64())
	}
	s, err := readWithin(t, 30, bytes.NewReader(pack(t, file.String())))
	if err != nil || len(s.Lines) != 120_000 {
		t.Errorf("%d rows, %v", len(s.Lines), err)
	}
}

func TestPackedFileIsRefusedBeforeItsRowsAreRead(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks 1 GiB")
	}
	const partBytes = 1 << 20
	part := pack(t, strings.Repeat("x\n", partBytes/2))
	_, err := readWithin(t, 200, bytes.NewReader(bytes.Repeat(part, 2*MaxBytes/partBytes)))
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestCutWithinACellKeepsBlocksSmall(t *testing.T) {
	rows := strings.Repeat("1,"+strings.Repeat("word ", 200)+"\n", 10_000)
	long := `2,"` + strings.Repeat("line\n", usualBlockBytes/2) + "\"\n"
	s, err := readWithin(t, 35, strings.NewReader("n,text\n"+rows+long+rows))
	if err != nil || len(s.Lines) != 20_001 {
		t.Errorf("%d rows, %v", len(s.Lines), err)
	}
}

func TestLongLineNeedsNoLongListOfCells(t *testing.T) {
	var g cellGrid
	line := scanner{text: strings.Repeat("x", 1<<20) + ",1\n", separator: ','}
	if rows, err := g.split(line, []string{"a", "b"}, []int32{0}, 1); rows != 1 || err != nil || cap(g.bounds) > 1000 {
		t.Errorf("%d bounds, with room for %d", len(g.bounds), cap(g.bounds))
	}
}

func TestLinesThatAreNotRowsNeedNoListOfCells(t *testing.T) {
	const columns, lines = 1000, 50_000
	header := strings.Repeat("a,", columns-1) + "a\n"
	row := strings.Repeat("1,", columns-1) + "1\n"
	for name, body := range map[string]string{
		"empty":     row + strings.Repeat("\n", lines) + row,
		"in quotes": row + `"` + strings.Repeat("\n", lines) + `"` + row[1:],
	} {
		s, err := readWithin(t, 30, strings.NewReader(header+body))
		if err != nil || len(s.Lines) != 2 {
			t.Errorf("%s: %d rows, %v", name, len(s.Lines), err)
		}
	}
}

func TestWideFileHasManyRowsInABlock(t *testing.T) {
	const columns, rows = 10_000, 40
	file := strings.Repeat(strings.Repeat("1,", columns-1)+"1\n", rows)
	in, inputErr := newInput(strings.NewReader(file), "")
	l, layoutErr := findLayout(in, Options{NoHeader: true})
	if err := errors.Join(inputErr, layoutErr); err != nil {
		t.Fatal(err)
	}
	blocks, _, err := l.readBlocks(in, likelyRowEnd)
	if err != nil || len(blocks) != 1 {
		t.Errorf("%d blocks, %v", len(blocks), err)
	}
}

func TestFolderIsNotTakenForALargeFile(t *testing.T) {
	folder, err := os.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if _, err := Read(folder, Options{}); !errors.Is(err, syscall.EISDIR) {
		t.Errorf("got %v", err)
	}
}
