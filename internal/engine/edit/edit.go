// Package edit plans the commands that change a branch's own commits: `git zerg rewrite`, but for its move and undo.
//
// A rewrite takes these steps, and package restack writes what comes of them:
//
//	read the range → straighten it, if asked → plan → let the user edit → pass its stops → place the branches
package edit

import (
	"context"
	"errors"
	"fmt"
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
	typed, err := planRange(ctx, t, s, req)
	if err != nil {
		return txn.Plan{}, err
	}
	if err := passStops(ctx, t, s, req); err != nil {
		return txn.Plan{}, err
	}
	written, err := write(ctx, t, s, req)
	if err != nil {
		return txn.Plan{}, typed.keepIfRefused(t, s.Flags, err)
	}
	tellOfUnsigned(t, s, written)
	return finish(ctx, t, s, written, req)
}

// planRange leaves the range with the plan that is to be run.
func planRange(ctx context.Context, t *txn.Txn, s *subject, req request.Request) (*typedList, error) {
	if err := straightenIfAsked(ctx, t, s); err != nil {
		return nil, err
	}
	if err := planRequest(ctx, t, s, req); err != nil {
		return nil, err
	}
	typed, err := editPlan(ctx, t, s)
	if err != nil {
		return nil, err
	}
	if err := editMessages(ctx, t, s.Planner); err != nil {
		return nil, err
	}
	for _, g := range plan.Groups(s.Planner.OwnStretches()) {
		g.Exec = append(g.Exec, t.Options.Exec...)
	}
	return typed, nil
}

// write makes the new commits. At a conflict it keeps the plan, so that the user is not asked for it again.
func write(ctx context.Context, t *txn.Txn, s *subject, req request.Request) (*ranges.Written, error) {
	if s.Untouched() {
		t.Committer.Dismiss()
	} else {
		t.AskForTags(ctx)
		if err := warnIfPushed(t, s); err != nil {
			return nil, err
		}
		if err := t.VerifyRebase(ctx, string(s.fork)); err != nil {
			return nil, err
		}
	}
	written, err := ranges.Write(ctx, t, s.Range, nil)
	if _, conflicts := errors.AsType[*merge.Unsettled](err); !conflicts || t.DryRun {
		return written, err
	}
	switch req.(type) {
	case request.Planned, request.Drop, request.DropPaths, request.Shape: // which are planned anew when they go on
		return nil, err
	}
	planned, keepErr := asPlanned(t, s)
	if keepErr != nil {
		return nil, keepErr
	}
	t.Checkpoint.Request = planned
	return nil, err
}

func warnIfPushed(t *txn.Txn, s *subject) error {
	if s.unpushed == nil {
		return nil
	}
	unpushed, err := s.unpushed()
	pushed := 0
	for id := range s.Replaced() {
		if !unpushed[id] {
			pushed++
		}
	}
	if err == nil && pushed > 0 {
		then := advice.Next("the next push must be forced, which this does with a lease", advice.Zerg("pr"))
		if s.snapshot.Merges() {
			then = advice.Remark("the next push would have to be forced, which zerg.sync=merge forbids")
		}
		rewrites := advice.RewritesPushed.Noticef("this rewrites %s already pushed", phrase.Count(pushed, "commit"))
		t.User.Notify(rewrites.With(then))
	}
	return err
}

// finish moves the branch, and those that go along with it, to the new commits.
func finish(ctx context.Context, t *txn.Txn, s *subject, w *ranges.Written, req request.Request) (txn.Plan, error) {
	d, tip := ranges.Describe(t, w), w.Place(t.Tip)
	d.Steps = append(editSteps(s.edited, s, w), d.Steps...)
	account := report.Account{
		Base: s.base.Name, NewTip: tip, Before: d.Before, After: d.After, Steps: d.Steps, Left: d.Left,
		ScriptPath: t.Options.SaveScript,
	}
	if t.Command == report.CommandTidy && s.HasMerges() {
		account.Merges = ranges.DissolveMerges(t, s.Range)
	}
	if t.Command == report.CommandDrop || s.follows == restack.AllFollows {
		ends, err := t.Store.Commits([]object.ID{t.Tip, tip})
		if err != nil {
			return txn.Plan{}, err
		}
		same := ends[0].Tree == ends[1].Tree
		isDrop := t.Command == report.CommandDrop
		account.SameTree, account.TreeChanged = same && isDrop, !same && !isDrop
	}
	if s.keepsPushed {
		tellOfKeptPushed(t, &account)
	}
	if tip == t.Tip && t.Options.ToBranch == "" {
		return txn.Plan{Account: account}, nil
	}
	p, err := placeBranches(ctx, t, s, w)
	if err != nil {
		return txn.Plan{}, err
	}
	p.Files = max(filesThatFollow(req), s.follows)
	out, err := restack.Execute(ctx, t, p)
	if err != nil {
		return txn.Plan{}, err
	}
	out.Change.Summary, out.Change.Notices, account.Branches = summary(d), s.ifDone, out.Carried
	for _, u := range out.Change.Refs {
		if u.Name == git.BranchPrefix+t.Repo.Branch {
			account.NewTip = u.New // it may have changed places with another branch
		}
	}
	if err := keepUntracked(t, &out.Change); err != nil {
		return txn.Plan{}, err
	}
	if s.work != nil {
		account.TreeChanged, err = true, commitWork(ctx, t, s.work, tip, &out.Change)
	}
	if _, ok := req.(request.DropPaths); ok {
		var left []string
		if left, err = s.dropped.leftUntracked(ctx, t, tip); err != nil {
			return txn.Plan{}, err
		}
		for _, path := range left {
			out.Change.Excluded = append(out.Change.Excluded, git.Name(path))
		}
		account.Remains, err = findRemains(ctx, t, s, p, out.Change)
	}
	return txn.Plan{Change: out.Change, Account: account}, err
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

func filesThatFollow(req request.Request) restack.Files {
	switch req.(type) {
	case request.Drop:
		return restack.AllFollows
	case request.DropPaths:
		return restack.IndexFollows
	}
	return restack.NothingFollows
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
