package stack

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
)

// No fetch sees a forced push if the server has deleted the branch since. Only the head of its pull request tells:
//
//	main ── M ──────── S     S squashes A, the head
//	        └─ A ── B        topic, and origin/topic as it was last seen

// PullHeadSearch compares a branch with the head of a pull request: what of it the head has in
// another form, and what it lacks. It shares what the search for landings has read.
type PullHeadSearch struct{ landingSearch }

// PullHeadSearch returns one for the branches of this snapshot.
func (s *Snapshot) PullHeadSearch(store *odb.Store) PullHeadSearch {
	return PullHeadSearch{s.landingSearch(store)}
}

// AskOfUnmerged takes the pushed commits that a branch's merged pull request lacks for forced off, and so asks about
// them or applies the answers. If the server still has the branch, they were only pushed too late.
func (s PullHeadSearch) AskOfUnmerged(b *Branch, isDeleted func() bool) error {
	if b.Theirs.Any() {
		return nil
	}
	theirs, asked := &b.Theirs, git.CommitSet{}
	for _, c := range theirs.Questions.ForcedOff {
		asked[c.ID] = true
	}
	for _, head := range s.found.heads {
		unmerged, err := s.unmergedIn(head, b)
		if err != nil {
			return err
		}
		for _, c := range unmerged {
			wanted, answered := b.answers[c.ID]
			if !answered { // a branch that has landed stays as it is, and so still has what was dropped
				wanted, answered = past.Read(s.repo, b.names...).Verdicts()[c.ID]
			}
			switch {
			case asked[c.ID], wanted && !b.answers.Keeps(c.ID):
			case answered:
				if theirs.Answered == nil {
					theirs.Answered = past.Verdicts{}
				}
				if theirs.Answered[c.ID] = wanted; !wanted {
					theirs.Unwanted, theirs.ToTake = append(theirs.Unwanted, c), true
				}
			case isDeleted():
				theirs.Questions.ForcedOff = append(theirs.Questions.ForcedOff, c)
			}
			asked[c.ID] = true
		}
	}
	return nil
}

// unmergedIn lists the commits that a branch had pushed before a tip landed, and that this
// lacks. That is none unless the tip is a version of the branch, and has been read.
func (s landingSearch) unmergedIn(tip object.ID, b *Branch) ([]*object.Commit, error) {
	v := s.found.versions[versionKey{tip, b.Trunk.Tip}]
	if !b.Movable() || len(v.commits) == 0 {
		return nil, nil
	}
	own, err := s.store.Commits(s.graph.Between(b.Tip, append(slices.Clone(b.below), b.gone.fork)...))
	if err != nil || !slices.ContainsFunc(own, v.hasVersionOf) {
		return nil, err
	}
	step, err := s.store.Commit(v.by[v.commits[len(v.commits)-1].ID])
	if err != nil {
		return nil, err
	}
	pushed := s.pushed(b)
	return slices.DeleteFunc(own, func(c *object.Commit) bool {
		hasLanded := s.found.whole[c.ID] || s.found.by[c.ID] != "" || v.hasVersionOf(c)
		return !pushed[c.ID] || c.IsMerge() || hasLanded || c.Committer.Time().After(step.Committer.Time())
	}), nil
}

// pushed returns the commits that a branch's remote copy has, or had when it was last seen.
func (s landingSearch) pushed(b *Branch) git.CommitSet {
	tip := cmp.Or(b.Remote.Tip, s.facts.Query.BeforeFetch[b.Remote.Ref].ID)
	if seen := past.Seen(s.repo, b.Remote.Ref); tip == "" && len(seen) > 0 {
		tip = seen[0].Tip
	}
	return s.graph.Reach(tip)
}
