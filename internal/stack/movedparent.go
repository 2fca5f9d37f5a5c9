package stack

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// A clone that has only the top of a stack knows the lower branches by their tips, which lie inside
// it. Once one has been added to or rewritten, only where it was before tells:
//
//	main ── M ── N ── A'      origin/lower
//	        └─ A ── B         upper; origin/lower was at A

// MovedParent is a remote branch whose tip was a commit of another branch, and is no longer.
type MovedParent struct {
	Name string
	Fork object.ID
}

// movedParentSearch looks for them among the commits that branches with no record have got from a remote.
// It changes nothing, and starts git only if it finds a candidate.
type movedParentSearch struct {
	repo  *git.Repo
	facts *Facts
}

// run returns the moved parents by the name of the branch that stands on each.
func (s movedParentSearch) run(ctx context.Context, branches []*Branch) (map[string]MovedParent, error) {
	moved := map[string]MovedParent{}
	var wasAt map[object.ID][]string
	for _, b := range branches {
		line := s.fetchedLine(b)
		if len(line) > 0 && wasAt == nil {
			wasAt = s.formerRemoteTips()
		}
		above := b.Name
		for _, id := range line {
			for _, name := range wasAt[id] {
				if name == above || name == b.Remote.Name {
					continue
				}
				same, err := s.goesOnFrom(ctx, name, id, b)
				if err != nil {
					return nil, err
				}
				if same {
					moved[above], above = MovedParent{name, id}, name
					break
				}
			}
		}
	}
	return moved, nil
}

// fetchedLine lists, newest first, the commits of a branch that may be a lower one's: those that
// it came with, and at which its remote copy is not known to have stood.
func (s movedParentSearch) fetchedLine(b *Branch) []object.ID {
	start, log := b.Tip, s.facts.Reflogs[git.BranchPrefix+b.Name]
	if len(b.Commits) < 2 || b.Record.Base() != "" || b.Record.PullRequest > 0 || b.NewBase {
		return nil
	}
	if !b.RemoteOnly {
		if !reflog.HasStart(log) {
			return nil
		}
		first := log[len(log)-1]
		if start = first.ID; reflog.IsCreation(first) && !reflog.CameFromRemote(first, b.Remote.Name) {
			return nil
		}
	}
	return slices.DeleteFunc(s.facts.Graph.FirstParents(start), func(id object.ID) bool {
		return id == start || !slices.Contains(b.Commits, id) ||
			slices.ContainsFunc(s.facts.Reflogs[b.Remote.Ref], func(move git.ReflogEntry) bool { return move.ID == id })
	})
}

// formerRemoteTips names, for commits of the graph, the branches that only a remote has and that have stood there.
func (s movedParentSearch) formerRemoteTips() map[object.ID][]string {
	f, wasAt := s.facts, map[object.ID][]string{}
	for _, remote := range slices.Compact([]string{f.Config.BaseRemote(), f.pushRemote(f.Query.Branch)}) {
		logged := s.repo.TipsLeft(trackingRef(remote, ""))
		for _, ref := range f.Refs.Under(trackingRef(remote, "")) {
			name := strings.TrimPrefix(ref, trackingRef(remote, ""))
			for _, id := range addNew(logged[ref], []object.ID{f.Query.BeforeFetch[ref].ID}) {
				if f.Graph.Has(id) && id != f.Refs[ref].ID && f.Refs[ref].Target == "" && !f.isLocal(name) &&
					!f.isTrunk(name) && !isNamedAsBackup(name) && f.remoteOnlyRef(name) == ref {
					wasAt[id] = append(wasAt[id], name)
				}
			}
		}
	}
	return wasAt
}

// goesOnFrom reports whether a remote branch is still the work that it was at a commit, and still below b.
// One to which people push whatever they want to try out is not, and only the authors tell the two apart.
func (s movedParentSearch) goesOnFrom(ctx context.Context, name string, at object.ID, b *Branch) (bool, error) {
	tip := s.facts.Refs[s.facts.remoteOnlyRef(name)].ID
	if tip != b.Remote.Tip && s.facts.Graph.Reach(b.Remote.Tip)[tip] {
		return true, nil
	}
	graph, err := s.repo.ReadGraph(ctx, []object.ID{tip}, b.trunkTips)
	if err != nil {
		return false, err
	}
	for _, id := range graph.Between(tip) {
		bySameAuthor := func(own object.ID) bool {
			return strings.EqualFold(s.facts.Graph.AuthorEmail(own), graph.AuthorEmail(id))
		}
		if !slices.ContainsFunc(b.Commits, bySameAuthor) {
			return false, nil
		}
	}
	had := s.facts.Graph.Between(at, b.below...)
	commits, err := s.repo.Commits(ctx, slices.Concat(b.Commits, graph.Between(tip)))
	if err != nil {
		return false, err
	}
	hasLower := false
	for _, c := range commits[:len(b.Commits)] {
		if slices.ContainsFunc(commits[len(b.Commits):], c.IsVersionOf) {
			if hasLower = true; !slices.Contains(had, c.ID) {
				return false, nil
			}
		}
	}
	return hasLower, nil
}
