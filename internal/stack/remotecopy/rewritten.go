package remotecopy

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// This file recognises a remote copy that someone else has rewritten. The tips that the
// remote-tracking branch has had tell where the two last agreed:
//
//	base ── A ── B ── C    yours: they agreed on B, and C is new
//	  └──── AB'            remote: A and B are Replaced, and a sync gives AB' ── C'
//
// Without this, each side would push its own history back for ever.

// lastAgreed returns the tip of the remote copy that the branch has had most lately, or "".
// Those from before this clone's last push do not count.
func (m *matcher) lastAgreed(remote object.ID) object.ID {
	remoteTips := []object.ID{remote}
	for _, seen := range m.published {
		if remoteTips = append(remoteTips, seen.Tip); seen.Pushed {
			break
		}
	}
	for i, tip := range m.had {
		if agreed := m.newestIn(tip, remoteTips); agreed != "" {
			return m.beforeForcedBack(agreed, m.had[i:], remoteTips)
		}
	}
	return ""
}

// beforeForcedBack returns the tip from which the remote copy was forced back to agreed, or else agreed.
// A branch whose last commits were rewritten here has that older one too, and yet has never gone back to it.
func (m *matcher) beforeForcedBack(agreed object.ID, had, remoteTips []object.ID) object.ID {
	above := slices.DeleteFunc(slices.Clone(remoteTips), func(id object.ID) bool {
		return id == agreed || !m.mine[id] || !m.graph.Reach(id)[agreed]
	})
	for i := 0; len(above) > 0 && i < len(had) && had[i] != agreed; i++ {
		if from := m.newestIn(had[i], above); from != "" {
			return from
		}
	}
	return agreed
}

// newestIn returns the newest of some commits that a tip has, or "".
func (m *matcher) newestIn(tip object.ID, commits []object.ID) object.ID {
	has := m.graph.Reach(tip)
	shared := slices.DeleteFunc(slices.Clone(commits), func(id object.ID) bool { return !has[id] })
	if len(shared) == 0 {
		return ""
	}
	return slices.MaxFunc(shared, m.graph.Compare)
}

// forcedOver is rewrittenFrom, but sees through a forced push of commits that this clone has replaced.
func (m *matcher) forcedOver(agreed object.ID, remote []*object.Commit) (old, overwritten []*object.Commit, err error) {
	if len(remote) == 0 {
		overwritten, err = m.store.Commits(m.graph.Between(agreed))
		return nil, overwritten, err
	}
	if old, overwritten, err = m.rewrittenFrom(agreed, remote); err != nil || len(old)+len(overwritten) == 0 {
		return nil, nil, err
	}
	earlier, err := m.beforeOwnRewrite(agreed, remote)
	if err != nil || earlier == agreed {
		return old, overwritten, err
	}
	added, err := m.addedSince(earlier, agreed, remote)
	if err != nil {
		return nil, nil, err
	}
	old, overwritten, err = m.rewrittenFrom(earlier, remote)
	return old, append(overwritten, added...), err
}

// rewrittenFrom returns the commits that the remote's were made of, or nothing if
// it has only gained commits or been rebased. overwritten are those that it simply lacks.
func (m *matcher) rewrittenFrom(
	agreed object.ID, remote []*object.Commit,
) (old, overwritten []*object.Commit, err error) {
	if agreed == "" || m.graph.Reach(remote[len(remote)-1].ID)[agreed] {
		return nil, nil, nil
	}
	all, err := m.store.Commits(m.graph.Between(agreed))
	if err == nil {
		old, err = m.withoutOverwritten(all, remote)
	}
	if err != nil {
		return nil, nil, err
	}
	if copies, err := m.copiesOf(old, remote); copies != nil || err != nil {
		return nil, all[len(old):], err
	}
	return old, all[len(old):], nil
}

// withoutOverwritten takes off the last commits that this clone pushed, if the remote
// is no less like the branch without them. Whoever forced the push may never have
// seen those, so the user is asked.
func (m *matcher) withoutOverwritten(old, remote []*object.Commit) ([]*object.Commit, error) {
	changes, err := m.store.Changes(old)
	if err != nil {
		return nil, err
	}
	touched := map[string]bool{}
	for _, c := range slices.Concat(changes...) {
		touched[c.Path] = true
	}
	theirs := remote[len(remote)-1].Tree
	least, err := m.distance(old[len(old)-1].Tree, theirs, touched)
	keep, anyPushed := len(old), false
	for i := len(old) - 1; i >= 0 && least > 0 && err == nil && !slices.ContainsFunc(remote, old[i].IsVersionOf); i-- {
		if anyPushed = anyPushed || m.pushed[old[i].ID]; !anyPushed {
			continue
		}
		before, beforeErr := m.store.ParentTree(old[i])
		lines, linesErr := m.distance(before, theirs, touched)
		if err = cmp.Or(beforeErr, linesErr); lines <= least {
			keep, least = i, lines
		}
	}
	return old[:keep], err
}

// distance counts the lines in which some files differ between two trees.
func (m *matcher) distance(a, b object.ID, files map[string]bool) (lines int, err error) {
	changes, err := m.store.Diff(a, b)
	for _, c := range slices.DeleteFunc(changes, func(c object.Change) bool { return !files[c.Path] }) {
		before, _, beforeErr := m.store.Text(c.Old) // one that is absent or binary has no lines
		after, _, afterErr := m.store.Text(c.New)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return 0, err
		}
		if lines++; !c.Old.Exists() || !c.New.Exists() {
			lines++ // to have the file at all is more alike, even with every line changed
		}
		for _, hunk := range linediff.Diff(before, after) {
			lines += max(hunk.Old.Len(), hunk.New.Len())
		}
	}
	return lines, err
}

// copiesOf returns the start of a history, up to the last of some commits, if it is no
// more than a rebase of them: the same messages and changes, in the same order. Otherwise it returns nil.
func (m *matcher) copiesOf(commits, history []*object.Commit) ([]*object.Commit, error) {
	next := 0
	for _, c := range commits {
		for next < len(history) && history[next].IsMerge() && history[next].ID != c.ID {
			next++
		}
		if next < len(history) && history[next].ID == c.ID {
			next++
			continue
		}
		if c.IsMerge() {
			continue
		}
		if next == len(history) {
			return nil, nil
		}
		if same, err := m.isRebased(history[next], c); !same || err != nil {
			return nil, err
		}
		next++
	}
	return history[:next], nil
}

func (m *matcher) isRebased(c, original *object.Commit) (bool, error) {
	if !c.IsVersionOf(original) || c.Text() != original.Text() {
		return false, nil
	}
	return m.isCopy(c, []*object.Commit{original})
}

// afterRewrite describes a remote that was made of the commits old. If the branch
// has since only gained commits or been rebased, the remote's history replaces them.
// If it was rewritten too, it keeps its own history, and takes in what they changed.
func (m *matcher) afterRewrite(d Divergence, t Theirs, old []*object.Commit) (Theirs, error) {
	t.Since, t.Rewritten = old[len(old)-1].ID, true
	current, err := m.store.Commits(m.graph.Between(d.Tips[0]))
	if err != nil {
		return t, err
	}
	if has := m.graph.Reach(d.Tips[0]); has[t.Since] {
		t.Replaced = old
	} else if t.Replaced, err = m.copiesOf(old, current); err != nil {
		return t, err
	}
	if len(t.Replaced) > 0 {
		return t, nil
	}
	if len(t.Commits) == 0 && old[len(old)-1].Tree == t.All[len(t.All)-1].Tree {
		return t.withNothingNew(), nil
	}
	return m.unlessAlreadyHad(d, t)
}
