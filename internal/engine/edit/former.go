package edit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// successor returns the commit of some branches that holds the work of an id from before a rewrite.
// It returns "" for any other revision, and for an id that one of them still has.
func successor(
	snapshot *stack.Snapshot, branches []*stack.Branch, revision string, has func(object.ID) bool,
) object.ID {
	prefix := strings.ToLower(revision)
	if !looksLikeID(revision) {
		return ""
	}
	var found object.ID
	for _, b := range branches {
		for old, now := range snapshot.Past(b).Replacements() {
			switch {
			case !strings.HasPrefix(string(old), prefix):
			case has(old), found != "" && found != now && has(now):
				return ""
			case has(now):
				found = now
			}
		}
	}
	return found
}

// current returns the revision or, for an id from before a rewrite, the id that its commit has now.
func (s *subject) current(revision string) string {
	if s.Planner.Abbreviated(revision) != nil {
		return revision
	}
	return currentAmong(s.snapshot, append(s.snapshot.Subject.Lower(), s.snapshot.Subject), revision, s.IDs())
}

// currentAmong is [subject.current] for the commits of some branches, and any others.
func currentAmong(snapshot *stack.Snapshot, branches []*stack.Branch, revision string, others git.CommitSet) string {
	has := func(id object.ID) bool {
		return others[id] ||
			slices.ContainsFunc(branches, func(b *stack.Branch) bool { return slices.Contains(b.Commits, id) })
	}
	return cmp.Or(string(successor(snapshot, branches, revision, has)), revision)
}

// distinctCommits leaves out a commit that an earlier revision names under another id, as after a squash.
func distinctCommits(named []*object.Commit, revisions []string) (distinct []*object.Commit) {
	for i, c := range named {
		first := slices.Index(named, c)
		byOldID := isFormerID(revisions[i], c) || isFormerID(revisions[first], c)
		if !byOldID || revisions[first] == revisions[i] {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

// isFormerID reports whether a revision names a commit by an id that is not its own.
func isFormerID(revision string, c *object.Commit) bool {
	return looksLikeID(revision) && !strings.HasPrefix(string(c.KnownAs()), strings.ToLower(revision))
}

func looksLikeID(revision string) bool {
	const shortest = 7 // a shorter word might rather be a ref's name
	return len(revision) >= shortest && strings.Trim(revision, "0123456789abcdefABCDEF") == ""
}

// refuseGrown refuses to remove a commit by an old id, unless it still holds just the work that the id named.
func refuseGrown(ctx context.Context, t *txn.Txn, s *subject, revisions []string) error {
	for _, revision := range revisions {
		if s.current(revision) == revision {
			continue
		}
		now, err := s.resolve(ctx, t, revision)
		if err != nil {
			return err
		}
		if old, err := commitNamed(ctx, t, revision, listHint(s.baseRevision)); err == nil {
			if same, err := isSameWork(t, s.snapshot.Past(s.snapshot.Subject), old, now); err != nil {
				return err
			} else if same {
				continue
			}
		}
		return regrouped(revision, now).
			Next("to drop all of that commit", ranges.DropCommand([]*object.Commit{now}, s.Flags...))
	}
	return nil
}

func regrouped(revision string, now *object.Commit) *failure.Error {
	return failure.Usage.Errorf("%s has been squashed or split since, and its work is now in %s", revision, now.Label())
}

// isSameWork reports whether the successor of a commit has been neither squashed nor split.
func isSameWork(t *txn.Txn, steps past.Steps, old, now *object.Commit) (bool, error) {
	changes, err := t.Store.Changes([]*object.Commit{old, now})
	if err != nil {
		return false, err
	}
	samePaths := slices.Equal(object.Paths(changes[0]), object.Paths(changes[1]))
	return samePaths && old.Author == now.Author && !tookOthers(steps, old.ID), nil
}

// tookOthers reports whether a rewrite has joined another commit to one, since that had an old id.
func tookOthers(steps past.Steps, id object.ID) bool {
	for _, step := range slices.Backward(steps.InForce()) {
		next := step.Replaced[id]
		for old, place := range step.Replaced {
			if place == next && old != id {
				return true
			}
		}
		id = cmp.Or(next, id)
	}
	return false
}
