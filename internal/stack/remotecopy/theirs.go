// Package remotecopy finds what other people have done to a branch's remote copy, for a sync and for a push.
// It takes a [Divergence], and needs no snapshot.
package remotecopy

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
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
	// Original is set if Since is an amend that they never saw, of this commit, which the trunk has merged.
	// Their work is then measured from its tree.
	Original object.ID
	// Rewritten is set if they have rewritten the history up to Since, beyond a rebase.
	// Replaced are then the branch's commits that give way to All, unless it was rewritten too.
	Rewritten bool
	Replaced  []*object.Commit
	// Stale are your own old commits that someone's pull has brought back beside Since. Their changes stay out.
	Stale []*object.Commit

	Questions Questions
	// Answered holds the answers that were given just now, and that apply here.
	Answered past.Verdicts
	// Unwanted are the commits whose changes are to leave the branch, by an answer. Refused are those of
	// the remote that are to stay out, by one. Its tree then tells nothing, and Commits are picked one by one.
	Unwanted, Refused []*object.Commit

	// Graph holds the remote's commits and all that were ever yours, without the base's.
	Graph *git.Graph
}

// Any reports whether a push would undo something of theirs.
func (t Theirs) Any() bool { return len(t.Commits) > 0 || t.Rewritten || len(t.Unwanted) > 0 }

func (t Theirs) withNothingNew() Theirs {
	return Theirs{All: t.All, Graph: t.Graph}
}

// HaveLanded reports whether they only added commits, and a trunk with this tip has them all. So it
// is with a branch that a server keeps after a squash merge, when its name is used again.
func (t Theirs) HaveLanded(ctx context.Context, repo *git.Repo, store *odb.Store, trunk object.ID) (bool, error) {
	if t.Rewritten || len(t.Commits) == 0 || trunk == "" {
		return false, nil
	}
	found, err := landed.NewFinder(repo, store, t.Graph).Find(ctx, object.IDs(t.All), trunk)
	return !slices.ContainsFunc(t.Commits, func(c *object.Commit) bool { return found.By[c.ID] == "" }), err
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

	// Names are those under which the branch has records, and Trunk is the tip of its trunk.
	Names []string
	Trunk object.ID
	// Parent names the branch's parent or trunk, and Above the branches that stand on it.
	Parent string
	Above  []string
	// Tracked is set if the copy is known to be this branch's, and not just to have its name.
	Tracked bool
	// Answers are what the user has just said of the commits of [Questions].
	Answers past.Verdicts
}

// Compare finds what others have done to a remote copy: the commits that the branch
// neither has nor once had, by id or by change, and a rewrite of those that it has.
func Compare(ctx context.Context, repo *git.Repo, store *odb.Store, d Divergence) (Theirs, error) {
	if slices.Contains(d.Tips, d.Remote) {
		return Theirs{}, nil
	}
	own := git.BranchPrefix + d.Branch
	refs := slices.DeleteFunc([]string{own, d.Tracking}, func(ref string) bool { return ref == "" })
	logs, err := repo.Reflogs(ctx, refs)
	if log := logs[d.Tracking]; err != nil || len(log) > 0 && log[0].IsPush() && log[0].ID == d.Remote &&
		slices.Contains(formerTips(evidence{tips: d.Tips, log: logs[own]}.moves(git.NewGraph(), true)), d.Remote) {
		return Theirs{}, err // it is where this clone pushed it
	}
	e, err := readEvidence(ctx, repo, d, logs)
	if err != nil {
		return Theirs{}, err
	}
	graph, err := repo.ReadGraphOfKept(ctx, append(e.commits(), d.Remote), d.Base)
	if err != nil {
		return Theirs{}, err
	}
	return newMatcher(repo, store, graph, e, d).compare(ctx, d)
}

// matcher tells copies of the user's commits from other people's work.
type matcher struct {
	repo   *git.Repo
	store  *odb.Store
	graph  *git.Graph
	finder *landed.Finder
	evidence
	// had are the branch's former tips, newest first, and mine their commits.
	had  []object.ID
	mine git.CommitSet
	// wasPublished holds the commits that the remote copy has had, and pushed those that this clone may have
	// given it. unexplained are those of which no reflog or record tells that they came from elsewhere.
	wasPublished, pushed, unexplained git.CommitSet
	verdicts                          past.Verdicts
	patches                           map[object.ID]patch
	// versions holds the user's commits by what a rebase leaves alone.
	versions map[object.Identity][]*object.Commit
}

func newMatcher(repo *git.Repo, store *odb.Store, graph *git.Graph, e evidence, d Divergence) *matcher {
	m := &matcher{
		repo: repo, store: store, graph: graph, finder: landed.NewFinder(repo, store, graph),
		evidence: e, verdicts: e.steps.Verdicts(), patches: map[object.ID]patch{},
	}
	moves := e.moves(graph, d.Tracked)
	m.had = formerTips(moves)
	var tips, pushes, known []object.ID
	for _, s := range e.published {
		if tips = append(tips, s.Tip); s.Pushed {
			pushes = append(pushes, s.Tip)
		}
	}
	for _, move := range moves {
		known = append(append(known, move.to), move.tookIn...)
	}
	for _, s := range e.steps {
		known = append(known, s.TookIn) // even if that was undone
	}
	m.mine, m.wasPublished = graph.Reach(m.had...), graph.Reach(append(tips, d.Remote)...)
	m.pushed, m.unexplained = graph.Reach(pushes...), graph.Reach(append(pushes, e.found)...)
	if !reflog.HasStart(e.log) {
		maps.Copy(m.pushed, m.unexplained)
	}
	for id := range graph.Reach(known...) {
		delete(m.unexplained, id)
	}
	return m
}

func (m *matcher) compare(ctx context.Context, d Divergence) (Theirs, error) {
	remote, err := m.store.Commits(m.graph.Between(d.Remote))
	if err != nil {
		return Theirs{}, err
	}
	old, overwritten, err := m.forcedOver(m.lastAgreed(d.Remote), remote)
	if err == nil && len(remote) == 0 {
		overwritten, err = m.notMovedDown(d.Remote, overwritten)
	}
	if err != nil {
		return Theirs{}, err
	}
	t := Theirs{Graph: m.graph}
	if len(old) > 0 || len(remote) > 0 && !m.mine[d.Remote] {
		if t, err = m.theirs(d, remote, old); err != nil {
			return t, err
		}
	}
	t.Answered = past.Verdicts{}
	if t, err = m.sortOutUnknown(ctx, d, t); err != nil {
		return t, err
	}
	return m.sortOutForcedOff(ctx, d, t, overwritten)
}

// theirs finds their work among the remote's commits. old are those that it was made of, if it was rewritten.
func (m *matcher) theirs(d Divergence, remote, old []*object.Commit) (t Theirs, err error) {
	t = Theirs{Graph: m.graph, Amended: map[object.ID]bool{}}
	t.All = remote
	if err := m.readMine(); err != nil {
		return t, err
	}
	current, err := m.store.Commits(m.graph.Between(d.Tips[0], d.Remote))
	if err != nil {
		return t, err
	}
	for i, c := range remote {
		if m.mine[c.ID] {
			continue
		}
		copied, err := m.isCopy(c, slices.Concat(m.versions[c.Identity()], current))
		if err == nil && !copied {
			copied, err = m.isLeftOver(c, remote[:i])
		}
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
	if t.Since, err = m.closest(remote); err == nil && t.Since != "" {
		t.Original = m.mergedOriginal(t.Since)
		t.Stale, err = m.staleIn(t)
	}
	if err != nil {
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

// closest returns the commit of the user's whose history is most like the remote's.
// Of equals it takes one that was pushed: measured from a later version, the
// remote would seem to take back what the user has mended since.
func (m *matcher) closest(remote []*object.Commit) (best object.ID, err error) {
	var candidates []*object.Commit
	for _, c := range remote {
		candidates = append(candidates, m.versions[c.Identity()]...)
	}
	least := 0
	for _, candidate := range candidates {
		cost, err := m.unlikeness(candidate.ID, remote)
		if err != nil {
			return "", err
		}
		if best == "" || cost < least || cost == least && m.wasPublished[candidate.ID] && !m.wasPublished[best] {
			best, least = candidate.ID, cost
		}
	}
	return best, nil
}

// unlikeness weighs what a tip's commits and the remote's do not share. A commit matches only one
// other: a pull can leave two of one name, and the second one's change is then not the remote's.
func (m *matcher) unlikeness(tip object.ID, remote []*object.Commit) (int, error) {
	const amended, absent = 1, 3
	history, err := m.store.Commits(m.graph.Between(tip))
	if err != nil {
		return 0, err
	}
	unmatched := map[object.Identity][]*object.Commit{}
	for _, c := range remote {
		unmatched[c.Identity()] = append(unmatched[c.Identity()], c)
	}
	cost := absent * len(remote)
	for _, c := range history {
		matches := unmatched[c.Identity()]
		if len(matches) == 0 {
			cost += absent
			continue
		}
		at := max(0, slices.Index(matches, c))
		match := matches[at]
		cost, unmatched[c.Identity()] = cost-absent, slices.Delete(matches, at, at+1)
		if match == c {
			continue
		}
		if copied, err := m.isCopy(match, []*object.Commit{c}); err != nil {
			return 0, err
		} else if !copied {
			cost += amended
		}
	}
	return cost, nil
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

// mergedOriginal finds [Theirs.Original] among the branch's former tips. The graph lacks what the trunk has.
func (m *matcher) mergedOriginal(since object.ID) object.ID {
	amended, err := m.store.Commit(since)
	if err != nil || m.wasPublished[since] {
		return ""
	}
	for _, id := range m.had {
		if id == "" || m.graph.Has(id) {
			continue
		}
		c, err := m.store.Commit(id) // which `git gc` may have removed
		if err == nil && c.IsVersionOf(amended) && slices.Equal(c.Parents, amended.Parents) {
			return id
		}
	}
	return ""
}
