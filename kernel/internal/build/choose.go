package build

import (
	"context"
	"fmt"
	"os"

	"github.com/bvtlab/bvtlab/kernel/internal/link"
)

// LoaderVariable names the environment variable that forces a loader.
const LoaderVariable = "BVTLAB_LOADER"

// chooseLinker picks the linker and builds its worker.
func (b *Builder) chooseLinker(ctx context.Context, report Progress) error {
	switch forced := os.Getenv(LoaderVariable); forced {
	case "":
		b.why = "it is Go's supported way to load code"
	case "plugin":
		b.why = LoaderVariable + " asks for it"
	default:
		return fmt.Errorf("%s is %q, but must be plugin, shared or empty", LoaderVariable, forced)
	}
	_, err := b.use(ctx, link.Plugin{Tools: b.tools}, report)
	return err
}
