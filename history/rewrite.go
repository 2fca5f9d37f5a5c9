package history

import (
	"context"
	"io"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Tidy folds marked commits into their targets, cancels commits against their
// reverts, and shares follow-ups and noise such as "wip" out among the commits
// that their lines belong to. What has no clear home is reported in [Result.Left].
func Tidy(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.Tidy{})
}

// Squash makes the named commits one, in the place of the oldest; a single
// commit goes into its parent. A message, unless empty, replaces theirs, but not
// their trailers.
func Squash(ctx context.Context, opts Options, commits []string, message string) (*Result, error) {
	return run(ctx, opts, request.Squash{Commits: commits, Message: message})
}

// SquashAll is [Squash] for the whole branch. Merges are dissolved, unless
// [Options.Linear] is Off: then they stay, with one commit between any two.
func SquashAll(ctx context.Context, opts Options, message string) (*Result, error) {
	return run(ctx, opts, request.SquashAll{Message: message})
}

// SquashMarked folds fixup!, squash! and amend! commits as `git rebase --autosquash` would.
func SquashMarked(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.SquashMarked{})
}

// SquashRelated squashes commits that share a scope or files and were written
// within zerg.relatedWindow, by default an hour, of each other.
func SquashRelated(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.SquashRelated{})
}

// SquashSmall squashes runs of commits that each change at most zerg.smallLines
// lines, by default ten.
func SquashSmall(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.SquashSmall{})
}

// Reorder puts the named commits in the given order, oldest first. The others keep their places.
func Reorder(ctx context.Context, opts Options, commits []string) (*Result, error) {
	return run(ctx, opts, request.Reorder{Commits: commits})
}

// ReorderByArea groups all commits by area and then by type. None passes a commit that it depends on.
func ReorderByArea(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.ReorderByArea{})
}

// Reword replaces a commit's message, but not its trailers.
func Reword(ctx context.Context, opts Options, commit, message string) (*Result, error) {
	if message == "" {
		return nil, failure.Usage.Errorf("the message is empty").Hint("give it some text")
	}
	return run(ctx, opts, request.Reword{Commit: commit, Message: message})
}

// RewordInEditor opens a commit's whole message in the user's editor.
func RewordInEditor(ctx context.Context, opts Options, commit string) (*Result, error) {
	return run(ctx, opts, request.Reword{Commit: commit})
}

// RewordConventional gives each subject that lacks one a Conventional Commits
// type and scope, inferred from its words and its paths.
func RewordConventional(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.RewordConventional{})
}

// Split makes a commit of what one commit does to paths, before one with the
// rest. Paths are files, directories or globs, relative to [Options.Dir]. A
// message, unless empty, is the first commit's.
func Split(ctx context.Context, opts Options, commit string, paths []string, message string) (*Result, error) {
	return run(ctx, opts, request.Split{Commit: commit, Paths: paths, Message: message})
}

// Prompt is where git asks its questions, and reads the answers.
type Prompt struct {
	In  io.Reader
	Out io.Writer
}

// SplitHunks is [Split] for the hunks that the user picks, as in `git add -p`.
// Paths, if there are any, limit which are offered.
func SplitHunks(
	ctx context.Context, opts Options, commit string, paths []string, message string, prompt Prompt,
) (*Result, error) {
	caller, req := opts.caller(), request.SplitHunks{Commit: commit, Paths: paths, Message: message}
	caller.Prompt = txn.Prompt(prompt)
	return txn.Run(ctx, caller, req, opts.forRequest(), plan)
}

// SplitByDir cuts a commit into one for each directory that it changes.
func SplitByDir(ctx context.Context, opts Options, commit string) (*Result, error) {
	return run(ctx, opts, request.SplitByDir{Commit: commit})
}

// Absorb folds staged hunks into the commits that own their lines, and leaves
// the rest staged. The final tree gains those hunks.
func Absorb(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, opts, request.Absorb{})
}

// AbsorbInto folds all that is staged into one commit.
func AbsorbInto(ctx context.Context, opts Options, commit string) (*Result, error) {
	return run(ctx, opts, request.AbsorbInto{Commit: commit})
}

// Apply runs the text of a saved rebase script, or of a plain git todo list for the whole range.
func Apply(ctx context.Context, opts Options, text string) (*Result, error) {
	return run(ctx, opts, request.Apply{Script: text})
}

// Drop removes commits, and their changes from the final tree and the work tree.
func Drop(ctx context.Context, opts Options, commits []string) (*Result, error) {
	return run(ctx, opts, request.Drop{Commits: commits})
}

// DropPaths removes from every commit what the branch did to some paths: files,
// directories or globs, relative to [Options.Dir]. The files in the work tree stay
// as they are. [Result.Remains] says where the old contents can still be found.
func DropPaths(ctx context.Context, opts Options, paths []string) (*Result, error) {
	return run(ctx, opts, request.DropPaths{Paths: paths})
}
