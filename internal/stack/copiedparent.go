package stack

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/stack/remotecopy"
)

// A plain `git rebase` of an upper branch copies the lower ones' commits, and leaves those branches behind:
//
//	main ── M ── N
//	        │    └─ A' ── B'    upper, which still belongs on lower
//	        └─ A                lower
//
// With --onto it leaves their commits out, and then the branch has another parent indeed.

// CopiedParent is a branch with copies of whose commits another starts.
type CopiedParent struct {
	Name string
	// Last is the newest copy. Copies go by author and subject: [Snapshot.FindForks] compares what they change.
	Last object.ID
	// originals gives, for each copy, the commit that the branch had before, if the reflog still tells.
	// The parent may have amended or dropped that since.
	originals map[object.ID]object.ID
	graph     *git.Graph // which has them
	// shared is the newest commit below the copies that the rebase has left as it was, or empty.
	shared object.ID
}

// readCopiedParents looks at the branches that git has rebased off their parents, by name.
func readCopiedParents(ctx context.Context, repo *git.Repo, s *Snapshot) (map[string]CopiedParent, error) {
	copied := map[string]CopiedParent{}
	for _, b := range s.Branches {
		name := s.parentBeforeRebase(b)
		if name == "" {
			continue
		}
		found, err := s.findCopies(ctx, repo, b, name)
		if err != nil {
			return nil, err
		}
		if found.Last != "" {
			copied[b.Name] = found
		}
	}
	return copied, nil
}

// findCopies matches the start of a branch with what it had of a parent, and with what that has now.
func (s *Snapshot) findCopies(ctx context.Context, repo *git.Repo, b *Branch, name string) (CopiedParent, error) {
	parent, head := s.Branch(name), s.facts.Refs[s.facts.preferredRef(name)].ID
	var lower []*Branch
	if parent != nil {
		head, lower = parent.Head(), append(parent.Lower(), parent)
	}
	// What was its fork before one of our commands last placed it is no longer.
	log := s.facts.Reflogs[git.BranchPrefix+b.Name]
	if placed := slices.IndexFunc(log, isPlacing); placed >= 0 {
		log = log[:placed+1]
	}
	ofParent := addNew(nil, []object.ID{head, b.Record.Fork})
	for _, below := range lower {
		ofParent = addNew(ofParent, below.FormerTips)
	}
	tips := slices.Clone(ofParent)
	for _, move := range log {
		tips = append(tips, move.ID)
	}
	graph, err := repo.ReadGraphOfKept(ctx, tips, []object.ID{s.Trunk.Tip})
	if err != nil {
		return CopiedParent{}, err
	}
	found := CopiedParent{originals: map[object.ID]object.ID{}, graph: graph, shared: b.Fork}
	lost := graph.Reach(ofParent...)
	for id := range graph.Reach(b.Tip) {
		delete(lost, id)
	}
	had := graph.Between(lastFork(graph, log, lost), b.Tip)
	commits, err := repo.Commits(ctx, slices.Concat(b.Commits, had, graph.Between(head)))
	if err != nil {
		return found, err
	}
	originals := commits[len(b.Commits):]
	for _, c := range commits[:len(b.Commits)-1] {
		i := slices.IndexFunc(originals, c.IsVersionOf)
		if i < 0 {
			break
		}
		original := originals[i].ID
		originals = slices.Delete(originals, i, i+1) // a script may give many the same date and subject
		if slices.Contains(had, original) {
			found.originals[c.ID] = original
		}
		// It is one further down if the rebase has left out all of the parent's own.
		owner := slices.IndexFunc(lower, func(below *Branch) bool {
			return graph.Reach(append(slices.Clone(below.FormerTips), below.Head())...)[original]
		})
		if found.Name, found.Last = name, c.ID; owner >= 0 {
			found.Name = lower[owner].Name
		}
	}
	return found, nil
}

// lastFork returns the newest of some commits of its parent that a branch had, when it last had any.
func lastFork(graph *git.Graph, log []git.ReflogEntry, ofParent git.CommitSet) object.ID {
	for _, move := range log {
		for _, id := range slices.Backward(graph.Between(move.ID)) {
			if ofParent[id] {
				return id
			}
		}
	}
	return ""
}

// isPlacing reports whether a move is one by which our commands put a branch on its parent.
func isPlacing(move git.ReflogEntry) bool {
	return reflog.IsSync(move) || move.Message == reflog.Reason("onto")
}

// parentBeforeRebase names the parent whose commits a branch had and has no more, or only
// the first of, if git has rebased it since one of our commands last placed it.
func (s *Snapshot) parentBeforeRebase(b *Branch) string {
	f := &s.facts
	log := f.Reflogs[git.BranchPrefix+b.Name]
	last := slices.IndexFunc(log, func(move git.ReflogEntry) bool {
		return isPlacing(move) || strings.Contains(move.Message, "(finish): ")
	})
	if len(b.Commits) < 2 || b.NewBase || last < 0 || reflog.IsOurMove(log[last]) {
		return ""
	}
	name := b.Record.Base()
	if start := log[len(log)-1].ID; name == "" && reflog.HasStart(log) {
		for _, other := range s.Branches {
			if other != b && slices.Contains(other.FormerTips, start) && len(other.Commits) > 0 {
				name = other.Name
			}
		}
	}
	if name == "" || f.isTrunk(name) || !f.exists(name) || slices.Contains(Names(b.AndAbove()), name) {
		return ""
	}
	if b.Parent != nil && b.Parent.Name == name {
		fork := cmp.Or(b.Record.Fork, log[len(log)-1].ID)
		// To rebase it on what the parent has become is no copying.
		followed := strings.HasSuffix(log[last].Message, " onto "+string(b.Fork)) && !s.Has(b.Parent.Head(), fork)
		if followed || !s.Graph.Has(b.Fork) || s.Has(b.Tip, fork) {
			return ""
		}
	}
	return name
}

// leaveCopies moves a branch's fork past the copies that change just what their originals did, whatever
// the parent has made of those since. From the first that differs on, it keeps only the differences.
func (s *Snapshot) leaveCopies(store *odb.Store, b *Branch) error {
	copied := s.facts.CopiedParents[b.Name]
	var copies, originals []object.ID
	for _, id := range b.Commits {
		if original := copied.originals[id]; original != "" {
			copies, originals = append(copies, id), append(originals, original)
		}
	}
	if !b.CopiesParent || len(copies) == 0 || len(b.copiedFrom) > 0 {
		return nil
	}
	if b.Fork == "" && copied.shared != "" {
		b.Fork = copied.shared
		s.disown(b, b.Fork)
	}
	read, err := store.Commits(slices.Concat(copies, originals))
	if err != nil {
		return err
	}
	for i, c := range read[:len(copies)] {
		if same, err := remotecopy.SameChange(store, c, read[len(copies)+i]); !same || err != nil {
			b.copiedFrom = read[len(copies)+i:]
			b.Landed.Superseded = b.copiedFrom // for a command that does not look for landings
			return err
		}
		b.Fork = c.ID
		s.disown(b, c.ID)
	}
	return nil
}

// lastOfParent returns a branch's newest commit that is or copies one of its parent's, the
// commit as the parent had it, and a graph that holds that. As a rule both are the fork.
func (s *Snapshot) lastOfParent(b *Branch) (last, original object.ID, graph *git.Graph) {
	if len(b.copiedFrom) == 0 {
		return b.Fork, b.Fork, s.Graph
	}
	copied := s.facts.CopiedParents[b.Name]
	return copied.Last, b.copiedFrom[len(b.copiedFrom)-1].ID, copied.graph
}
