package restack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

const (
	codeBranchSkipped advice.Code = "branchSkipped"
	codeNotCarried    advice.Code = "branchNotCarried"
)

// Outcome is what a plan comes to.
type Outcome struct {
	Change txn.Change
	// Branches has each entry's before and after, in order, and Carried those of the branches above.
	Branches, Carried []report.BranchResult
	// TookIn are the remote tips whose commits were taken in.
	TookIn    []object.ID
	Checkouts Checkouts
	// Conflicts has one for each stack that [Plan.Apart] has left as it was.
	Conflicts []*BranchError
}

// BranchError is an error that arose at one branch of a plan.
type BranchError struct {
	Branch string
	Err    error
}

func (e *BranchError) Error() string { return e.Err.Error() }
func (e *BranchError) Unwrap() error { return e.Err }

// executor takes the entries of one plan in order, and keeps where each has ended. How a
// branch gets there is for the [rebuilder], [follow] and [remove], which only return endings.
type executor struct {
	t         *txn.Txn
	plan      Plan
	trees     workTrees
	rebuilder rebuilder

	ended endings
	moves moves
	out   Outcome // but for its Change, which is in moves
}

// Execute writes the commits of a plan, and gathers all its moves in one change.
func Execute(ctx context.Context, t *txn.Txn, p Plan) (Outcome, error) {
	if err := checkPicks(p); err != nil {
		return Outcome{}, err
	}
	x, err := newExecutor(ctx, t, p)
	if err != nil {
		return Outcome{}, err
	}
	x.moves.addWritten(p.Written)
	for _, entries := range p.stacks() {
		if err := x.placeStack(ctx, entries); err != nil {
			return Outcome{}, err
		}
	}
	if p.Carry {
		if err := x.carry(ctx); err != nil {
			return Outcome{}, err
		}
	}
	if err := askSecondOpinion(ctx, t, p, x.ended, x.out.Carried); err != nil {
		return Outcome{}, err
	}
	if err := x.finish(ctx); err != nil {
		return Outcome{}, err
	}
	out := x.outcome()
	change := &out.Change
	// Where a team never forces, only what a sync leaves can be pushed.
	if !t.DryRun && !t.Options.WillPush && (!p.Snapshot.Merges() || t.Command == report.CommandSync) {
		pr := advice.Typed(ctx).Beside("pr").With()
		change.Pushes = pushesDue(p.Snapshot, x.ended, t.Repo.Branch, out.Checkouts.Whereabouts, pr)
	}
	change.Config = append(change.Config, forksLeftBehind(t.Repo.Config, p.Snapshot, x.ended, change.Replaced)...)
	change.Past, err = pastSteps(t.Store, p, x.ended, change.Rewritten, t.Command)
	return out, err
}

func newExecutor(ctx context.Context, t *txn.Txn, p Plan) (*executor, error) {
	maker, err := ranges.NewMaker(t)
	if err != nil {
		return nil, err
	}
	movesFiles := func(entry Entry) bool {
		_, at := entry.End.(At)
		return !at
	}
	trees := workTrees{t: t}
	mayBeElsewhere := len(p.Entries) > 1 && t.Repo.HasLinkedWorkTrees()
	if p.Carry || mayBeElsewhere || slices.ContainsFunc(p.Entries, movesFiles) {
		if trees.Checkouts, err = readCheckouts(ctx, t.Repo); err != nil {
			return nil, err
		}
	}
	return &executor{
		t: t, plan: p, trees: trees, ended: endings{},
		rebuilder: rebuilder{t: t, snapshot: p.Snapshot, maker: maker, trees: trees},
		moves:     moves{config: t.Repo.Config, current: t.Repo.Branch, checkouts: trees.Checkouts, files: p.Files},
	}, nil
}

func (x *executor) outcome() Outcome {
	out := x.out
	out.Change, out.Checkouts = x.moves.Change, x.trees.Checkouts
	return out
}

// placeStack places some entries, and adds their moves to the change once all have a place.
func (x *executor) placeStack(ctx context.Context, entries []Entry) error {
	// Every plan passes through here, so no command has to remember to ask.
	touch := x.plan.touch(entries, x.t.Repo.Branch)
	if err := x.plan.Snapshot.CheckDoubts(touch, advice.Again{}.Hint(ctx, "").Run...); err != nil {
		return err
	}
	for i, entry := range entries {
		x.t.User.Progress("moving branches", len(x.out.Branches)+i, len(x.plan.Entries))
		e, err := x.place(ctx, entry)
		if _, conflicts := errors.AsType[*merge.Unsettled](err); conflicts && x.plan.Apart {
			x.setAside(entries, &BranchError{entry.Name, err})
			return nil
		} else if err != nil {
			return &BranchError{entry.Name, err}
		}
		x.ended[entry.Name] = e
	}
	for _, entry := range entries {
		e := x.ended[entry.Name]
		x.add(entry, e)
		x.out.Branches = append(x.out.Branches, e.BranchResult)
	}
	return nil
}

// setAside leaves a whole stack as it is, since one of its branches conflicts.
func (x *executor) setAside(entries []Entry, conflict *BranchError) {
	for _, entry := range entries {
		b := x.plan.Snapshot.Branch(entry.Name)
		e := ending{BranchResult: report.NewBranchResult(b.Name, b.ParentName(), b.Tip)}
		if e.State, e.Reason = report.BranchSkipped, "it conflicts"; b.Name != conflict.Branch {
			e.Reason = conflict.Branch + " conflicts"
		}
		x.ended[b.Name], x.out.Branches = e, append(x.out.Branches, e.BranchResult)
	}
	x.out.Conflicts = append(x.out.Conflicts, conflict)
}

// place works out where one branch ends, once its parent has.
func (x *executor) place(ctx context.Context, entry Entry) (ending, error) {
	snapshot := x.plan.Snapshot
	b := snapshot.Branch(entry.Name)
	if b == nil { // a new branch, a trunk or a backup
		b = &stack.Branch{
			Name:  entry.Name,
			Tip:   x.t.Refs[git.BranchPrefix+entry.Name].ID,
			Trunk: snapshot.Subject.Trunk,
		}
	}
	s := x.ended.slotFor(snapshot, b, entry.Parent)
	switch end := entry.End.(type) {
	case Stay:
		return stay(s, x.ended[b.Name], end), nil
	case Delete:
		return remove(x.t.Store, x.trees.Checkouts, s, x.ended[b.Name], end)
	case Follow:
		return follow(ctx, x.t, snapshot, x.trees, s, end)
	}
	if !b.Movable() {
		return ending{}, fmt.Errorf("the plan would rewrite %s, which is shared", b.Name)
	}
	switch end := entry.End.(type) {
	case At:
		if b.Tip != end.Commit && x.trees.Elsewhere(b.Name) {
			if err := x.trees.checkMayMove(ctx, b.Name); err != nil {
				return ending{}, err
			}
		}
		e := s.endAt(end.Commit)
		if entry.Parent != "" {
			e.record = s.record(snapshot, end.Fork)
		}
		return e, nil
	case CatchUp:
		return x.rebuilder.catchUp(ctx, s, end)
	case Pick:
		return x.rebuilder.pick(ctx, s, end)
	case Assemble:
		return x.rebuilder.assemble(ctx, s, end)
	}
	return ending{}, fmt.Errorf("the plan does not say where %s ends", b.Name)
}

// add makes the ending of an entry a part of the outcome.
func (x *executor) add(entry Entry, e ending) {
	x.ended[e.Name] = e
	x.moves.add(entry.End, e)
	if e.tookIn != "" {
		x.out.TookIn = append(x.out.TookIn, e.tookIn)
	}
}

// carry rebuilds what stands on the branches that have moved.
func (x *executor) carry(ctx context.Context) error {
	p := x.plan
	for _, b := range p.Above() {
		how := CatchUp{Merge: p.Snapshot.Merges() && p.Snapshot.IsPushed(b)}
		entry := Entry{Name: b.Name, Parent: p.Heirs[b.Parent.Name], End: how}
		if x.ended[cmp.Or(entry.Parent, b.Parent.Name)].State != report.BranchMoved {
			continue
		}
		e, err := x.place(ctx, entry)
		if _, conflicts := errors.AsType[*merge.Unsettled](err); conflicts {
			const text = "%s stays on the old commits, because it conflicts with the new ones"
			x.t.User.Notify(codeNotCarried.Noticef(text, b.Name).Next("to move it", advice.Zerg("sync")))
		} else if err != nil {
			return err
		}
		x.add(entry, e)
		x.out.Carried = append(x.out.Carried, e.BranchResult)
	}
	return nil
}

// finish carries out what a plan does last, and then switches branches.
func (x *executor) finish(ctx context.Context) error {
	last := Finale{SwitchTo: x.plan.SwitchTo}
	if x.plan.Finally != nil {
		last = x.plan.Finally(x.outcome())
	}
	for _, entry := range last.Entries {
		e, err := x.place(ctx, entry)
		if err != nil {
			return &BranchError{entry.Name, err}
		}
		x.moves.takeBack(e.Name)
		x.add(entry, e)
		if i := slices.IndexFunc(x.out.Branches, func(r report.BranchResult) bool { return r.Name == e.Name }); i >= 0 {
			x.out.Branches[i] = e.BranchResult
		} else {
			x.out.Branches = append(x.out.Branches, e.BranchResult)
		}
	}
	if name := last.SwitchTo; name != "" {
		tip := x.t.Refs[git.BranchPrefix+name].ID
		if e, inPlan := x.ended[name]; inPlan {
			tip = e.tip()
		}
		x.moves.switchTo(name, x.t.Tip, tip)
	}
	return nil
}

// Account tells of an operation on a stack: its branches and, in the same words, the current one.
func Account(current string, branches []report.BranchResult) report.Account {
	account := report.Account{Branches: branches}
	if i := slices.IndexFunc(branches, func(b report.BranchResult) bool { return b.Name == current }); i >= 0 {
		b := branches[i]
		account.Base, account.NewTip = b.Parent, object.ID(b.NewTip)
		account.Before, account.After, account.Steps, account.Left = b.Before, b.After, b.Steps, b.Left
	}
	return account
}
