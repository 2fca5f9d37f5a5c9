package restack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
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

// ending is where one branch has ended.
type ending struct {
	report.BranchResult
	// nearestStored is set if the branch was rebuilt: see [catchup.Place].
	nearestStored object.ID
	written       *Written
	record        *stack.Record
	tookIn        object.ID
}

func (e ending) tip() object.ID { return object.ID(e.NewTip) }

// executor holds what the branches of one plan share. Only add changes it.
type executor struct {
	t         *txn.Txn
	snapshot  *stack.Snapshot
	catchup   catchup.Planner
	checkouts Checkouts
	ended     map[string]ending
	out       Outcome
}

// Execute writes the commits of a plan, and gathers all its moves in one change.
func Execute(ctx context.Context, t *txn.Txn, p Plan) (Outcome, error) {
	x, err := newExecutor(ctx, t, p)
	if err != nil {
		return Outcome{}, err
	}
	if p.Written != nil {
		x.out.Change.Rewritten = p.Written.pairs()
		x.out.Change.Replace(p.Written.Replaced())
	}
	for _, entries := range p.stacks() {
		if err := x.placeStack(ctx, p, entries); err != nil {
			return Outcome{}, err
		}
	}
	if p.Carry {
		if err := x.carry(ctx, p); err != nil {
			return Outcome{}, err
		}
	}
	if err := x.audit(ctx, p); err != nil {
		return Outcome{}, err
	}
	if err := x.finish(ctx, p); err != nil {
		return Outcome{}, err
	}
	x.out.Change.Pushes = x.pushesDue()
	err = x.recordSteps(p)
	return x.out, err
}

func newExecutor(ctx context.Context, t *txn.Txn, p Plan) (*executor, error) {
	maker, err := NewMaker(t)
	if err != nil {
		return nil, err
	}
	x := &executor{t: t, snapshot: p.Snapshot, ended: map[string]ending{}}
	x.catchup = catchup.Planner{Maker: maker, Snapshot: p.Snapshot}
	movesFiles := func(entry Entry) bool {
		_, at := entry.End.(At)
		return !at
	}
	mayBeElsewhere := len(p.Entries) > 1 && t.Repo.HasLinkedWorkTrees()
	if p.Carry || mayBeElsewhere || slices.ContainsFunc(p.Entries, movesFiles) {
		x.checkouts, err = readCheckouts(ctx, t)
	}
	x.out.Checkouts = x.checkouts
	return x, err
}

// place works out where one branch ends, once its parent has.
func (x *executor) place(ctx context.Context, entry Entry) (ending, error) {
	b := x.snapshot.Branch(entry.Name)
	if b == nil { // a new branch, a trunk or a backup
		b = &stack.Branch{
			Name:  entry.Name,
			Tip:   x.t.Refs[git.BranchPrefix+entry.Name].ID,
			Trunk: x.snapshot.Subject.Trunk,
		}
	}
	parent, onto := x.parentOf(b, entry.Parent)
	e := ending{BranchResult: report.NewBranchResult(b.Name, parent, b.Tip)}
	switch end := entry.End.(type) {
	case Stay:
		if earlier, found := x.ended[b.Name]; found {
			e.BranchResult = earlier.BranchResult
		} else if b.Landed.Whole {
			e.State = report.BranchLanded
		}
		e.Reason = end.Reason
		return e, nil
	case Delete:
		return x.remove(b, e, end)
	case Follow:
		return x.follow(ctx, b, e, end)
	}
	if !b.Movable() {
		return e, fmt.Errorf("the plan would rewrite %s, which is shared", b.Name)
	}
	switch end := entry.End.(type) {
	case At:
		if b.Tip != end.Commit && x.checkouts.Elsewhere(b.Name) {
			if err := x.checkMayMove(ctx, b); err != nil {
				return e, err
			}
		}
		return x.endAt(b, e, end, entry.Parent != ""), nil
	case CatchUp:
		return x.catchUp(ctx, b, e, onto, end)
	case Pick:
		return x.pick(ctx, b, e, onto, end)
	case Assemble:
		return x.assemble(ctx, b, e, onto, end)
	}
	return e, fmt.Errorf("the plan does not say where %s ends", b.Name)
}

// checkMayMove fails if another work tree keeps a branch from moving, for a plan that cannot do without it.
func (x *executor) checkMayMove(ctx context.Context, b *stack.Branch) error {
	o, err := whyItStays(ctx, x.t, x.checkouts, b.Name)
	if o == nil || err != nil {
		return err
	}
	return refuseToStay(ctx, x.t, x.checkouts, b.Name, o)
}

// parentOf returns where a branch belongs: on the named parent, or else on
// the nearest branch below it that has not landed, or else on its trunk.
func (x *executor) parentOf(b *stack.Branch, named string) (string, catchup.Place) {
	below := b.Parent
	for below != nil && (below.Landed.Whole || x.ended[below.Name].State == report.BranchLanded) {
		below = below.Parent
	}
	if named != "" {
		below = x.snapshot.Branch(named)
	}
	name, head := named, object.ID("")
	if below != nil {
		name, head = below.Name, below.Head()
	}
	e, inPlan := x.ended[name]
	if below == nil && !inPlan {
		trunk := cmp.Or(x.snapshot.Trunks[named], b.Trunk)
		if named != "" && named != trunk.Name { // a base on which nothing stands yet
			return named, catchup.Place{Name: named}
		}
		return trunk.Name, catchup.Place{Tip: trunk.Tip, Name: trunk.Label(), NearestStored: trunk.Tip}
	}
	place := catchup.Place{Tip: head, Name: name, NearestStored: cmp.Or(e.nearestStored, head, e.tip())}
	if e.State == report.BranchMoved || e.State == report.BranchCreated {
		place.Tip = e.tip()
	}
	return name, place
}

func (x *executor) endAt(b *stack.Branch, e ending, at At, newParent bool) ending {
	switch e.NewTip = string(at.Commit); {
	case b.Tip == "":
		e.State = report.BranchCreated
	case b.Tip != at.Commit:
		e.State = report.BranchMoved
	}
	if newParent {
		e.record = x.recordOn(b, e.Parent, at.Fork)
	}
	return e
}

func (x *executor) recordOn(b *stack.Branch, parent string, fork object.ID) *stack.Record {
	record := x.snapshot.RecordOn(b, parent, fork)
	if x.ended[parent].State == report.BranchCreated { // which the snapshot would take for a trunk
		record = b.Record.On(parent, fork, "")
	}
	return &record
}

// add puts one branch's move in the change. Every branch of every plan passes through here.
func (x *executor) add(entry Entry, e ending, files Files) {
	x.ended[e.Name] = e
	change, from, isCurrent := &x.out.Change, object.ID(e.OldTip), e.Name == x.t.Repo.Branch
	if e.written != nil {
		change.Rewritten = append(change.Rewritten, e.written.pairs()...)
		change.Replace(e.written.Replaced())
	}
	if e.record != nil {
		change.Config = append(change.Config, e.record.Changes(x.t.Repo.Config, e.Name)...)
	}
	if e.tookIn != "" {
		x.out.TookIn = append(x.out.TookIn, e.tookIn)
	}
	if from == e.tip() {
		return
	}
	ref := git.BranchPrefix + e.Name
	change.Refs = append(change.Refs, git.RefUpdate{Name: ref, Old: from, New: e.tip()})
	if e.State == report.BranchDeleted {
		change.Config = append(change.Config, x.t.Repo.Config.Removal(e.Name)...)
		return
	}
	_, at := entry.End.(At)
	if !at || isCurrent && files != NothingFollows || x.checkouts.Elsewhere(e.Name) {
		move := oplog.FileMove{Branch: git.Name(e.Name), From: from, To: e.tip(), IndexOnly: files == IndexFollows}
		change.Files = append(change.Files, move)
	}
	if _, followed := entry.End.(Follow); followed && !isCurrent {
		change.Trunks = append(change.Trunks, git.Name(ref))
	}
}

// carry rebuilds what stands on the branches that have moved.
func (x *executor) carry(ctx context.Context, p Plan) error {
	for _, b := range p.Above() {
		how := CatchUp{Merge: x.snapshot.Merges() && x.snapshot.IsPushed(b)}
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
		x.add(entry, e, p.Files)
		x.out.Carried = append(x.out.Carried, e.BranchResult)
	}
	return nil
}

// Above lists the branches that can move and stand on the plan's, parents first.
// One that points into the written range is for the entries to place, and so are those on it.
func (p Plan) Above() (above []*stack.Branch) {
	var inRange git.CommitSet
	if p.Written != nil {
		inRange = p.Written.IDs()
	}
	moves := map[string]bool{}
	for _, entry := range p.Entries {
		moves[entry.Name] = true
	}
	for _, b := range p.Snapshot.Branches {
		if b.Parent != nil && moves[b.Parent.Name] && !moves[b.Name] && !inRange[b.Tip] && b.Movable() {
			moves[b.Name], above = true, append(above, b)
		}
	}
	return above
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
