// Package edit plans the commands that change a branch's own commits: `git zerg rewrite`, but for its move and undo.
//
// A rewrite takes these steps, and package restack writes what comes of them:
//
//	read the range → straighten it, if asked → plan → let the user edit → pass its stops → place the branches
//
// What was read is a [subject], which stays as it is. The plan is in a [ranges.Range], which the planners change.
package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeChangedBelow  advice.Code = "changedBelow"
	codeBranchesStay  advice.Code = "branchesStay"
	codeBranchesAbove advice.Code = "branchesAbove"
	codeEmptied       advice.Code = "branchesEmptied"
)

// Run is the [txn.Engine] of every request that rewrites the current range.
func Run(ctx context.Context, t *txn.Txn, req request.Request) (txn.Plan, error) {
	if err := checkRequest(req, t.Options); err != nil {
		return txn.Plan{}, err
	}
	if err := checkOptions(t); err != nil {
		return txn.Plan{}, err
	}
	s, err := readSubject(ctx, t, req)
	if err != nil {
		return txn.Plan{}, err
	}
	t.User.Progress("planning", 0, 0)
	p, err := planRange(ctx, t, s, req)
	if err != nil {
		return txn.Plan{}, err
	}
	written, err := write(ctx, t, s, p.Range, req)
	if err != nil {
		return txn.Plan{}, p.typed.keepIfRefused(t, p.Flags, err)
	}
	tellOfUnsigned(t, written)
	return finish(ctx, t, s, p, written)
}

// planned is a range with the plan that is to be run, and what is to follow from that.
type planned struct {
	*ranges.Range
	// work, if set, is the last commit of the plan, and stands for uncommitted work.
	work *object.Commit
	// dropped is set by drop --path.
	dropped *droppedPaths
	// typed is set if the user has changed the plan in the editor.
	typed *typedList
	stops passedStops
}

// planRange plans a request, and takes in what the user makes of that in the editor and at its stops.
func planRange(ctx context.Context, t *txn.Txn, s subject, req request.Request) (planned, error) {
	r, err := startPlan(t, s)
	if err != nil {
		return planned{}, err
	}
	if err := straightenIfAsked(ctx, t, s, r); err != nil {
		return planned{}, err
	}
	p := planned{Range: r}
	switch req := req.(type) {
	case request.Shape:
		p.work, err = shapeRange(ctx, t, s, r, req)
	case request.DropPaths:
		p.dropped, err = dropPaths(ctx, t, s, r, req.Paths)
	default:
		err = planRequest(ctx, t, s, r, req)
	}
	if err != nil {
		return planned{}, err
	}
	if p.typed, err = editPlan(ctx, t, s, r); err != nil {
		return planned{}, err
	}
	if err := editMessages(ctx, t, r.Planner); err != nil {
		return planned{}, err
	}
	for _, g := range plan.Groups(r.Planner.OwnStretches()) {
		g.Exec = append(g.Exec, t.Options.Exec...)
	}
	p.stops, err = passStops(ctx, t, s, r, req)
	return p, err
}

// filesThatFollow says how much of the work tree is to follow the branch to its new tip.
func (p planned) filesThatFollow() restack.Files {
	switch {
	case len(p.Input.Lose) > 0 || p.stops.changed:
		return restack.AllFollows
	case p.dropped != nil:
		return restack.IndexFollows
	}
	return restack.NothingFollows
}

// write makes the new commits. At a conflict it keeps the plan, so that the user is not asked for it again.
func write(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, req request.Request) (*ranges.Written, error) {
	if r.Untouched() {
		t.Committer.Dismiss()
	} else {
		t.AskForTags(ctx)
		if err := warnIfPushed(t, s, r); err != nil {
			return nil, err
		}
		if err := t.VerifyRebase(ctx, string(s.fork)); err != nil {
			return nil, err
		}
	}
	written, err := ranges.Write(ctx, t, r, nil)
	if _, conflicts := errors.AsType[*merge.Unsettled](err); !conflicts || t.DryRun {
		return written, err
	}
	switch req.(type) {
	case request.Planned, request.Drop, request.DropPaths, request.Shape: // which are planned anew when they go on
		return nil, err
	}
	kept, keepErr := asPlanned(t, r)
	if keepErr != nil {
		return nil, keepErr
	}
	t.Checkpoint.Request = kept
	return nil, err
}

func warnIfPushed(t *txn.Txn, s subject, r *ranges.Range) error {
	if s.unpushed == nil {
		return nil
	}
	unpushed, err := s.unpushed()
	pushed := 0
	for id := range r.Replaced() {
		if !unpushed[id] {
			pushed++
		}
	}
	if err == nil && pushed > 0 {
		push := advice.Zerg("pr")
		if movesPushedBranches(t, s) {
			push = push.With("--stack")
		}
		then := advice.Next("the next push must be forced, which this does with a lease", push)
		if s.snapshot.Merges() {
			then = advice.Remark("the next push would have to be forced, which zerg.sync=merge forbids")
		}
		rewrites := advice.RewritesPushed.Noticef("this rewrites %s already pushed", phrase.Count(pushed, "commit"))
		t.User.Notify(rewrites.With(then))
	}
	return err
}

// movesPushedBranches reports whether the rewrite may take along another branch of the stack that is pushed.
func movesPushedBranches(t *txn.Txn, s subject) bool {
	current := s.snapshot.Subject
	moving, _ := movesAlong(t) // a bad setting has failed the plan already
	return moving && slices.ContainsFunc(current.Stack(), func(b *stack.Branch) bool {
		follows := s.inRange[b.Tip] || slices.Contains(b.Lower(), current)
		return b != current && follows && b.Movable() && s.snapshot.IsPushed(b)
	})
}

// finish moves the branch, and those that go along with it, to the new commits.
func finish(ctx context.Context, t *txn.Txn, s subject, p planned, w *ranges.Written) (txn.Plan, error) {
	d, tip := ranges.Describe(t, w), w.Place(t.Tip)
	d.Steps = append(editSteps(p.stops.edited, w), d.Steps...)
	account, err := accountOf(t, s, p, d, tip)
	if err != nil || tip == t.Tip && t.Options.ToBranch == "" {
		return txn.Plan{Account: account}, err
	}
	places, ifDone, err := placeBranches(ctx, t, s, p, w)
	if err != nil {
		return txn.Plan{}, err
	}
	out, err := restack.Execute(ctx, t, places)
	if err != nil {
		return txn.Plan{}, err
	}
	out.Change.Summary, out.Change.Notices, account.Branches = summary(d), ifDone, out.Carried
	for _, u := range out.Change.Refs {
		if u.Name == git.BranchPrefix+t.Repo.Branch {
			account.NewTip = u.New // it may have changed places with another branch
		}
	}
	if err := keepUntracked(t, &out.Change); err != nil {
		return txn.Plan{}, err
	}
	if p.work != nil {
		account.TreeChanged, err = true, commitWork(ctx, t, p.work, tip, &out.Change)
	}
	if p.dropped != nil {
		var left []string
		if left, err = p.dropped.leftUntracked(ctx, t, tip); err != nil {
			return txn.Plan{}, err
		}
		for _, path := range left {
			out.Change.Excluded = append(out.Change.Excluded, git.Name(path))
		}
		account.Remains, err = findRemains(ctx, t, s, places, out.Change)
	}
	return txn.Plan{Change: out.Change, Account: account}, err
}

// accountOf tells what has become of the range, which now ends on tip.
func accountOf(t *txn.Txn, s subject, p planned, d ranges.Description, tip object.ID) (report.Account, error) {
	account := report.Account{
		Base: s.base.Name, NewTip: tip, Before: d.Before, After: d.After, Steps: d.Steps, Left: d.Left,
		ScriptPath: t.Options.SaveScript,
	}
	if t.Command == report.CommandTidy && p.HasMerges() {
		account.Merges = ranges.DissolveMerges(t, p.Range)
	}
	if p.filesThatFollow() != restack.NothingFollows {
		ends, err := t.Store.Commits([]object.ID{t.Tip, tip})
		if err != nil {
			return report.Account{}, err
		}
		same := ends[0].Tree == ends[1].Tree
		isDrop := t.Command == report.CommandDrop
		account.SameTree, account.TreeChanged = same && isDrop, !same && !isDrop
	}
	if s.keepsPushed {
		tellOfKeptPushed(t, &account)
	}
	return account, nil
}

// tellOfKeptPushed explains what a team that never forces has not got, and leads it to a new commit.
func tellOfKeptPushed(t *txn.Txn, account *report.Account) {
	if len(account.Before) == 0 {
		t.User.Notify(advice.KeepsPushed.Noticef("zerg.sync is merge, so pushed commits stay as they are"))
	}
	for i := 0; t.Command == report.CommandAbsorb && i < len(account.Left); i++ {
		account.Left[i].Reason = "no unpushed commit clearly owns these lines"
		account.Left[i].Next = advice.Next("to commit them", advice.Git("commit", "-m").Needing("MESSAGE"))
	}
}

// summary tells one entry of the log from another.
func summary(d ranges.Description) string {
	if len(d.Before) != len(d.After) || len(d.Steps) == 0 {
		return fmt.Sprintf("%s to %d", phrase.Count(len(d.Before), "commit"), len(d.After))
	}
	first := fmt.Sprintf("%.7s (%s)", d.Steps[0].Commit, shorten(d.Steps[0].Subject))
	if len(d.Steps) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(d.Steps)-1)
	}
	return first
}

// shorten cuts a long subject after a word, or within one that would leave too little, and marks the cut.
func shorten(subject string) string {
	const room = 32
	letters := []rune(subject)
	if len(letters) <= room {
		return subject
	}
	kept := string(letters[:room])
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)/2 {
		return strings.TrimRight(kept[:space], " ") + "…"
	}
	return string(letters[:room-1]) + "…"
}
