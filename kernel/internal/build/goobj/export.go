package goobj

import (
	"bufio"
	"bytes"
	"io"
)

const (
	exportMember = "__.PKGDEF"
	exportStart  = "\n$$B\n"
	exportEnd    = "\n$$\n"
)

// ExportData returns the types that a file describes, in the form that
// gcexportdata reads. The file is an archive, or holds nothing else.
func ExportData(file io.Reader) ([]byte, error) {
	r := bufio.NewReader(file)
	start, _ := r.Peek(len(ArchiveMagic) + memberHeader) // a short file is no archive
	header, isArchive := bytes.CutPrefix(start, []byte(ArchiveMagic))
	if !isArchive {
		return io.ReadAll(r)
	}
	size, ok := memberSize(header)
	if !ok || !bytes.HasPrefix(header, []byte(exportMember)) {
		return nil, ErrFormat
	}
	member := make([]byte, len(start)+size)
	if _, err := io.ReadFull(r, member); err != nil {
		return nil, ErrFormat
	}
	_, data, begins := bytes.Cut(member, []byte(exportStart))
	data, ends := bytes.CutSuffix(data, []byte(exportEnd))
	if !begins || !ends {
		return nil, ErrFormat
	}
	return data, nil
}
