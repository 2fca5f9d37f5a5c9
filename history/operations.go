package history

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/tidy"
)

// Tidy folds marked commits into their targets, cancels commits against their
// reverts, and shares follow-ups and noise such as "wip" out among the commits
// that their lines belong to. What has no clear home is reported in [Result.Left].
func Tidy(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, CommandTidy, opts, func(r *rewrite) error {
		if err := r.planTidy(ctx); err != nil {
			return err
		}
		return r.pointNoiseBelow(ctx)
	})
}

func (r *rewrite) planTidy(ctx context.Context) error {
	followUps, err := r.isOnBySetting(r.opts.FollowUps, "followUps", true)
	if err != nil {
		return err
	}
	return tidy.Plan(ctx, r.planner, tidy.Options{NoFollowUps: !followUps})
}

// Squash makes the named commits one, in the place of the oldest; a single
// commit goes into its parent. A message, unless empty, replaces theirs, but not
// their trailers.
func Squash(ctx context.Context, opts Options, commits []string, message string) (*Result, error) {
	return run(ctx, CommandSquash, opts, func(r *rewrite) error {
		named, err := r.resolveAll(ctx, commits)
		if err == nil {
			err = checkGiven(message)
		}
		if err != nil {
			return err
		}
		return r.planner.Squash(named, message)
	})
}

// SquashAll is [Squash] for the whole branch. Merges are dissolved, unless
// [Options.Linear] is Off: then they stay, with one commit between any two.
func SquashAll(ctx context.Context, opts Options, message string) (*Result, error) {
	return run(ctx, CommandSquash, opts, func(r *rewrite) error {
		if opts.Linear != Off {
			if err := r.straighten(ctx); err != nil {
				return err
			}
		}
		r.planner.SquashAll(message)
		return checkGiven(message)
	})
}

// SquashMarked folds fixup!, squash! and amend! commits as `git rebase --autosquash` would.
func SquashMarked(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, CommandSquash, opts, func(r *rewrite) error {
		r.planner.SquashMarked()
		return nil
	})
}

// SquashRelated squashes commits that share a scope or files and were written
// within zerg.relatedWindow, by default an hour, of each other.
func SquashRelated(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, CommandSquash, opts, func(r *rewrite) error {
		window, err := positiveSetting(r, "relatedWindow", time.Hour, time.ParseDuration, "90m")
		if err != nil {
			return err
		}
		return r.planner.SquashRelated(window)
	})
}

// SquashSmall squashes runs of commits that each change at most zerg.smallLines
// lines, by default ten.
func SquashSmall(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, CommandSquash, opts, func(r *rewrite) error {
		limit, err := positiveSetting(r, "smallLines", 10, strconv.Atoi, "20")
		if err != nil {
			return err
		}
		return r.planner.SquashSmall(limit)
	})
}

// Reorder puts the named commits in the given order, oldest first. The others keep their places.
func Reorder(ctx context.Context, opts Options, commits []string) (*Result, error) {
	return run(ctx, CommandReorder, opts, func(r *rewrite) error {
		named, err := r.resolveAll(ctx, commits)
		if err != nil {
			return err
		}
		return r.planner.Reorder(named)
	})
}

// ReorderByArea groups all commits by area and then by type. None passes a commit that it depends on.
func ReorderByArea(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, CommandReorder, opts, func(r *rewrite) error { return r.planner.ReorderByArea() })
}

// Reword replaces a commit's message, but not its trailers.
func Reword(ctx context.Context, opts Options, commit, message string) (*Result, error) {
	if message == "" {
		return nil, failure.Usage.Errorf("the message is empty").Hint("give it some text")
	}
	return reword(ctx, opts, commit, message)
}

// RewordInEditor opens a commit's whole message in the user's editor.
func RewordInEditor(ctx context.Context, opts Options, commit string) (*Result, error) {
	return reword(ctx, opts, commit, "")
}

func reword(ctx context.Context, opts Options, commit, message string) (*Result, error) {
	return run(ctx, CommandReword, opts, func(r *rewrite) error {
		c, err := r.resolve(ctx, commit)
		if err != nil {
			return err
		}
		r.planner.Reword(c, message)
		return checkGiven(message)
	})
}

// RewordConventional gives each subject that lacks one a Conventional Commits
// type and scope, inferred from its words and its paths.
func RewordConventional(ctx context.Context, opts Options) (*Result, error) {
	return run(ctx, CommandReword, opts, func(r *rewrite) error { return r.planner.RewordConventional() })
}

// Split makes a commit of what one commit does to paths, before one with the
// rest. Paths are files, directories or globs, relative to [Options.Dir]. A
// message, unless empty, is the first commit's.
func Split(ctx context.Context, opts Options, commit string, paths []string, message string) (*Result, error) {
	return run(ctx, CommandSplit, opts, func(r *rewrite) error {
		c, err := r.resolve(ctx, commit)
		if err == nil {
			err = checkGiven(message)
		}
		if err != nil {
			return err
		}
		return r.planner.SplitPaths(c, r.fromTop(paths), message)
	})
}

// Prompt is where git asks its questions, and reads the answers.
type Prompt struct {
	In  io.Reader
	Out io.Writer
}

// SplitHunks is [Split] for the hunks that the user picks, as in `git add -p`.
// Paths, if there are any, limit which are offered.
func SplitHunks(ctx context.Context, opts Options, commit string, paths []string, message string, prompt Prompt) (*Result, error) {
	return run(ctx, CommandSplit, opts, func(r *rewrite) error {
		c, err := r.resolve(ctx, commit)
		if err := cmp.Or(err, checkGiven(message)); err != nil {
			return err
		}
		return r.planner.SplitHunks(c, message, func(before object.ID) (picked object.ID, err error) {
			dir, err := r.space.Dir("split")
			if err != nil {
				return "", err
			}
			r.progress("", 0, 0)
			err = r.store.Lend([]object.ID{c.ID}, func(repo *git.Repo) (err error) {
				picked, err = repo.PickHunks(ctx, dir, before, c.ID, r.fromTop(paths), prompt.In, prompt.Out)
				return err
			})
			return picked, err
		})
	})
}

// SplitByDir cuts a commit into one for each directory that it changes.
func SplitByDir(ctx context.Context, opts Options, commit string) (*Result, error) {
	return run(ctx, CommandSplit, opts, func(r *rewrite) error {
		c, err := r.resolve(ctx, commit)
		if err != nil {
			return err
		}
		return r.planner.SplitByDir(c)
	})
}

// Absorb folds staged hunks into the commits that own their lines, and leaves
// the rest staged. The final tree gains those hunks.
func Absorb(ctx context.Context, opts Options) (*Result, error) {
	return absorb(ctx, opts, func(r *rewrite, staged []object.Change) error {
		if err := r.planner.Absorb(ctx, staged); err != nil {
			return err
		}
		return r.pointBelow(ctx, staged)
	})
}

// AbsorbInto folds all that is staged into one commit.
func AbsorbInto(ctx context.Context, opts Options, commit string) (*Result, error) {
	return absorb(ctx, opts, func(r *rewrite, staged []object.Change) error {
		c, err := r.resolve(ctx, commit)
		if err != nil {
			return err
		}
		return r.planner.AbsorbInto(ctx, staged, c)
	})
}

func absorb(ctx context.Context, opts Options, place func(*rewrite, []object.Change) error) (*Result, error) {
	if err := refuseScript(CommandAbsorb, opts); err != nil {
		return nil, err
	}
	return run(ctx, CommandAbsorb, opts, func(r *rewrite) error {
		staged, err := r.repo.Staged(ctx, r.tip)
		if err != nil {
			return err
		}
		return place(r, staged)
	})
}

// Apply runs the text of a saved rebase script, or of a plain git todo list for the whole range.
func Apply(ctx context.Context, opts Options, text string) (*Result, error) {
	return run(ctx, CommandApply, opts, func(r *rewrite) error { return r.load(ctx, text) })
}
