package session

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/editor"
)

// maxEdited is the size of the largest cell that gets editor help.
const maxEdited = 1 << 20

// edit calls work with the notebook as an editor sees it.
func (s *Session) edit(ctx context.Context, code string, work func(*run, editor.Notebook)) {
	if len(code) > maxEdited {
		return
	}
	failure := s.serve(ctx, Request{}, func(r *run) error {
		work(r, r.notebook())
		return nil
	})
	if failure != nil && s.life.Err() == nil { // an editor has no place to show it
		log.Print("editor help: ", strings.Join(failure.Traceback, "\n"))
	}
}

func (r *run) notebook() editor.Notebook {
	store := packageStore{ctx: r.ctx}
	if (r.starting == nil || r.starting.wait(r.ctx, nil) == nil) && r.builder != nil {
		store.builder, store.folders = r.builder, sync.OnceValue(r.builder.Folders)
	}
	r.library.Use(r.ctx, store)
	return editor.Notebook{Scope: r.scope, Library: &r.library}
}

// Complete lists completions at a byte offset. Once ctx ends, the answer does
// without the toolchain and the packages that it was waiting for.
func (s *Session) Complete(ctx context.Context, code string, cursor int) Completion {
	c := Completion{Start: cursor, End: cursor}
	s.edit(ctx, code, func(r *run, n editor.Notebook) {
		var matches []editor.Match
		if goCode, magic := r.dissect(code, cursor); magic == nil {
			files := func(typed string) (int, []editor.Match) { return r.files(typed, false) }
			c.Start, matches = n.Complete(goCode, cursor, files)
		} else {
			c.Start, matches = r.completeMagic(*magic, code, cursor)
		}
		for _, m := range matches {
			c.Matches = append(c.Matches, Match(m))
		}
	})
	return c
}

// Inspect describes the name at a byte offset; nil means nothing was found.
// It treats ctx as Complete does.
func (s *Session) Inspect(ctx context.Context, code string, cursor int) (data Bundle) {
	s.edit(ctx, code, func(r *run, n editor.Notebook) {
		var help []editor.Help
		if goCode, magic := r.dissect(code, cursor); magic == nil {
			help = n.Inspect(goCode, cursor)
		} else {
			help = magicHelp(magic.Magic)
		}
		if help != nil {
			plain, _ := json.Marshal(editor.Text(help)) // strings always encode
			markdown, _ := json.Marshal(editor.Markdown(help))
			data = Bundle{"text/plain": plain, "text/markdown": markdown}
		}
	})
	return data
}

func (r *run) describe(segment celltext.Segment) error {
	name := segment.Text
	help := magicHelp(name)
	if help == nil && strings.HasPrefix(name, "%") {
		return unknownMagic(name)
	}
	if help == nil {
		if err := r.ready(); err != nil {
			return err
		}
		help = r.notebook().Describe(name)
	}
	if help == nil {
		return errors.Join(r.ctx.Err(), errors.New("nothing is known by the name "+name))
	}
	r.front.page(editor.Text(help))
	return nil
}
