package stack

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// A forge keeps the last commit of a pull request after its branch is gone. A sync fetches that,
// under [git.PullPrefix], if the trunk has gained something like a branch that has not landed as it is.

func pullHeadsIn(refs git.Refs) (heads []object.ID) {
	for _, ref := range refs.Under(git.PullPrefix) {
		heads = append(heads, refs[ref].ID)
	}
	return heads
}

// PullsToFetch returns the numbers of the pull requests that may have landed another version of some compared branches.
func (s *Snapshot) PullsToFetch(ctx context.Context, store *odb.Store, branches []*Branch) (numbers []int, err error) {
	const most = 20
	for _, b := range branches {
		if s.landed.whole[b.Tip] || len(b.Commits) == 0 || !s.facts.wasPublished(b) && b.gone.name == "" {
			continue
		}
		steps, err := s.landingSearch(store).stepsLike(ctx, b)
		if err != nil {
			return nil, err
		}
		for _, step := range steps {
			numbers = append(numbers, b.Record.PullRequest, pullNumberIn(step))
		}
	}
	numbers = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(numbers))), func(n int) bool {
		return n <= 0 || s.facts.Refs[git.PullHead(n)].ID != ""
	})
	return numbers[:min(len(numbers), most)], nil
}

// WithPullHeads looks for landings again, among the heads that refs has now.
func (s *Snapshot) WithPullHeads(ctx context.Context, store *odb.Store, refs git.Refs, branches []*Branch) error {
	s.landed.heads = pullHeadsIn(refs)
	return s.FindLanded(ctx, store, branches)
}

// NeedsPullHead reports whether a fetched head tells of a branch, or may do so for one that was not compared.
func (s *Snapshot) NeedsPullHead(ctx context.Context, head object.ID) (bool, error) {
	if s.landed.usedHeads[head] {
		return true, nil
	}
	graph, err := s.repo.ReadGraph(ctx, []object.ID{head}, []object.ID{s.Trunk.Tip})
	return slices.ContainsFunc(s.Branches, func(b *Branch) bool {
		return !b.RemoteOnly && slices.ContainsFunc(b.Commits, graph.Has)
	}), err
}

// stepsLike lists the steps of the trunk that change a file of a branch's open commits in the same way or place,
// and the one that has landed a start of it, if the next commit may have been in that pull request too.
func (s landingSearch) stepsLike(ctx context.Context, b *Branch) ([]*object.Commit, error) {
	incoming, err := s.incoming(ctx, b)
	if err != nil || len(incoming) == 0 {
		return nil, err
	}
	open, err := s.store.Commits(slices.DeleteFunc(slices.Clone(b.Commits), s.found.isWhole))
	if err != nil {
		return nil, err
	}
	changes, err := s.store.Changes(slices.DeleteFunc(open, (*object.Commit).IsMerge))
	if err != nil {
		return nil, err
	}
	first := map[string]object.Change{}
	for _, c := range slices.Backward(slices.Concat(changes...)) {
		first[c.Path] = c
	}
	var like []*object.Commit
	if step := s.found.by[b.Landed.Through]; step != "" && s.mayHaveOfferedNext(b) {
		if like, err = s.store.Commits([]object.ID{step}); err != nil {
			return nil, err
		}
	}
	for _, step := range incoming {
		for _, theirs := range step.Changes {
			ours, both := first[theirs.Path]
			if !both {
				continue
			}
			c, err := s.store.Commit(step.ID)
			if err != nil {
				return nil, err
			}
			if b.Record.PullRequest == 0 && pullNumberIn(c) == 0 {
				break
			}
			if near, err := areNear(s.store, ours, theirs); err != nil {
				return nil, err
			} else if near {
				like = append(like, c)
				break
			}
		}
	}
	return like, nil
}

// mayHaveOfferedNext reports whether the commit after those that have landed was pushed, or is a gone parent's.
func (s landingSearch) mayHaveOfferedNext(b *Branch) bool {
	if len(b.Landed.Rest) == 0 || b.Landed.Through == b.gone.fork {
		return false
	}
	next := b.Landed.Rest[0]
	return s.graph.Reach(b.gone.fork)[next] || s.pushed(b)[next]
}

// areNear reports whether two changes to a file are the same, or not clearly apart.
func areNear(store *odb.Store, ours, theirs object.Change) (bool, error) {
	texts, areText, err := store.Texts(ours.Old, ours.New, theirs.New)
	if !areText || ours.New == theirs.New {
		return true, err
	}
	_, apart := linediff.Merge(texts[0], texts[1], texts[2])
	return !apart, nil
}

// pullNumberIn returns the pull request that a forge has named in the message of a commit, or 0.
func pullNumberIn(c *object.Commit) int {
	if _, reference, found := strings.Cut(c.Text(), "\nSee merge request "); found {
		_, number, _ := strings.Cut(reference, "!")
		return leadingNumber(number)
	}
	return numberInSubject(c.Subject())
}

func numberInSubject(subject string) int {
	if number, found := strings.CutPrefix(subject, "Merge pull request #"); found {
		return leadingNumber(number)
	}
	if i := max(strings.LastIndex(subject, "(#"), strings.LastIndex(subject, "(!")); i >= 0 {
		return leadingNumber(subject[i+len("(#"):])
	}
	return 0
}

func leadingNumber(text string) int {
	n, _ := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]) // none is 0
	return n
}
