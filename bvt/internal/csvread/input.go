package csvread

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errTooLarge = errors.New("the file holds more than the limit of 1 GiB; query it with DuckDB and bvt.FromSQL")

// An input is a file that can be read more than once.
type input struct {
	file     io.ReadSeeker
	from, to int64
	encoding encoding.Encoding
}

func newInput(r io.Reader, encodingName string) (in input, err error) {
	in.encoding = encoding.Nop
	if encodingName != "" {
		in.encoding, err = htmlindex.Get(encodingName)
	}
	if err != nil {
		return in, fmt.Errorf(`unknown encoding %q; use a name such as "windows-1252" or "shift_jis"`, encodingName)
	}
	if !in.use(r) {
		content, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
		if err != nil {
			return in, err
		}
		in.use(bytes.NewReader(content))
	}
	if in.to-in.from > MaxBytes {
		return in, errTooLarge
	}
	return in, nil
}

// use takes the rest of r as the file, unless r cannot go back, as a pipe cannot.
func (in *input) use(r io.Reader) (ok bool) {
	in.file, ok = r.(io.ReadSeeker)
	if !ok {
		return false
	}
	from, err := in.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return false
	}
	in.from = from
	in.to, err = in.file.Seek(0, io.SeekEnd)
	return err == nil
}

// A stream is one reading of an input's text. It ends once it has passed the limit of size.
type stream struct {
	input
	buffered *bufio.Reader
	text     io.LimitedReader
}

// open returns the text from its start, in the input's encoding unless a byte-order mark names another.
func (in input) open() (*stream, error) {
	if _, err := in.file.Seek(in.from, io.SeekStart); err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(in.file, 64<<10)
	content, err := unpacked(buffered)
	if err != nil {
		return nil, err
	}
	text := transform.NewReader(content, unicode.BOMOverride(in.encoding.NewDecoder()))
	return &stream{in, buffered, io.LimitedReader{R: text, N: MaxBytes + 1}}, nil
}

// copyTo writes the next n bytes of text, or what is left.
func (s *stream) copyTo(w io.Writer, n int) (ended bool, err error) {
	_, err = io.CopyN(w, &s.text, int64(n))
	switch {
	case s.text.N == 0:
		return true, errTooLarge
	case err == io.EOF:
		return true, nil
	}
	return err != nil, err
}

// shareRead returns how much of the file has been read, from 0 to 1.
func (s *stream) shareRead() float64 {
	at, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil || at > s.to { // the file has grown
		return 1
	}
	return float64(at-int64(s.buffered.Buffered())-s.from) / float64(s.to-s.from)
}

// unpacked undoes gzip, and refuses the formats that are mistaken for CSV.
func unpacked(buffered *bufio.Reader) (io.Reader, error) {
	start, err := buffered.Peek(5)
	if err != nil && err != io.EOF {
		return nil, err
	}
	startsWith := func(signature string) bool { return bytes.HasPrefix(start, []byte(signature)) }
	switch {
	case startsWith("\x1f\x8b"):
		return gzip.NewReader(buffered)
	case startsWith("PK\x03\x04") || startsWith("\xd0\xcf\x11\xe0"):
		return nil, errors.New("the file is a workbook or an archive, not text; save or unpack it as CSV")
	case startsWith("PAR1\x15"):
		return nil, errors.New("the file is Parquet, not text; query it with DuckDB and bvt.FromSQL")
	}
	return buffered, nil
}
