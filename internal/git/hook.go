package git

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Hook is the name of a git hook.
type Hook string

// The hooks that a rewrite runs.
const (
	PreCommit    Hook = "pre-commit"
	PreMerge     Hook = "pre-merge-commit"
	PostCheckout Hook = "post-checkout"
	PostMerge    Hook = "post-merge"
	PreRebase    Hook = "pre-rebase"
	CommitMsg    Hook = "commit-msg"
	PostRewrite  Hook = "post-rewrite"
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

// RunCommitMsg runs the commit-msg hook on a message as git commit does: in
// COMMIT_EDITMSG, where some hooks look by themselves, and with the author and the
// index in the environment. It returns the message as the hook has left it.
func (r *Repo) RunCommitMsg(
	ctx context.Context, c *object.Commit, message string, edited bool, output io.Writer,
) (string, error) {
	path := r.MessageFile()
	_ = os.Remove(path) // it may be another user's
	if err := os.WriteFile(path, []byte(message), 0o666); err != nil {
		return "", err
	}
	name, email, _ := strings.Cut(strings.TrimSuffix(c.AuthorText(), ">"), " <")
	env := []string{
		"GIT_INDEX_FILE=" + r.IndexFile(),
		"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + email,
		"GIT_AUTHOR_DATE=@" + strings.TrimSpace(strings.TrimPrefix(string(c.Author), c.Author.Person())),
	}
	if !edited {
		env = append(env, "GIT_EDITOR=:")
	}
	if err := r.WithEnv(env...).RunHook(ctx, CommitMsg, "", output, path); err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// IndexFile is the path of the user's index.
func (r *Repo) IndexFile() string {
	return cmp.Or(os.Getenv("GIT_INDEX_FILE"), filepath.Join(r.GitDir, "index"))
}

// MessageFile is where git keeps the message that is being written.
func (r *Repo) MessageFile() string { return filepath.Join(r.GitDir, "COMMIT_EDITMSG") }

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
	// The gits that a hook runs see replace refs, as they do under git.
	cmd.Env = r.env
	cmd.name, cmd.Stdout, cmd.Stderr = "the "+string(hook)+" hook", output, output
	return cmd.Run()
}
