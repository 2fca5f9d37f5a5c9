package git

import (
	"context"
	"os"
	"os/exec"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Edit opens the file in the user's editor, chosen as git chooses it.
func (r *Repo) Edit(ctx context.Context, path string) error {
	editor, err := r.Output(ctx, "var", "GIT_EDITOR")
	if err != nil {
		return failure.Failed.Errorf("no editor is set: %w", err).
			Next("choose one with", advice.Git("config", "--global", "core.editor").Needing("EDITOR"))
	}
	return r.runEditor(ctx, editor, path)
}

// EditSequence opens a todo list in the sequence editor.
func (r *Repo) EditSequence(ctx context.Context, path string) error {
	for _, editor := range []string{os.Getenv("GIT_SEQUENCE_EDITOR"), r.Config.Get("sequence.editor")} {
		if editor != "" {
			return r.runEditor(ctx, editor, path)
		}
	}
	return r.Edit(ctx, path)
}

func (r *Repo) runEditor(ctx context.Context, editor, path string) error {
	cmd := r.shell(ctx, editor, path)
	// Standard output is for results; the editor draws on the same terminal through stderr.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return failure.Failed.Errorf("the editor failed: %w", err).
			Next("check it with", advice.Git("var", "GIT_EDITOR"))
	}
	return nil
}

// shell prepares a command line from the user's config, with arguments.
func (r *Repo) shell(ctx context.Context, line string, args ...string) *Cmd {
	var cmd *Cmd
	if _, err := exec.LookPath("sh"); err == nil {
		cmd = r.Program(ctx, "sh", append([]string{"-c", line + ` "$@"`, line}, args...)...)
	} else {
		// Git for Windows keeps its shell off PATH, and lends it to aliases.
		cmd = r.Command(ctx, append([]string{"-c", "alias.zerg-shell=!" + line, "zerg-shell"}, args...)...)
	}
	cmd.name = line
	return cmd
}
