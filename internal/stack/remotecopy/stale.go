package remotecopy

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// This file recognises your own old commits when someone brings them back to the remote, from a
// clone that never saw you rewrite them. They do so by a forced push, or by a pull:
//
//	base ── A'─────── M    remote: you pushed A' in place of A, and they merged
//	  └──── A ── X ──┘     X is theirs, and A is stale: what only it changes stays out

// lookBack is how many tips of the remote copy are searched for one that someone has brought back.
const lookBack = 30

// beforeOwnRewrite returns the tip of the remote copy to which a forced push has gone back, if a
// push of this clone had replaced it. That is then the last on which the two agreed.
func (m *matcher) beforeOwnRewrite(agreed object.ID, remote []*object.Commit) (object.ID, error) {
	pushedSince := false
	start := slices.IndexFunc(m.published, func(s past.Sighting) bool { return s.Tip == agreed })
	for _, seen := range m.published[max(start, 0):min(len(m.published), start+lookBack)] {
		if pushedSince {
			back, err := m.bringsBack(remote, seen.Tip, agreed)
			if err != nil {
				return "", err
			}
			if back {
				agreed = seen.Tip
			}
		}
		pushedSince = seen.Pushed
	}
	return agreed, nil
}

// bringsBack reports whether the remote has a commit of an old tip of which a later tip has no copy.
func (m *matcher) bringsBack(remote []*object.Commit, oldTip, laterTip object.ID) (bool, error) {
	old, oldErr := m.store.Commits(m.graph.Between(oldTip, laterTip))
	later, laterErr := m.store.Commits(m.graph.Between(laterTip))
	if err := cmp.Or(oldErr, laterErr); err != nil {
		return false, err
	}
	for _, c := range old {
		back, backErr := m.hasRebased(remote, c)
		stayed, stayedErr := m.hasRebased(later, c)
		if err := cmp.Or(backErr, stayedErr); err != nil || back && !stayed && !c.IsMerge() {
			return err == nil, err
		}
	}
	return false, nil
}

func (m *matcher) hasRebased(history []*object.Commit, original *object.Commit) (bool, error) {
	for _, c := range history {
		if c == original {
			return true, nil
		}
		if same, err := m.isRebased(c, original); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// addedSince lists the commits of a later tip that are new work, and no rewrite of an old tip's or the remote's.
func (m *matcher) addedSince(oldTip, laterTip object.ID, remote []*object.Commit) ([]*object.Commit, error) {
	old, oldErr := m.store.Commits(m.graph.Between(oldTip))
	later, laterErr := m.store.Commits(m.graph.Between(laterTip, oldTip))
	if err := cmp.Or(oldErr, laterErr); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(later), func(c *object.Commit) bool {
		reworded := func(o *object.Commit) bool {
			return o.Author == c.Author && !slices.ContainsFunc(later, o.IsVersionOf)
		}
		return slices.ContainsFunc(slices.Concat(old, remote), c.IsVersionOf) || slices.ContainsFunc(old, reworded)
	}), nil
}

// isLeftOver recognises what a rebase onto your rewritten commit leaves of its old version:
// a second commit of that name, which gives files just the contents that the old one gave them.
func (m *matcher) isLeftOver(c *object.Commit, below []*object.Commit) (bool, error) {
	if c.IsMerge() || !slices.ContainsFunc(below, c.IsVersionOf) {
		return false, nil
	}
	changes, err := m.store.Changes(append([]*object.Commit{c}, m.versions[c.Identity()]...))
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(changes[1:], func(old []object.Change) bool {
		return !slices.ContainsFunc(changes[0], func(change object.Change) bool {
			same := func(o object.Change) bool { return o.Path == change.Path && o.New == change.New }
			return !slices.ContainsFunc(old, same)
		})
	}), nil
}

// staleIn lists the commits of yours that the remote has besides those up to Since.
func (m *matcher) staleIn(t Theirs) (stale []*object.Commit, err error) {
	known, err := m.store.Commits(m.graph.Between(t.Since))
	if err != nil {
		return nil, err
	}
	for _, c := range object.Without(t.All, t.Commits, known) {
		versions := slices.DeleteFunc(slices.Clone(known), func(k *object.Commit) bool { return !k.IsVersionOf(c) })
		copied, err := m.isCopy(c, versions)
		if err != nil {
			return nil, err
		}
		if !copied && !c.IsMerge() {
			stale = append(stale, c)
		}
	}
	return stale, nil
}
