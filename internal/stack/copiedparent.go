package stack

import (
	"context"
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
// With --onto it leaves their commits out, and then the branch has another parent indeed.

// CopiedParent is a branch with copies of whose commits another starts.
type CopiedParent struct {
	Name string
	// Last is the newest copy. Copies go by author and subject: [Snapshot.FindForks] compares what they change.
	Last object.ID
}

// readCopiedParents looks at the branches that git has rebased off their parents, by name.
func readCopiedParents(ctx context.Context, repo *git.Repo, s *Snapshot) (map[string]CopiedParent, error) {
	copied := map[string]CopiedParent{}
	for _, b := range s.Branches {
		name := s.parentBeforeRebase(b)
		if name == "" {
			continue
		}
		parent, tip := s.Branch(name), s.facts.Refs[s.facts.preferredRef(name)].ID
		if parent != nil {
			tip = parent.Head()
		}
		commits, err := repo.Commits(ctx, slices.Concat(b.Commits, s.Graph.Between(tip)))
		if err != nil {
			return nil, err
		}
		originals := commits[len(b.Commits):]
		for _, c := range commits[:len(b.Commits)-1] {
			i := slices.IndexFunc(originals, c.IsVersionOf)
			if i < 0 {
				break
			}
			owner := parent // which is further down if the rebase has left out all of the parent's own
			for owner != nil && owner.Parent != nil && !slices.Contains(owner.Commits, originals[i].ID) {
				owner = owner.Parent
			}
			if copied[b.Name] = (CopiedParent{name, c.ID}); owner != nil {
				copied[b.Name] = CopiedParent{owner.Name, c.ID}
			}
		}
	}
	return copied, nil
}

// parentBeforeRebase names the parent that a branch had and has no more, if
// git has rebased it since one of our commands last placed it.
func (s *Snapshot) parentBeforeRebase(b *Branch) string {
	f := &s.facts
	log := f.Reflogs[git.BranchPrefix+b.Name]
	last := slices.IndexFunc(log, func(move git.ReflogEntry) bool {
		return reflog.IsSync(move) || move.Message == reflog.Reason("onto") || strings.Contains(move.Message, "(finish): ")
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
	if name == "" || name == b.ParentName() || f.isTrunk(name) || !f.exists(name) ||
		slices.Contains(Names(b.AndAbove()), name) {
		return ""
	}
	return name
}
