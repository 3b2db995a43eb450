package session

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/editor"
)

const (
	// editorPatience bounds the wait for the toolchain and for packages. After
	// it, the answer does without them.
	editorPatience = 2 * time.Second
	// maxEdited is the size of the largest cell that gets editor help.
	maxEdited = 1 << 20
)

// edit calls work with the notebook as an editor sees it.
func (s *Session) edit(ctx context.Context, code string, work func(*run, editor.Notebook)) {
	if len(code) > maxEdited {
		return
	}
	failure := s.serve(ctx, Request{}, func(r *run) error {
		ctx, cancel := context.WithTimeout(r.ctx, editorPatience)
		defer cancel()
		work(r, r.notebook(ctx))
		return nil
	})
	if failure != nil && s.life.Err() == nil { // an editor has no place to show it
		log.Print("editor help: ", strings.Join(failure.Traceback, "\n"))
	}
}

func (r *run) notebook(ctx context.Context) editor.Notebook {
	store := packageStore{ctx: ctx}
	if (r.starting == nil || r.starting.wait(ctx, nil) == nil) && r.builder != nil {
		store.builder, store.folders = r.builder, sync.OnceValue(r.builder.Folders)
	}
	r.library.Use(ctx, store)
	return editor.Notebook{Scope: r.scope, Library: &r.library}
}

// Complete lists completions at a byte offset.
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
		help = r.notebook(r.ctx).Describe(name)
	}
	if help == nil {
		return errors.Join(r.ctx.Err(), errors.New("nothing is known by the name "+name))
	}
	r.front.page(editor.Text(help))
	return nil
}
