package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// fewPacks is the lowest count of packs at which a task of git's starts by default.
const fewPacks = 10

// Maintain starts git's automatic maintenance, as a rebase does when it ends. It
// does not wait for it, unless the config forbids git to detach it.
func (r *Repo) Maintain(ctx context.Context) {
	if on, _ := r.Config.Bool("maintenance.auto", true); !on || !r.hasManyPacks() {
		return
	}
	detach, _ := r.Config.Bool("gc.autoDetach", true)
	detach, _ = r.Config.Bool("maintenance.autoDetach", detach)
	cmd := r.Command(context.WithoutCancel(ctx), "maintenance", "run", "--auto", "--quiet")
	cmd.Stderr = nil // a pipe would close when we exit
	shield(cmd.Cmd)
	if cmd.Start() != nil {
		return // git ignores its failure too
	}
	if wait := Go(func() (struct{}, error) { return struct{}{}, cmd.Wait() }); !detach {
		_, _ = wait()
	}
}

// hasManyPacks saves a process: packs are all that we add to a repository.
func (r *Repo) hasManyPacks() bool {
	limit := fewPacks
	if set, _ := strconv.Atoi(r.Config.Get("gc.autoPackLimit")); set > 0 {
		limit = min(limit, set)
	}
	files, _ := os.ReadDir(filepath.Join(r.ObjectDir, "pack"))
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".pack") {
			limit--
		}
	}
	return limit <= 0
}
