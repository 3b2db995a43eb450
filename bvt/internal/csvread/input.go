package csvread

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unsafe"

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
	in.file, in.from, in.to, err = rereadable(r)
	if err != nil {
		return in, err
	}
	return in, in.checkSize()
}

// rereadable returns what is left of r as a span of a file, which is in memory if r cannot go back.
func rereadable(r io.Reader) (file io.ReadSeeker, from, to int64, err error) {
	if file, ok := r.(io.ReadSeeker); ok && !isSpecial(r) {
		from, fromErr := file.Seek(0, io.SeekCurrent)
		to, toErr := file.Seek(0, io.SeekEnd)
		if fromErr == nil && toErr == nil {
			return file, from, to, nil
		}
	}
	content, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	return bytes.NewReader(content), 0, int64(len(content)), err
}

// isSpecial reports whether r is a folder, a device or the like, on which a seek may succeed and mean nothing.
func isSpecial(r io.Reader) bool {
	file, ok := r.(fs.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err != nil || !info.Mode().IsRegular()
}

// checkSize refuses too large a file before memory is spent on its rows. It unpacks
// one for as long as the part so far suggests that the whole is too large.
func (in input) checkSize() error {
	if in.to-in.from > MaxBytes {
		return errTooLarge
	}
	s, err := in.open()
	for inDoubt := err == nil && s.isPacked; inDoubt; {
		var ended bool
		ended, err = s.copyTo(io.Discard, usualBlockBytes)
		inDoubt = !ended && float64(MaxBytes-s.text.N) > s.shareRead()*MaxBytes
	}
	return err
}

// A stream is one reading of an input's text. It ends once it has passed the limit of size.
type stream struct {
	input
	buffered *bufio.Reader
	isPacked bool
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
	_, isPacked := content.(*gzip.Reader)
	text := transform.NewReader(content, unicode.BOMOverride(in.encoding.NewDecoder()))
	return &stream{in, buffered, isPacked, io.LimitedReader{R: text, N: MaxBytes + 1}}, nil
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

// textOf returns the content of a buffer, which lasts until that is written again.
func textOf(buffer *bytes.Buffer) string {
	return unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len())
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
