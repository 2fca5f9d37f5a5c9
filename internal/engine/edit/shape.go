package edit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

const codeEmptyRest advice.Code = "restIsEmpty"

// shapeRange plans the commits that the user's plan lists. It returns the commit that stands for
// the uncommitted work, if the plan takes any.
func shapeRange(
	ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, req request.Shape,
) (work *object.Commit, err error) {
	w, err := readWhole(ctx, t, s, r, req.Scope)
	if err != nil {
		return nil, err
	}
	if len(r.Planner.Commits) == 0 && w.trees.Work == w.trees.Tip {
		return nil, nothingToShape(t, s, req)
	}
	spec, err := readSpec(ctx, t, s, r, w, req)
	if err != nil {
		return nil, err
	}
	layout, err := shape.Lay(r.Planner, spec, w.trees, func(name string) (*object.Commit, error) {
		c, err := s.lookUp(ctx, t, r, s.current(r, name))
		if err == nil && r.Planner.Commit(c.ID) == nil && s.inRange[c.ID] {
			return nil, nil // a merge, or a commit that is dissolved with the merges
		}
		return s.resolve(ctx, t, r, name)
	}, w.cut)
	if errors.Is(err, failure.Usage) {
		return nil, failure.Wrap(err).With(changesHint(r, req.Uncommitted))
	} else if err != nil {
		return nil, err
	}
	if layout.EmptyRest != "" {
		subject, _, _ := strings.Cut(layout.EmptyRest, "\n")
		t.User.Notify(codeEmptyRest.Noticef("nothing is left for the rest, so there is no commit %q", subject))
	}
	if layout.TakesUncommitted {
		if work, err = addWork(ctx, t, r, w, layout); err != nil {
			return nil, err
		}
	}
	if err := layout.Fill(r.Planner, work); err != nil {
		return nil, err
	}
	tellOfLostWords(t, s, r)
	tellOfAuthors(t, r)
	return work, nil
}

func nothingToShape(t *txn.Txn, s subject, req request.Shape) error {
	err := failure.Usage.Errorf("there is nothing to shape: %s has no commits on %s", t.Repo.Branch, s.base.Name)
	if req.Uncommitted {
		return err.Hint("nor is there any uncommitted work")
	}
	return err.Hint("to make commits of uncommitted work, pass --uncommitted")
}

func changesHint(r *ranges.Range, uncommitted bool) advice.Hint {
	command := advice.Zerg("changes").With(r.Flags...)
	if uncommitted {
		command = command.With("--uncommitted")
	}
	return advice.Next("list the commits and the hunks with", command)
}

// readSpec returns the plan, from the request or from its command, if it is for these changes.
func readSpec(
	ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, w whole, req request.Shape,
) (spec shape.Spec, err error) {
	if req.With != "" && req.Plan == "" {
		if req.Plan, err = askForPlan(ctx, t, s, r, w, req.With); err != nil {
			return spec, err
		}
		t.Checkpoint.Request = req // so that a conflict does not ask again
	}
	if spec, err = shape.Parse(req.Plan); err != nil {
		return spec, failure.Wrap(err).Next("for the format, see", advice.Zerg("help", "rewrite", "shape"))
	}
	names := func(tip object.ID) bool {
		return len(spec.Tip) >= len(tip.Short()) && strings.HasPrefix(string(tip), spec.Tip)
	}
	switch {
	case names(w.tip), spec.Tip == "" && (req.With != "" || !spec.NamesIDs()):
		return spec, nil
	case names(t.Tip): // a plan that was not made from the list of uncommitted work, and takes that as it is
		return spec, nil
	case spec.Tip == "":
		return spec, failure.Usage.Errorf(`the plan has no "tip", which says what its "from" and "hunks" refer to`).
			With(changesHint(r, req.Uncommitted))
	case req.Uncommitted:
		const problem = "the plan is for the tip %.12q, but that is now %.12s: " +
			"%s or its uncommitted work has changed since"
		return spec, failure.Moved.Errorf(problem, spec.Tip, w.tip, t.Repo.Branch).With(changesHint(r, true))
	}
	if work, err := readWork(ctx, t, req.Except); err == nil && names(workTip(t, w.trees.Tip, work)) {
		return spec, failure.Usage.Errorf("the plan is for the uncommitted work too").Hint("pass --uncommitted")
	}
	return spec, failure.Moved.Errorf("the plan is for the tip %.12q, but %s is at %.12s",
		spec.Tip, t.Repo.Branch, t.Tip).
		With(changesHint(r, false))
}

// addWork ends the range on a commit that stands for the uncommitted work which the plan takes.
func addWork(ctx context.Context, t *txn.Txn, r *ranges.Range, w whole, layout *shape.Layout) (*object.Commit, error) {
	author, err := t.Repo.Author(ctx)
	if err != nil {
		return nil, err
	}
	verified, err := t.VerifyContent(ctx, layout.Final)
	if err == nil {
		err = checkNothingMoreStaged(t, layout.Final, verified, w.trees.Work)
	}
	if err == nil {
		err = layout.EndOn(t.Store, verified)
	}
	if err != nil {
		return nil, err
	}
	work := t.Store.PutCommit(object.Commit{
		Tree: layout.Final, Parents: []object.ID{w.last.ID}, Author: author, Committer: object.Nobody,
		Message: "uncommitted work\n", Restates: w.tip,
	})
	line := &linear.Line{
		Commits: append(slices.Clone(r.Planner.Commits), work), Tip: work.ID, Final: layout.Final,
		Places: map[object.ID]object.ID{},
	}
	for _, c := range r.Planner.Commits {
		line.Places[c.ID] = c.ID
	}
	line.Places[w.last.ID] = work.ID
	r.Input.Edits = []audit.Edit{{From: w.last.Tree, To: layout.Final}}
	r.Restate(line)
	return work, nil
}

// checkNothingMoreStaged fails if the hook, by staging whole files, has brought in lines that the plan leaves out.
func checkNothingMoreStaged(t *txn.Txn, planned, verified, work object.ID) error {
	changes, err := t.Store.Diff(planned, verified)
	for i := 0; err == nil && i < len(changes); i++ {
		c := changes[i]
		all, err := t.Store.Find(work, c.Path)
		if err != nil {
			return err
		}
		texts, isText, err := t.Store.Texts(c.Old, c.New, all)
		if err != nil {
			return err
		}
		if !isText {
			continue
		}
		if leftOut := linediff.Missing(texts[2], texts[0]); len(linediff.Missing(leftOut, texts[1])) < len(leftOut) {
			return failure.Failed.Errorf("the pre-commit hook staged lines of %s that the plan leaves out", c.Path).
				Hint("give the plan all of that file, or skip the hook with --no-verify")
		}
	}
	return err
}

// commitWork has the index follow the branch for the work that is now committed. The files have it already.
func commitWork(ctx context.Context, t *txn.Txn, work *object.Commit, tip object.ID, change *txn.Change) error {
	change.Rewritten = slices.DeleteFunc(change.Rewritten, func(pair commits.Rewritten) bool {
		return pair.Old == work.KnownAs()
	})
	if t.Options.ToBranch != "" {
		return nil
	}
	old, err := t.Store.Commit(t.Tip)
	if err != nil {
		return err
	}
	committed, diffErr := t.Store.Diff(old.Tree, work.Tree)
	staged, err := t.Repo.IndexEntries(ctx, t.Tip)
	if err := cmp.Or(diffErr, err); err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, c := range committed {
		changed[c.Path] = true
	}
	move := oplog.FileMove{Branch: git.Name(t.Repo.Branch), From: t.Tip, To: tip, IndexOnly: true}
	if staged = slices.DeleteFunc(staged, func(c object.Change) bool { return !changed[c.Path] }); len(staged) > 0 {
		tree, err := t.Store.Edit(old.Tree, staged)
		if err != nil {
			return err
		}
		move.Staged = t.Store.Throwaway(tree, "what was staged", t.Tip).ID
		move.From = move.Staged
	}
	change.Files = append(change.Files, move)
	return nil
}
