package git

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// UsesRerere reports whether git records resolutions here, and reuses them.
func (r *Repo) UsesRerere() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "rr-cache"))
	enabled, _ := r.Config.Bool("rerere.enabled", err == nil) // git itself complains of a bad value
	return enabled
}

// ConflictedFile is a file's contents with conflict markers or, once resolved, without.
type ConflictedFile struct {
	Unresolved
	Mode filemode.FileMode
	Data []byte
}

// Rerere returns those of files for which git has recorded a resolution. It
// works in the empty directory dir, with an index and a HEAD of its own.
func (r *Repo) Rerere(ctx context.Context, dir string, files []ConflictedFile) (resolved []ConflictedFile, err error) {
	top, gitDir := filepath.Join(dir, "tree"), filepath.Join(dir, "git")
	write := func(path string, data []byte) {
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
	}
	write(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/.invalid\n"))
	var stages []Unresolved
	for _, f := range files {
		if filepath.IsLocal(f.Path) {
			write(filepath.Join(top, f.Path), f.Data)
			stages = append(stages, f.Unresolved)
		}
	}
	if err != nil || len(stages) == 0 {
		return nil, err
	}
	aside := r.WithEnv("GIT_DIR="+gitDir, "GIT_COMMON_DIR="+r.CommonDir,
		"GIT_WORK_TREE="+top, "GIT_INDEX_FILE="+filepath.Join(gitDir, "index"))
	aside.dir = top
	if err := aside.SetStages(ctx, stages); err != nil {
		return nil, err
	}
	if _, err := aside.Output(ctx, "-c", "rerere.autoUpdate=false", "rerere"); err != nil {
		return nil, err
	}
	for _, f := range files {
		if data, err := os.ReadFile(filepath.Join(top, f.Path)); err == nil && !bytes.Equal(data, f.Data) {
			f.Data = data
			resolved = append(resolved, f)
		}
	}
	return resolved, aside.ClearRerere(ctx)
}

// RunRerere has git note the conflicts in the index, and record those that are now resolved.
func (r *Repo) RunRerere(ctx context.Context) error { return r.rerere(ctx) }

// ClearRerere has git forget the conflicts that it has noted and that were not resolved.
func (r *Repo) ClearRerere(ctx context.Context) error { return r.rerere(ctx, "clear") }

func (r *Repo) rerere(ctx context.Context, args ...string) (err error) {
	if r.UsesRerere() {
		_, err = r.Output(ctx, append([]string{"rerere"}, args...)...)
	}
	return err
}
