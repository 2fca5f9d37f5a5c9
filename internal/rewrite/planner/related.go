package planner

import (
	"time"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// SquashRelated squashes commits that were written within window of each other
// and have the same scope or, where scopes do not tell, mostly the same files.
// No commit moves past one that it depends on.
func (p *Planner) SquashRelated(window time.Duration) error {
	for _, s := range p.OwnStretches() {
		changes, err := p.Store.Changes(s.Commits)
		if err != nil {
			return err
		}
		var sets []*relatedSet
		setOf, lastWithScope := make([]int, len(s.Commits)), map[string]int{}
		layers := p.Layers(s)
		for i, needs := range dependencies(changes) {
			relates := func(n int) bool {
				return sets[n].layer == layers[i] && sets[n].relates(s.Commits[i], changes[i], window)
			}
			// No set after the last that it depends on has one of its files.
			c, n := s.Commits[i], 0
			for _, j := range needs {
				n = max(n, setOf[j])
			}
			if later := lastWithScope[scopeOf(c)]; later > n && relates(later) {
				n = later
			} else if i == 0 || !relates(n) {
				n, sets = len(sets), append(sets, &relatedSet{layer: layers[i], files: map[string]bool{}})
			}
			setOf[i] = n
			sets[n].add(c, changes[i])
			lastWithScope[sets[n].scope] = max(lastWithScope[sets[n].scope], n)
		}
		runs := make([][]*object.Commit, len(sets))
		for i, set := range sets {
			runs[i] = set.commits
		}
		p.squash(s, runs, "", "same files or scope, close in time")
	}
	return nil
}

type relatedSet struct {
	commits []*object.Commit
	files   map[string]bool
	scope   string
	layer   int
	latest  time.Time
}

func (r *relatedSet) add(c *object.Commit, changes []object.Change) {
	r.commits, r.latest = append(r.commits, c), c.Author.Time()
	for _, change := range changes {
		r.files[change.Path] = true
	}
	if r.scope == "" {
		r.scope = scopeOf(c)
	}
}

func (r *relatedSet) relates(c *object.Commit, changes []object.Change, window time.Duration) bool {
	if c.Author.Time().Sub(r.latest).Abs() > window {
		return false
	}
	if scope := scopeOf(c); scope != "" && r.scope != "" {
		return scope == r.scope
	}
	shared := 0
	for _, change := range changes {
		if r.files[change.Path] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= len(changes)
}

func scopeOf(c *object.Commit) string {
	conventional, _ := message.ParseConventional(c.Subject())
	return conventional.Scope
}
