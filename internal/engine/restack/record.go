package restack

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// pastSteps returns what is to be remembered of each branch, once all have ended.
func pastSteps(
	store *odb.Store, p Plan, ended endings, rewritten []commits.Rewritten, command report.Command,
) (steps []oplog.BranchStep, err error) {
	pairs := map[object.ID]object.ID{}
	for _, pair := range rewritten {
		pairs[pair.Old] = pair.New
	}
	for _, name := range slices.Sorted(maps.Keys(ended)) {
		b, e := p.Snapshot.Branch(name), ended[name]
		if b == nil || !b.Movable() {
			continue
		}
		step := past.Step{From: b.Tip, To: e.tip(), TookIn: e.tookIn, Replaced: map[object.ID]object.ID{}}
		step.Emptied = e.State == report.BranchLanded && step.From != step.To
		for _, id := range slices.Concat(b.Commits, object.IDs(b.Theirs.All)) {
			if next := pairs[id]; next != "" {
				step.Replaced[id] = next
			}
		}
		drops := p.Written != nil && (command == report.CommandDrop || len(p.Written.Input.Lose) > 0)
		if drops && e.written == nil && step.From != step.To {
			if err := addDropped(store, &step, b, p.Written); err != nil {
				return nil, err
			}
		}
		isOrphaned := ended.isOrphaned(p.Snapshot, b)
		if lost := p.droppedBelow(b); len(lost) > 0 && (e.State == report.BranchMoved || isOrphaned) {
			blobs, err := blobsGone(store, lost, p.assembled(), step.To)
			if step.Dropped, step.Blobs = lost, blobs; err != nil {
				return nil, err
			}
		}
		if isOrphaned {
			inheritDrops(p.Snapshot, &step, b)
		}
		if e.State == report.BranchMoved && (b.NewBase || e.Parent != b.ParentName()) {
			step.Left = p.Snapshot.Below(b)
		}
		if e.State != report.BranchSkipped {
			if err := addAnswers(store, &step, b); err != nil {
				return nil, err
			}
		}
		if step.From != step.To || step.TookIn != "" || len(step.Kept)+len(step.Dropped)+len(step.Blobs) > 0 {
			steps = append(steps, oplog.BranchStep{Branch: git.Name(name), Step: step})
		}
	}
	return steps, nil
}

// droppedBelow lists the commits of the lower branches that a plan deletes, and that no other branch takes over.
func (p Plan) droppedBelow(b *stack.Branch) (lost []object.ID) {
	for _, entry := range p.Entries {
		lower := p.Snapshot.Branch(entry.Name)
		if _, deleted := entry.End.(Delete); deleted && slices.Contains(b.Lower(), lower) {
			kept := p.assembled()
			isKept := func(id object.ID) bool { return slices.Contains(kept, id) }
			lost = append(lost, slices.DeleteFunc(slices.Clone(lower.Own()), isKept)...)
		}
	}
	slices.SortFunc(lost, p.Snapshot.Graph.Compare)
	return lost
}

// forksLeftBehind returns the records of where each branch forks that stays on the old commits of its parent.
// Otherwise only the parent's reflog would tell that those are not its own.
func forksLeftBehind(
	config git.Config, snapshot *stack.Snapshot, ended endings, replaced git.CommitSet,
) (changes []git.ConfigChange) {
	for _, b := range snapshot.Branches {
		e := ended[b.Name]
		stays := e.NewTip == e.OldTip && e.record == nil
		if ended.isOrphaned(snapshot, b) {
			changes = append(changes, ended.recordOfOrphan(b).Changes(config, b.Name)...)
		} else if stays && b.Parent != nil && b.Movable() && !b.NewBase && replaced[b.Fork] && b.Fork != b.Tip {
			s := slot{branch: b, parent: b.Parent.Name, below: ended[b.Parent.Name]}
			changes = append(changes, s.record(snapshot, b.Fork).Changes(config, b.Name)...)
		}
	}
	return changes
}

// addAnswers notes what the user has said of the commits that were unclear.
func addAnswers(store *odb.Store, step *past.Step, b *stack.Branch) error {
	theirs := b.Theirs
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
	step.Blobs, err = blobsGone(store, object.IDs(theirs.Unwanted), nil, cmp.Or(step.To, b.ParentHead()))
	return err
}

// addDropped notes the commits of a branch of which a drop has left nothing, and the
// contents that its old commits wrote and its new ones do not.
func addDropped(store *odb.Store, step *past.Step, b *stack.Branch, w *ranges.Written) error {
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
