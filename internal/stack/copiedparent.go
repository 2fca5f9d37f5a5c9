package stack

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// A plain `git rebase` of an upper branch copies the lower ones' commits, and leaves those branches behind:
//
//	main ── M ── N
//	        │    └─ A' ── B'    upper, which still belongs on lower
//	        └─ A                lower
//
// With --onto it leaves their commits out, and then the branch has another parent indeed. So it has after
// a rebase on other work.

// CopiedParent is a branch with copies of whose commits another starts.
type CopiedParent struct {
	Name string
	// Last is the newest copy. Copies go by author and subject: [forkSearch.leaveCopies] compares what they change.
	Last object.ID
	// originals gives, for each copy, the commit that the branch had before, if the reflog still tells.
	// The parent may have amended or dropped that since.
	originals map[object.ID]object.ID
	graph     *git.Graph // which has them
	// shared is the newest commit below the copies that the rebase has left as it was, or empty.
	shared object.ID
}

// copiedParentSearch looks at the branches that git has rebased off their parents. It changes nothing.
type copiedParentSearch struct {
	repo     *git.Repo
	facts    *Facts
	branches []*Branch
	trunk    object.ID // the tip of the usual one
}

// run returns the copied parents by the name of the branch that has the copies.
func (s copiedParentSearch) run(ctx context.Context) (map[string]CopiedParent, error) {
	copied := map[string]CopiedParent{}
	for _, b := range s.branches {
		name := s.parentBeforeRebase(b)
		if name == "" {
			continue
		}
		found, err := s.findCopies(ctx, b, name)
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
func (s copiedParentSearch) findCopies(ctx context.Context, b *Branch, name string) (CopiedParent, error) {
	parent := s.branchNamed(name)
	head, lower := parent.Head(), append(parent.Lower(), parent)
	// What was its fork before one of our commands last placed it is no longer.
	log := s.facts.Reflogs[git.BranchPrefix+b.Name]
	if placed := slices.IndexFunc(log, isPlacing); placed >= 0 {
		log = log[:placed+1]
	}
	tips := addNew(idsOf(log), []object.ID{parent.Trunk.Tip})
	for _, below := range lower {
		tips = addNew(tips, s.standsOf(below))
	}
	graph, err := s.repo.ReadGraphOfKept(ctx, tips, []object.ID{s.trunk})
	if err != nil {
		return CopiedParent{}, err
	}
	ofParent := s.commitsOf(lower, graph, b.Record.Fork, graph.Reach(idsOf(log)...))
	ofTrunk := graph.Reach(parent.Trunk.Tip)
	for _, id := range graph.Below(b.Commits[:1]) {
		if graph.Has(id) && !ofParent[id] && !ofTrunk[id] {
			return CopiedParent{}, nil // it was rebased on other work, which its old parent would take out of it
		}
	}
	found := CopiedParent{originals: map[object.ID]object.ID{}, graph: graph, shared: b.Fork}
	lost := maps.Clone(ofParent)
	for id := range graph.Reach(b.Tip, parent.Trunk.Tip) {
		delete(lost, id)
	}
	had := graph.Between(lastFork(graph, log, lost), b.Tip)
	commits, err := s.repo.Commits(ctx, slices.Concat(b.Commits, had, graph.Between(head)))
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

// branchNamed also serves for a remote branch that is not among the branches, since none stands on it any more.
func (s copiedParentSearch) branchNamed(name string) *Branch {
	if i := slices.Index(Names(s.branches), name); i >= 0 {
		return s.branches[i]
	}
	return s.facts.newNode(name).Branch
}

// standsOf lists where a branch and its published copy are, and are known to have been.
func (s copiedParentSearch) standsOf(b *Branch) []object.ID {
	stands := slices.Concat([]object.ID{b.Head()}, b.FormerTips, idsOf(s.facts.Reflogs[git.BranchPrefix+b.Name]))
	if ref := s.facts.publishedRef(b); ref != "" {
		stands = slices.Concat(stands, idsOf(s.facts.Reflogs[ref]), s.repo.TipsLeft(ref)[ref])
	}
	return stands
}

// commitsOf returns the commits that are or were the lower branches', for one above that has had some commits.
func (s copiedParentSearch) commitsOf(
	lower []*Branch, graph *git.Graph, recordedFork object.ID, had git.CommitSet,
) git.CommitSet {
	var heads, tips []object.ID
	for _, below := range lower {
		heads, tips = append(heads, below.Head()), append(tips, below.FormerTips...)
		// The record may be of a deleted local branch of that name, which had more than it has pushed.
		if graph.Reach(s.standsOf(below)...)[recordedFork] {
			tips = append(tips, recordedFork)
		}
	}
	commits := graph.Reach(tips...)
	for _, below := range lower {
		for _, id := range leftBefore(graph, s.facts.Reflogs[git.BranchPrefix+below.Name], had) {
			delete(commits, id)
		}
	}
	maps.Copy(commits, graph.Reach(heads...))
	return commits
}

// leftBefore lists what a lower branch, by its reflog, had left behind when an upper one last stood on it.
// If that still has a version of such a commit, the user has moved it there.
func leftBefore(graph *git.Graph, log []git.ReflogEntry, upperHad git.CommitSet) (left []object.ID) {
	for i, move := range log {
		earlier := idsOf(log[i+1:])
		// After a step back, the upper one has the new tip without having followed.
		followed := upperHad[move.ID] && !graph.Reach(earlier...)[move.ID]
		movedAlong := move.Message == movedByUpdateRefs && (upperHad[move.ID] || !graph.Has(move.ID))
		if followed || movedAlong {
			kept := graph.Reach(idsOf(log[:i+1])...)
			for id := range graph.Reach(earlier...) {
				if !kept[id] {
					left = append(left, id)
				}
			}
			break
		}
	}
	return left
}

func idsOf(log []git.ReflogEntry) (ids []object.ID) {
	for _, move := range log {
		ids = append(ids, move.ID)
	}
	return ids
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

func isRebase(move git.ReflogEntry) bool { return strings.Contains(move.Message, "(finish): ") }

// parentBeforeRebase names the parent whose commits a branch had and has no more, or only
// the first of, if git has rebased it since one of our commands last placed it.
func (s copiedParentSearch) parentBeforeRebase(b *Branch) string {
	f := s.facts
	log := f.Reflogs[git.BranchPrefix+b.Name]
	last := slices.IndexFunc(log, func(move git.ReflogEntry) bool { return isPlacing(move) || isRebase(move) })
	if len(b.Commits) < 2 || b.NewBase || last < 0 || reflog.IsOurMove(log[last]) {
		return ""
	}
	name := b.Record.Base()
	if start := log[len(log)-1].ID; name == "" && reflog.HasStart(log) {
		for _, other := range s.branches {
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
		followed := strings.HasSuffix(log[last].Message, " onto "+string(b.Fork)) &&
			!hasCommit(f.Graph, b.Parent.Head(), fork)
		if followed || !f.Graph.Has(b.Fork) || hasCommit(f.Graph, b.Tip, fork) {
			return ""
		}
	}
	return name
}

// lastOfParent returns a branch's newest commit that is or copies one of its parent's, the
// commit as the parent had it, and a graph that holds that. As a rule both are the fork.
func (f *Facts) lastOfParent(b *Branch) (last, original object.ID, graph *git.Graph) {
	if len(b.copiedFrom) == 0 {
		return b.Fork, b.Fork, f.Graph
	}
	copied := f.CopiedParents[b.Name]
	return copied.Last, b.copiedFrom[len(b.copiedFrom)-1].ID, copied.graph
}
