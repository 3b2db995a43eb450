package pages

import (
	"archive/zip"
	"bytes"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// offer adds the notebook's download, and a ZIP file of it with its files if it has any.
func (d *draft) offer(nb *notebook.Notebook) error {
	data, err := forDownload(nb)
	if err != nil {
		return err
	}
	stem := "download/" + strings.TrimSuffix(d.name, ".html")
	d.download = stem + ".ipynb"
	d.files[d.download] = data

	d.cellNumber = 0
	for _, name := range d.source.Files {
		if _, err := d.readLinked(name); err != nil {
			d.warn("%s is not in the download: %v", name, err)
		}
	}
	if d.source.Files == nil {
		d.warnOfUnlinkedFiles(nb)
	}
	// The paths are those in the book, so that the notebook finds ../data too.
	members := map[string][]byte{}
	for file, content := range d.linked {
		fromNotebook, err := filepath.Rel(d.locate("."), file)
		name := path.Join(path.Dir(d.source.Name), filepath.ToSlash(fromNotebook))
		if err == nil && filepath.IsLocal(name) {
			members[name] = content
		}
	}
	if len(members) == 0 {
		return nil
	}
	members[d.source.Name] = data
	d.bundle = stem + ".zip"
	d.files[d.bundle], err = zipped(members)
	return err
}

// warnOfUnlinkedFiles names the files that the code seems to read and the
// download lacks. They are not added unasked, as they may be private.
func (d *draft) warnOfUnlinkedFiles(nb *notebook.Notebook) {
	for i, cell := range nb.Cells {
		d.cellNumber = i + 1
		for _, name := range cell.FileNames() {
			file := d.locate(name)
			if _, linked := d.linked[file]; !linked && d.mayPublish(file) == nil {
				d.warn(`the code names %s, which the download lacks: link to it, or see "files" in _book.json`, name)
			}
		}
	}
}

// forDownload returns the notebook without what its tags keep off the page,
// except code, without which it would not run.
func forDownload(nb *notebook.Notebook) ([]byte, error) {
	nb = nb.Clone()
	nb.Cells = slices.DeleteFunc(nb.Cells, func(cell *notebook.Cell) bool {
		return cell.Type != notebook.Code && removesSource(cell)
	})
	for _, cell := range nb.Cells {
		cell.Outputs = firstFrames(cell.Outputs)
		if removesOutputs(cell) {
			cell.Outputs = nil
		}
	}
	return nb.Marshal()
}

func firstFrames(outputs []output.Output) (flat []output.Output) {
	for _, o := range outputs {
		if o.Frames != nil {
			flat = append(flat, (*o.Frames)[0].Outputs...)
		} else {
			flat = append(flat, o)
		}
	}
	return flat
}

func zipped(members map[string][]byte) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	// A fixed date, the earliest that ZIP has, lets equal sites be equal bytes.
	date := time.Date(1980, time.January, 1, 12, 0, 0, 0, time.UTC)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date})
		if err == nil {
			_, err = member.Write(members[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}
