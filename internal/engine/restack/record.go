package restack

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// recordSteps adds to the change what is to be remembered of each branch, once all have ended.
func (x *executor) recordSteps(p Plan) error {
	pairs := map[object.ID]object.ID{}
	for _, pair := range x.out.Change.Rewritten {
		pairs[pair.Old] = pair.New
	}
	for _, name := range slices.Sorted(maps.Keys(x.ended)) {
		b, e := x.snapshot.Branch(name), x.ended[name]
		if b == nil || !b.Movable() {
			continue
		}
		step := past.Step{From: b.Tip, To: e.tip(), TookIn: e.tookIn, Replaced: map[object.ID]object.ID{}}
		for _, id := range slices.Concat(b.Commits, object.IDs(b.Theirs.All)) {
			if next := pairs[id]; next != "" {
				step.Replaced[id] = next
			}
		}
		drops := p.Written != nil && (x.t.Command == report.CommandDrop || len(p.Written.Input.Lose) > 0)
		if drops && e.written == nil && step.From != step.To {
			if err := addDropped(x.t.Store, &step, b, p.Written); err != nil {
				return err
			}
		}
		if lost := x.droppedBelow(p, b); len(lost) > 0 && e.State == report.BranchMoved {
			blobs, err := blobsGone(x.t.Store, lost, p.assembled(), step.To)
			if step.Dropped, step.Blobs = lost, blobs; err != nil {
				return err
			}
		}
		if e.State != report.BranchSkipped {
			if err := addAnswers(x.t.Store, &step, b.Theirs.Theirs); err != nil {
				return err
			}
		}
		if step.From != step.To || step.TookIn != "" || len(step.Kept)+len(step.Dropped) > 0 {
			x.out.Change.Past = append(x.out.Change.Past, oplog.BranchStep{Branch: git.Name(name), Step: step})
		}
	}
	x.recordLeftBehind()
	return nil
}

// droppedBelow lists the commits of the lower branches that a plan deletes, and that no other branch takes over.
func (x *executor) droppedBelow(p Plan, b *stack.Branch) (lost []object.ID) {
	for _, entry := range p.Entries {
		lower := x.snapshot.Branch(entry.Name)
		if _, deleted := entry.End.(Delete); deleted && slices.Contains(b.Lower(), lower) {
			kept := p.assembled()
			isKept := func(id object.ID) bool { return slices.Contains(kept, id) }
			lost = append(lost, slices.DeleteFunc(slices.Clone(lower.Commits), isKept)...)
		}
	}
	slices.SortFunc(lost, x.snapshot.Graph.Compare)
	return lost
}

// assembled lists the commits of all parts of a plan.
func (p Plan) assembled() (ids []object.ID) {
	for _, entry := range p.Entries {
		if how, ok := entry.End.(Assemble); ok {
			for _, c := range how.commits() {
				ids = append(ids, c.KnownAs())
			}
		}
	}
	return ids
}

// recordLeftBehind puts on record where each branch forks that stays on the old commits of its parent.
// Otherwise only the parent's reflog would tell that those are not its own.
func (x *executor) recordLeftBehind() {
	change := &x.out.Change
	for _, b := range x.snapshot.Branches {
		e := x.ended[b.Name]
		stays := e.NewTip == e.OldTip && e.record == nil
		if stays && b.Parent != nil && b.Movable() && !b.NewBase && change.Replaced[b.Fork] && b.Fork != b.Tip {
			record := x.recordOn(b, b.Parent.Name, b.Fork)
			change.Config = append(change.Config, record.Changes(x.t.Repo.Config, b.Name)...)
		}
	}
}

// addAnswers notes what the user has said of the commits that were unclear.
func addAnswers(store *odb.Store, step *past.Step, theirs stack.Theirs) error {
	for _, id := range slices.Sorted(maps.Keys(theirs.Answered)) {
		if theirs.Answered[id] {
			step.Kept = append(step.Kept, id)
		} else {
			step.Dropped = append(step.Dropped, id)
		}
	}
	if len(theirs.Unwanted) == 0 {
		return nil
	}
	var err error
	step.Blobs, err = blobsGone(store, object.IDs(theirs.Unwanted), nil, step.To)
	return err
}

// addDropped notes the commits of a branch of which a drop has left nothing, and the
// contents that its old commits wrote and its new ones do not.
func addDropped(store *odb.Store, step *past.Step, b *stack.Branch, w *Written) error {
	var old, now []object.ID
	inRange := w.IDs()
	for _, id := range b.Commits {
		if !inRange[id] {
			continue
		}
		if old = append(old, id); w.Holder(id) != "" {
			now = append(now, w.Holder(id))
		} else if w.Reasons.Named[id] != "" || w.Reasons.Named == nil && step.Replaced[id] == "" && w.Place(id) != id {
			step.Dropped = append(step.Dropped, id)
		}
	}
	var err error
	step.Blobs, err = blobsGone(store, old, now, step.To)
	return err
}

// blobsGone lists the contents that the old commits gave to files, and that neither the new ones nor the tip do.
func blobsGone(store *odb.Store, old, now []object.ID, tip object.ID) (gone []object.ID, err error) {
	read, err := store.Commits(slices.Concat(old, now, []object.ID{tip}))
	if err != nil {
		return nil, err
	}
	changes, err := store.Changes(read[:len(read)-1])
	if err != nil {
		return nil, err
	}
	stays := map[object.ID]bool{"": true, store.EmptyBlob(): true}
	for _, c := range slices.Concat(changes[len(old):]...) {
		stays[c.Old.ID], stays[c.New.ID] = true, true
	}
	for _, c := range slices.Concat(changes[:len(old)]...) {
		if c.Old.ID != "" && !slices.Contains(gone, c.Old.ID) {
			stays[c.Old.ID] = true // the base has it, and a rename only gives it another place
		}
		atTip, err := store.Find(read[len(read)-1].Tree, c.Path)
		if err != nil {
			return nil, err
		}
		if !stays[c.New.ID] && atTip.ID != c.New.ID && !slices.Contains(gone, c.New.ID) {
			gone = append(gone, c.New.ID)
		}
	}
	return gone, nil
}
