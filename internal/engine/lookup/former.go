package lookup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Current returns the revision or, for an id from before a rewrite, the id that its commit
// has now, among those of some branches and any others.
func Current(snapshot *stack.Snapshot, branches []*stack.Branch, revision string, others git.CommitSet) string {
	has := func(id object.ID) bool {
		return others[id] ||
			slices.ContainsFunc(branches, func(b *stack.Branch) bool { return slices.Contains(b.Commits, id) })
	}
	return cmp.Or(string(successor(snapshot, branches, revision, has)), revision)
}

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

// IsFormerID reports whether a revision names a commit by an id that is not its own.
func IsFormerID(revision string, c *object.Commit) bool {
	return looksLikeID(revision) && !strings.HasPrefix(string(c.KnownAs()), strings.ToLower(revision))
}

func looksLikeID(revision string) bool {
	const shortest = 7 // a shorter word might rather be a ref's name
	return len(revision) >= shortest && strings.Trim(revision, "0123456789abcdefABCDEF") == ""
}

// Regrouped refuses an old id whose commit is no longer the same work.
func Regrouped(revision string, now *object.Commit) *failure.Error {
	return failure.Usage.Errorf("%s has been squashed or split since, and its work is now in %s", revision, now.Label())
}

// HasGrown reports whether a commit may hold other work than an old id of it named. Once git
// has pruned the old commit, nothing shows that it does not.
func HasGrown(ctx context.Context, t *txn.Txn, steps past.Steps, revision string, now *object.Commit) (bool, error) {
	id, err := t.Repo.ResolveCommit(ctx, revision)
	if err != nil || id == "" {
		return true, err
	}
	old, err := t.Store.Commit(id)
	if err != nil {
		return true, err
	}
	same, err := IsSameWork(t, steps, old, now)
	return !same, err
}

// IsSameWork reports whether the successor of a commit has been neither squashed nor split.
func IsSameWork(t *txn.Txn, steps past.Steps, old, now *object.Commit) (bool, error) {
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
