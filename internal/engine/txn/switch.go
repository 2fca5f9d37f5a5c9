package txn

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// unlogged stands for the log entry in the note of a switch, which has begun as soon as it is noted.
const unlogged = "none"

// switchOnly makes a change that moves no ref, and only takes the work tree to another branch.
// It is not logged, so that an undo still finds the last real operation.
func switchOnly(ctx context.Context, t *Txn, c *Change) (end report.Ending, err error) {
	end = unmoved(t)
	end.Summary, end.SwitchedTo = c.Summary, string(c.Files[0].SwitchTo)
	if !t.DryRun {
		end.Outcome = report.Switched
	}
	// As a rule git can do it alone, and then it reads the index only once.
	// But it does not spare the files of a submodule.
	ends, err := t.Store.Commits([]object.ID{c.Files[0].From, c.Files[0].To})
	if err != nil {
		return end, err
	}
	byGit := !t.DryRun && !t.Repo.HasHook(git.PostCheckout) && !t.Repo.HasSubmodules() &&
		t.WorkTrees().Own().IsSafeForGit(ends[0].Tree, ends[1].Tree)
	if byGit && t.Repo.Switch(ctx, end.SwitchedTo) == nil {
		return end, nil
	}
	followers, err := findFollowers(ctx, t.WorkTrees(), t.Refs, c.Entry)
	if err != nil {
		return end, err
	}
	if err := tryAll(ctx, t.WorkTrees(), followers); err != nil || t.DryRun {
		return end, err
	}
	if err := t.Store.Write(treesOf(followers)); err != nil {
		return end, err
	}
	for _, f := range followers {
		f.update.Entry = unlogged
		if err := f.Note(f.update); err != nil {
			return end, err
		}
		t.User.Notify(f.follow(context.WithoutCancel(ctx), func() {})...)
		runPostFiles(ctx, t, f)
	}
	return end, nil
}
