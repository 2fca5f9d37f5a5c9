package git

import (
	"context"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// PackWithDeltas has git pack objects that another object directory holds. It
// returns the new pack's name, and its path there without ".pack" or ".idx".
func (r *Repo) PackWithDeltas(ctx context.Context, objectDir string, ids []object.ID) (name, stem string, err error) {
	prefix := filepath.Join(objectDir, "deltas")
	name, err = r.WithEnv("GIT_OBJECT_DIRECTORY="+objectDir).
		Command(ctx, "-c", "pack.packSizeLimit=0", "pack-objects",
			"-q", "--no-reuse-delta", "--delta-base-offset", prefix).
		Input(revisions(ids, nil)).Output()
	return name, prefix + "-" + name, err
}
