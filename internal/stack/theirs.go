package stack

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// Theirs is what a branch's remote copy has from other people.
//
// The remote may also hold your own old commits, which you have rewritten since,
// or the server's rebase of them. So its work is measured from the version of
// yours that is most like it:
//
//	base ── A ── B ── X    remote: X is theirs, and B is Since
//	  └──── AB'            yours, tidied
type Theirs struct {
	// Commits are those that a push would lose, parents before children.
	Commits []*object.Commit
	// All are the remote's commits, if any of them is one that the branch never had.
	All []*object.Commit
	// Amended holds those of them that are yours, with a change of theirs.
	Amended map[object.ID]bool
	// Since is the commit of yours that they built on, or empty if they share none.
	Since object.ID
	// Rewritten is set if they have rewritten the history up to Since, beyond a rebase.
	// Replaced are then the branch's commits that give way to All, unless it was rewritten too.
	Rewritten bool
	Replaced  []*object.Commit
	// Overwritten are the last commits that you pushed, if someone has forced a push over them.
	// Nothing tells whether that was on purpose, so they stay, and the user is told.
	Overwritten []*object.Commit
	// Graph holds the remote's commits and all that were ever yours, without the base's.
	Graph *git.Graph
}

// Any reports whether a push would undo something of theirs.
func (t Theirs) Any() bool { return len(t.Commits) > 0 || t.Rewritten }

func (t Theirs) withNothingNew() Theirs {
	return Theirs{All: t.All, Overwritten: t.Overwritten, Graph: t.Graph}
}

// HaveLanded reports whether they only added commits, and a trunk with this tip has them all. So it
// is with a branch that a server keeps after a squash merge, when its name is used again.
func (t Theirs) HaveLanded(ctx context.Context, repo *git.Repo, store *odb.Store, trunk object.ID) (bool, error) {
	if t.Rewritten || len(t.Commits) == 0 || trunk == "" {
		return false, nil
	}
	landed, err := NewInspector(repo, store, t.Graph).Landed(ctx, object.IDs(t.All), trunk)
	return !slices.ContainsFunc(t.Commits, func(c *object.Commit) bool { return landed.By[c.ID] == "" }), err
}

// StillHad returns those of a branch's commits that are versions of the overwritten ones.
func (t Theirs) StillHad(commits []*object.Commit) []*object.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c *object.Commit) bool {
		return c.IsMerge() || !slices.ContainsFunc(t.Overwritten, c.IsVersionOf)
	})
}

// Divergence names a branch and its remote copy.
type Divergence struct {
	Branch string
	// Tips are where the branch is, and any other commits that it is known to have had.
	Tips []object.ID
	// Remote is the tip of the copy, which the repository must have. Tracking is its full ref, if it has one.
	Remote   object.ID
	Tracking string
	// Base are the commits whose history is neither side's work.
	Base []object.ID
}

// Missing finds what others have done to a remote copy: the commits that the branch
// neither has nor once had, by id or by change, and a rewrite of those that it has.
func Missing(ctx context.Context, repo *git.Repo, store *odb.Store, d Divergence) (Theirs, error) {
	if slices.Contains(d.Tips, d.Remote) {
		return Theirs{}, nil
	}
	own := git.BranchPrefix + d.Branch
	logs, err := repo.Moves(ctx, slices.DeleteFunc([]string{own, d.Tracking}, func(ref string) bool { return ref == "" }))
	had := slices.Concat(d.Tips, formerTips(logs[own]))
	seen, pushes := remoteTips(logs[d.Tracking])
	if err != nil || slices.Contains(had, d.Remote) && slices.Equal(seen, []object.ID{d.Remote}) && len(pushes) > 0 {
		return Theirs{}, err
	}
	if had, err = withOldestTip(ctx, repo, had, own, logs); err == nil && d.Tracking != "" && len(pushes) == 0 {
		seen, err = withOldestTip(ctx, repo, seen, d.Tracking, logs)
	}
	if err != nil {
		return Theirs{}, err
	}
	graph, err := repo.ReadGraph(ctx, append(slices.Clone(had), d.Remote), d.Base)
	if err != nil {
		return Theirs{}, err
	}
	m := matcher{Inspector: NewInspector(repo, store, graph), mine: graph.Reach(had...), pushes: pushes, patches: map[object.ID]patch{}}
	for _, move := range logs[d.Tracking] {
		m.published = append(m.published, move.ID)
	}
	return m.theirs(d, m.lastAgreed(had, append(seen, d.Remote)))
}

// withOldestTip adds the tip that a ref's reflog starts from. Each entry gives only what
// it moved to, and there is none for a clone's remote branches, nor for what has expired.
func withOldestTip(ctx context.Context, repo *git.Repo, tips []object.ID, ref string, logs map[string][]git.Move) ([]object.ID, error) {
	oldest, err := repo.OldestTip(ctx, ref, len(logs[ref]))
	if oldest != "" {
		tips = append(tips, oldest)
	}
	return tips, err
}

// matcher tells copies of the user's commits from other people's work.
type matcher struct {
	*Inspector
	mine git.CommitSet
	// published are the tips that the remote copy has had, and pushes those that this clone gave it.
	published, pushes []object.ID
	patches           map[object.ID]patch
	// versions holds the user's commits by what a rebase leaves alone.
	versions map[object.Identity][]*object.Commit
}

func (m *matcher) theirs(d Divergence, agreed object.ID) (t Theirs, err error) {
	t = Theirs{Graph: m.graph, Amended: map[object.ID]bool{}}
	remote, err := m.store.Commits(m.graph.Between(d.Remote))
	if err != nil || len(remote) == 0 {
		return t, err
	}
	old, overwritten, err := m.rewrittenFrom(agreed, remote)
	if t.Overwritten = overwritten; err != nil || len(old) == 0 && m.mine[d.Remote] {
		return t, err
	}
	t.All = remote
	if err := m.readMine(); err != nil {
		return t, err
	}
	current, err := m.store.Commits(m.graph.Between(d.Tips[0], d.Remote))
	if err != nil {
		return t, err
	}
	for _, c := range remote {
		if m.mine[c.ID] {
			continue
		}
		copied, err := m.isCopy(c, slices.Concat(m.versions[c.Identity()], current))
		if err != nil {
			return t, err
		}
		if !copied {
			t.Commits, t.Amended[c.ID] = append(t.Commits, c), !c.IsMerge() && len(m.versions[c.Identity()]) > 0
		}
	}
	if len(old) > 0 {
		return m.afterRewrite(d, t, old)
	}
	if len(t.Commits) == 0 {
		return t, nil
	}
	if t.Since, err = m.closest(remote); err != nil {
		return t, err
	}
	return m.unlessAlreadyHad(d, t)
}

func (m *matcher) unlessAlreadyHad(d Divergence, t Theirs) (Theirs, error) {
	if has, err := m.alreadyHas(d, t.Since); has || err != nil {
		return t.withNothingNew(), err
	}
	return t, nil
}

func (m *matcher) readMine() error {
	var ids []object.ID
	for id := range m.mine {
		ids = append(ids, id)
	}
	slices.SortFunc(ids, m.graph.Compare)
	commits, err := m.store.Commits(ids)
	if err != nil {
		return err
	}
	m.versions = map[object.Identity][]*object.Commit{}
	for _, c := range commits {
		m.versions[c.Identity()] = append(m.versions[c.Identity()], c)
	}
	return nil
}

// isCopy reports whether a commit makes the same change as one of some others.
// Empty commits are all alike, so one of those must also be the same commit by its author.
func (m *matcher) isCopy(c *object.Commit, others []*object.Commit) (bool, error) {
	if c.IsMerge() {
		return false, nil
	}
	changes, err := m.store.Changes(append([]*object.Commit{c}, others...))
	if err != nil {
		return false, err
	}
	for i, other := range others {
		samePaths := slices.EqualFunc(changes[0], changes[i+1], func(a, b object.Change) bool { return a.Path == b.Path })
		if !samePaths || other.IsMerge() || len(changes[0]) == 0 && other.Identity() != c.Identity() {
			continue
		}
		a, aErr := m.patch(c, changes[0])
		b, bErr := m.patch(other, changes[i+1])
		same, err := a == b, cmp.Or(aErr, bErr)
		if same && err == nil && other.Identity() != c.Identity() {
			same, err = m.inSamePlace(c, other)
		}
		if same || err != nil {
			return same && err == nil, err
		}
	}
	return false, nil
}

// inSamePlace tells a copy from a commit that makes the same edit elsewhere in the file.
func (m *matcher) inSamePlace(c, other *object.Commit) (bool, error) {
	from, fromErr := m.store.ParentTree(c)
	onto, ontoErr := m.store.ParentTree(other)
	if err := cmp.Or(fromErr, ontoErr); err != nil {
		return false, err
	}
	merged, err := m.store.MergeTrees(from, onto, c.Tree)
	return merged.Clean && merged.Tree == other.Tree, err
}

func (m *matcher) patch(c *object.Commit, changes []object.Change) (p patch, err error) {
	if p, known := m.patches[c.ID]; known {
		return p, nil
	}
	m.patches[c.ID], err = m.patchOf(changes)
	return m.patches[c.ID], err
}

// closest returns the commit of the user's whose history is most like the remote's.
// Of equals it takes one that was pushed: measured from a later version, the
// remote would seem to take back what the user has mended since.
func (m *matcher) closest(remote []*object.Commit) (best object.ID, err error) {
	const amended, absent = 1, 3
	theirs := map[object.Identity]*object.Commit{}
	var candidates []*object.Commit
	for _, c := range remote {
		theirs[c.Identity()] = c
		candidates = append(candidates, m.versions[c.Identity()]...)
	}
	wasPushed, least := m.graph.Reach(append(slices.Clone(m.published), remote[len(remote)-1].ID)...), 0
	for _, candidate := range candidates {
		history, err := m.store.Commits(m.graph.Between(candidate.ID))
		if err != nil {
			return "", err
		}
		cost := absent * len(remote)
		for _, c := range history {
			match := theirs[c.Identity()]
			if match == nil {
				cost += absent
				continue
			}
			cost -= absent
			if copied, err := m.isCopy(match, []*object.Commit{c}); err != nil {
				return "", err
			} else if match != c && !copied {
				cost += amended
			}
		}
		if best == "" || cmp.Or(cost-least, prefer(wasPushed[candidate.ID], wasPushed[best])) < 0 {
			best, least = candidate.ID, cost
		}
	}
	return best, nil
}

// alreadyHas reports whether the remote's work is a change that adds nothing to the branch.
func (m *matcher) alreadyHas(d Divergence, since object.ID) (bool, error) {
	if since == "" {
		return false, nil
	}
	commits, err := m.store.Commits([]object.ID{since, d.Tips[0], d.Remote})
	if err != nil || commits[0].Tree == commits[2].Tree {
		return false, err
	}
	merged, err := m.store.MergeTrees(commits[0].Tree, commits[1].Tree, commits[2].Tree)
	return merged.Clean && merged.Tree == commits[1].Tree, err
}
