package git

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Hook is the name of a git hook.
type Hook string

// The hooks that a rewrite runs.
const (
	PreRebase   Hook = "pre-rebase"
	CommitMsg   Hook = "commit-msg"
	PostRewrite Hook = "post-rewrite"
)

// HasHook reports whether the hook is a program in the hooks directory or, as
// newer gits allow, a command in the config.
func (r *Repo) HasHook(hook Hook) bool {
	for _, name := range r.Config.Subsections("hook") {
		if slices.Contains(r.Config.All("hook."+name+".event"), string(hook)) {
			return true
		}
	}
	return r.hasHookFile(hook)
}

func (r *Repo) hasHookFile(hook Hook) bool {
	path := filepath.Join(r.hookDir, string(hook))
	if _, err := os.Stat(path); err == nil && runtime.GOOS == "windows" {
		return true
	}
	_, err := exec.LookPath(path)
	return err == nil
}

// RunHook runs a hook, if there is one. stdin names a file for its input, or is empty.
func (r *Repo) RunHook(ctx context.Context, hook Hook, stdin string, output io.Writer, args ...string) error {
	if !r.HasHook(hook) {
		return nil
	}
	run := []string{"hook", "run", "--ignore-missing"}
	if stdin != "" {
		run = append(run, "--to-stdin="+stdin)
	}
	cmd := r.Command(ctx, slices.Concat(run, []string{string(hook), "--"}, args)...)
	if stdin != "" {
		version, err := InstalledVersion(ctx)
		if err != nil {
			return err
		}
		if !version.AtLeast(2, 40) { // no --to-stdin yet
			if !r.hasHookFile(hook) {
				return nil
			}
			cmd = r.shell(ctx, phrase.Quote(filepath.Join(r.hookDir, string(hook)))+" <"+phrase.Quote(stdin), args...)
		}
	}
	cmd.name, cmd.Stdout, cmd.Stderr = "the "+string(hook)+" hook", output, output
	return cmd.Run()
}
