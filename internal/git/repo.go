// Package git owns every call of the git binary: discovery, config, refs,
// object reads, hooks and signing. It uses plumbing, full ids and NUL
// separators, so that a user's config cannot change a result.
package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Repo is a repository as seen from one of its work trees. Paths are absolute.
type Repo struct {
	WorkTree  string
	GitDir    string
	CommonDir string // shared by all work trees
	ObjectDir string
	// Prefix is the starting directory below WorkTree: empty, or ending in a slash.
	Prefix string
	Format object.Format
	// Branch is the short name of the branch that was checked out at Open, or
	// empty if HEAD was detached.
	Branch string
	Config Config

	hookDir string
	dir     string
	env     []string
	// resuming is set by [Repo.Resuming].
	resuming bool
	// ownSession is set by [Repo.InOwnSession].
	ownSession bool
}

// Open finds the repository that holds dir, or the current directory if dir is
// empty, and reads its config.
func Open(ctx context.Context, dir string) (*Repo, error) {
	start := &Repo{dir: dir, env: os.Environ()}
	config := Go(func() (Config, error) { return start.readConfig(ctx) })
	r, err := start.discover(ctx)
	settings, configErr := config()
	if err != nil {
		return nil, err
	}
	r.Config = settings
	return r, configErr
}

// atGitDir is enough of a repository to run git in it.
func atGitDir(gitDir string) *Repo { return &Repo{env: append(os.Environ(), "GIT_DIR="+gitDir)} }

func (r *Repo) discover(ctx context.Context) (*Repo, error) {
	const fields = 7
	out, err := r.Output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "objects", "--git-path", "hooks",
		"--show-prefix", "--show-object-format", "--symbolic-full-name", "HEAD")
	lines := strings.Split(out, "\n")
	if len(lines) < fields && err != nil {
		return nil, notARepository(err)
	}
	if len(lines) < fields || len(lines) > fields+1 || !filepath.IsAbs(lines[0]) {
		return nil, failure.Failed.Errorf("git did not say where the repository is").
			Hint("git-zerg needs git 2.38 or later, and a repository path with no line break in it")
	}
	found := &Repo{
		WorkTree: filepath.Clean(lines[0]), GitDir: filepath.Clean(lines[1]), CommonDir: filepath.Clean(lines[2]),
		ObjectDir: filepath.Clean(lines[3]), hookDir: filepath.Clean(lines[4]),
		Prefix: lines[5], Format: object.Format(lines[6]), dir: lines[0], env: r.env,
	}
	if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
		// Hooks and aliases set these relative to a directory that we leave.
		found = found.WithEnv("GIT_DIR="+found.GitDir, "GIT_WORK_TREE="+found.WorkTree)
	}
	head := lines[len(lines)-1]
	if !strings.HasPrefix(head, BranchPrefix) {
		head, _ = found.Output(ctx, "symbolic-ref", "-q", "HEAD") // names an unborn branch too
	}
	found.Branch = strings.TrimPrefix(head, BranchPrefix)
	return found, ctx.Err()
}

// ErrOtherOwner is wrapped by the error for what git calls dubious ownership.
var ErrOtherOwner = errors.New("the repository belongs to another user")

// ErrNoWorkTree is wrapped by the error for a directory that is in no work tree.
var ErrNoWorkTree = errors.New("not inside the work tree of a git repository")

func notARepository(err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	// Git's advice is a command, and so the same in every language.
	trust := advice.Git("config", "--global", "--add", "safe.directory")
	if _, dir, found := strings.Cut(e.Stderr, trust.String()+" "); found {
		return failure.Failed.Errorf("%w, so git will not work in it", ErrOtherOwner).
			Next("if you trust that user", trust.With(shellUnquote(dir)))
	}
	return failure.Failed.Errorf("%w: %s", ErrNoWorkTree, strings.TrimPrefix(e.Stderr, "fatal: ")).
		Hint("change to your repository")
}

// shellUnquote reads a word that git may have quoted for a shell. Older versions quote none.
func shellUnquote(word string) string {
	if len(word) < 2 || word[0] != '\'' || word[len(word)-1] != '\'' {
		return word
	}
	return strings.NewReplacer(`'\''`, "'", `'\!'`, "!").Replace(word[1 : len(word)-1])
}

// WithEnv returns the repository with more variables for the commands it runs.
func (r *Repo) WithEnv(env ...string) *Repo {
	with := *r
	with.env = slices.Concat(r.env, env)
	return &with
}
