package debugger

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A client knows a cell by a path that it works out from the cell's text. No such file exists.
// JupyterLab shows such a path as "Cell [3]" only if it holds "ipykernel_".
const (
	pathPrefix = "/bvtlab/as_ipykernel_cells/"
	pathSuffix = ".go"
	hashMethod = "Murmur2"
	hashSeed   = 0x62767421
)

func cellPath(text string) string {
	return pathPrefix + strconv.FormatUint(uint64(murmur2([]byte(text), hashSeed)), 10) + pathSuffix
}

// murmur2 is Austin Appleby's 32-bit MurmurHash2, the one hash that JupyterLab knows.
func murmur2(data []byte, seed uint32) uint32 {
	const multiplier = 0x5bd1e995
	hash := seed ^ uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		word := binary.LittleEndian.Uint32(data) * multiplier
		hash = hash*multiplier ^ (word^word>>24)*multiplier
	}
	if len(data) > 0 {
		var last [4]byte
		copy(last[:], data)
		hash = (hash ^ binary.LittleEndian.Uint32(last[:])) * multiplier
	}
	hash = (hash ^ hash>>13) * multiplier
	return hash ^ hash>>15
}

// sources relates the paths that the client knows to the files that compiled code names.
type sources struct {
	texts map[string]string // of cells, by path
	paths map[string]string // of cells that have run, by a name such as In[3]
}

// add returns the path of a cell.
func (s sources) add(text string) string {
	path := cellPath(text)
	s.texts[path] = text
	return path
}

// pathOf returns the client's path for a file, or "" if the file is not the user's.
// Libraries and the worker are compiled without their folders.
func (s sources) pathOf(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return s.paths[file]
}

// filesOf returns the files that a path stands for: a cell is one for each time it ran.
func (s sources) filesOf(path string) (files []string) {
	text, isCell := s.texts[path]
	if !isCell {
		return []string{path}
	}
	ran := cellPath(syntax.Clean(text))
	for file, cell := range s.paths {
		if cell == ran {
			files = append(files, file)
		}
	}
	return files
}

func (s sources) read(path string) (string, error) {
	if text, isCell := s.texts[path]; isCell {
		return text, nil
	}
	text, err := os.ReadFile(path)
	return string(text), err
}
