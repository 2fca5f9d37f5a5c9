package replay

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Git is the runner that has `git rebase -i` do the work, in a throwaway work tree.
type Git struct {
	Repo  *git.Repo
	Store *odb.Store
	Space *scratch.Space
	// Output receives what exec lines print.
	Output io.Writer

	tree        *git.RebaseTree
	forCommands bool // whether tree was made for a script with exec lines
}

// Guard wraps the command of an exec line. It runs with the user's own git
// config, prints to stdout, and fails if it makes or amends a commit, which
// would otherwise be lost silently.
func Guard(command string) string {
	return `unset GIT_CONFIG_PARAMETERS GIT_SEQUENCE_EDITOR; before=$(git rev-parse HEAD); (eval ` +
		phrase.Quote(command) +
		`) 2>&1 || { echo "the command exited with status $?"; exit 1; }; ` +
		`test "$before" = "$(git rev-parse HEAD)" || ` +
		`{ echo 'the command may check a commit, but not change it'; exit 1; }`
}

// Run implements Runner.
func (g *Git) Run(ctx context.Context, file *script.File, onto *object.Commit) ([]object.ID, error) {
	s, err := file.Read()
	if err != nil || len(s.Commits()) == 0 {
		return nil, err
	}
	if err := g.Store.Write(append(s.Commits(), onto.ID)); err != nil {
		return nil, err
	}
	if err := g.checkOut(ctx, onto.ID, s.Has(script.Exec)); err != nil {
		return nil, err
	}
	// Checking out takes time, so the digest is checked again just before git gets the file.
	if _, err := file.Read(); err != nil {
		return nil, err
	}
	// Through sh, so that a noexec temp directory does no harm.
	err = g.tree.Start(ctx, onto.ID, "sh "+phrase.Quote(filepath.ToSlash(file.Path)))
	for git.ExitCode(err) > 0 {
		if err = g.resume(ctx, s, err); err != nil {
			return nil, err
		}
		err = g.tree.Continue(ctx)
	}
	if err != nil {
		return nil, err
	}
	if err := g.repack(ctx, append(s.Commits(), onto.ID)); err != nil {
		return nil, fmt.Errorf("read what git rebase wrote: %w", err)
	}
	return g.tree.Trees(ctx, onto.ID)
}

func (g *Git) checkOut(ctx context.Context, commit object.ID, forCommands bool) error {
	if g.tree != nil && g.forCommands == forCommands {
		return nil
	}
	repo := g.Repo
	g.forCommands = forCommands
	if !forCommands {
		repo = repo.InOwnSession() // the user's commands need the terminal, and its signals
	}
	dir, err := g.Space.Dir("tree")
	if err != nil {
		return err
	}
	g.tree, err = repo.AddRebaseTree(ctx, dir, commit)
	if forCommands {
		g.tree.Stdout = g.Output
	}
	g.Space.Add(g.tree.GitDir)
	if err != nil {
		return failure.Failed.Errorf("cannot make a temporary work tree: %w", err).
			Hint("check the free space in the temp directory, or use --engine memory")
	}
	return nil
}

// resume finds out why the rebase stopped. It returns nil after clearing the one
// harmless cause: git will not by itself let a fixup leave a commit empty.
func (g *Git) resume(ctx context.Context, s script.Script, cause error) error {
	done, _ := script.Parse(strings.ToValidUTF8(g.tree.Done(), "?"), "")
	if len(done.Lines) == 0 || len(done.Lines) > len(s.Lines) {
		return cmp.Or(g.checkClean(ctx), cause)
	}
	last := s.Lines[len(done.Lines)-1]
	if last.Verb == script.Exec {
		return g.execFailed(ctx, s.Lines[:len(done.Lines)])
	}
	commit, err := g.Store.Commit(object.ID(last.Commit))
	if err != nil {
		return err
	}
	paths, err := g.tree.Unmerged(ctx)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		if err := g.checkClean(ctx); err != nil {
			return err
		}
	}
	if len(paths) == 0 && last.Verb != script.Pick && g.tree.AmendWouldEmpty(ctx) {
		return g.tree.Amend(ctx)
	}
	if len(paths) == 0 && !g.tree.StoppedAtCommit() {
		return cause
	}
	return &merge.Conflict{Commit: commit, Paths: paths}
}

// checkClean explains a rebase that stopped at files which nobody has edited.
func (g *Git) checkClean(ctx context.Context) error {
	if path := g.tree.FirstChanged(ctx); path != "" {
		return failure.Failed.Errorf("git rebase cannot go on: "+
			"line ends or a filter make %s look changed as soon as it is checked out", path).
			Hint("use --engine memory, which needs no checkout")
	}
	return nil
}

// WhereCommandsRun explains why a command may fail that passes in the user's own work tree.
const WhereCommandsRun = "it ran in a fresh checkout, without your untracked and ignored files"

// CommandFailed is the failure of an exec line.
type CommandFailed struct {
	// Pick is the commit that the last pick line before it names.
	Pick    object.ID
	subject string
}

func (e *CommandFailed) Error() string {
	return fmt.Sprintf("the command to execute failed at the commit %q", e.subject)
}

func (g *Git) execFailed(ctx context.Context, done []script.Line) error {
	var subject, pick string
	for _, line := range done {
		if line.Verb == script.Pick {
			subject, pick = line.Rest, line.Commit
		}
	}
	if path := g.tree.FirstChanged(ctx, "HEAD"); path != "" {
		return failure.Failed.Errorf("the command to execute changed the tracked file %s, at the commit %q",
			path, subject).
			Hint("give --exec a command that only checks")
	}
	return failure.Failed.Errorf("%w", &CommandFailed{Pick: object.ID(pick), subject: subject}).
		Hint("mend that commit, or rewrite without --exec").
		Hint(WhereCommandsRun)
}

// repack takes the objects that the rebase made into the store, to be written
// again in its pack. Git leaves them loose, and a `git gc --prune=now` that began
// before them would delete them from under the new commits.
func (g *Git) repack(ctx context.Context, old []object.ID) error {
	made, err := g.tree.NewObjects(ctx, old)
	if err != nil {
		return err
	}
	reader, err := g.Repo.NewReader(ctx)
	if err != nil {
		return err
	}
	defer reader.Close()
	for batch := range slices.Chunk(made, 64) {
		objects, err := reader.Read(batch)
		if err != nil {
			return err
		}
		for _, o := range objects {
			if o.Data != nil {
				g.Store.Put(o)
			}
		}
	}
	return nil
}
