package build

import "context"

// StandaloneModule returns the files, by slash-separated name, of a module in which a
// program with these imports builds as it does in the notebook.
func (b *Builder) StandaloneModule(ctx context.Context, imports []string, report Progress) (map[string][]byte, error) {
	files, err := b.modules.Standalone(ctx, imports, report.say)
	return files, explain(err)
}
