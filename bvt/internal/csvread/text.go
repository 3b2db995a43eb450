package csvread

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

var errTooLarge = errors.New("the file holds more than the limit of 1 GiB; query it with DuckDB and bvt.FromSQL")

// readText returns all of r, in the named encoding or else as it is. A byte-order mark overrules both.
func readText(r io.Reader, encodingName string) (string, error) {
	source, err := encoding.Nop, error(nil)
	if encodingName != "" {
		source, err = htmlindex.Get(encodingName)
	}
	if err != nil {
		return "", fmt.Errorf(`unknown encoding %q; use a name such as "windows-1252" or "shift_jis"`, encodingName)
	}
	size := fileSize(r)
	if size > MaxBytes {
		return "", errTooLarge
	}
	r, err = unpacked(r)
	if err != nil {
		return "", err
	}
	buffer := bytes.NewBuffer(column.Make[byte](int(size) + bytes.MinRead)[:0])
	if _, err := buffer.ReadFrom(io.LimitReader(r, MaxBytes+1)); err != nil {
		return "", err
	}
	if buffer.Len() > MaxBytes {
		return "", errTooLarge
	}
	data := unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len()) // nothing writes to it again
	text, _, err := transform.String(unicode.BOMOverride(source.NewDecoder()), data)
	return strings.TrimLeft(text, "\ufeff"), err
}

func fileSize(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// unpacked undoes gzip, and refuses the formats that are mistaken for CSV.
func unpacked(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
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
