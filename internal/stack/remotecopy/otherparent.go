package remotecopy

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Someone may have given the remote copy another parent. That one's commits are no work on the branch:
//
//	main ── M ── A          topic
//	        └─ R ── A'      origin/topic; R is origin/release's

// OtherParent is a branch on which the remote copy stands, and the local branch does not.
type OtherParent struct {
	Name string
	// Commits are those of it that a sync would take in.
	Commits []*object.Commit
	// Follow are the commands that put the local branch on it too.
	Follow []advice.Command
}

// otherParent looks for one if other people's commits lie below all of yours. Otherwise it runs no git.
func (m *matcher) otherParent(ctx context.Context, d Divergence, t Theirs) (p OtherParent, err error) {
	isYours := func(c *object.Commit) bool { return m.mine[c.ID] || len(m.versions[c.Identity()]) > 0 }
	first := slices.IndexFunc(t.All, isYours)
	if first <= 0 || d.Tracking == "" {
		return p, nil
	}
	yours := t.All[first].ID
	below := m.graph.Reach(yours)
	theirs := slices.DeleteFunc(slices.Clone(t.Commits), func(c *object.Commit) bool {
		return c.ID == yours || !below[c.ID]
	})
	if len(theirs) == 0 {
		return p, nil
	}
	remote := git.RemotePrefix + m.repo.Config.RemoteOf(d.Tracking) + "/"
	others, err := m.repo.RefsBetween(ctx, remote, theirs[0].ID, yours)
	if err != nil || len(others) == 0 {
		return p, err
	}
	var tips []object.ID
	for _, ref := range others.Under(remote) {
		tips = append(tips, others[ref].ID)
	}
	graph, err := m.repo.ReadGraph(ctx, tips, d.Base)
	if err != nil {
		return p, err
	}
	var best git.CommitSet
	for _, ref := range others.Under(remote) { // the one that has most of them, and least else
		has := graph.Reach(others[ref].ID)
		shared := slices.DeleteFunc(slices.Clone(theirs), func(c *object.Commit) bool { return !has[c.ID] })
		if len(shared) > len(p.Commits) || len(shared) == len(p.Commits) && len(has) < len(best) {
			p.Name, p.Commits, best = strings.TrimPrefix(ref, remote), shared, has
		}
	}
	where, err := m.repo.Whereabouts(ctx)
	p.Follow = d.moveOnto(p.Name, where)
	return p, err
}

// moveOnto returns the commands that give the branch a parent, and end where they began.
// If that stands on the branch now, the two have changed places.
func (d Divergence) moveOnto(parent string, where advice.Whereabouts) (run []advice.Command) {
	start := where.Current
	on := func(branch string, commands ...advice.Command) {
		if run = append(run, where.On(branch, commands...)...); where.Tops[branch] == "" || branch == start {
			where.Current = branch
		}
	}
	delete(where.Tops, start) // this work tree may have to switch back
	if slices.Contains(d.Above, parent) {
		on(parent, advice.Zerg("onto", d.Parent))
	}
	on(d.Branch, advice.Zerg("onto", parent))
	if start != "" {
		on(start)
	}
	return run
}

// notMovedDown leaves out the commits that the remote copy still ends on in another form. They only seem
// gone, since a lower branch's copy has them too: someone has moved them there, or swapped the two branches.
func (m *matcher) notMovedDown(remote object.ID, overwritten []*object.Commit) ([]*object.Commit, error) {
	for range len(overwritten) {
		c, err := m.store.Commit(remote)
		if err != nil {
			return nil, err
		}
		if overwritten = slices.DeleteFunc(overwritten, c.IsVersionOf); len(c.Parents) == 0 {
			break
		}
		remote = c.Parents[0]
	}
	return overwritten, nil
}
