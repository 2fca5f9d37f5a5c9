// Package plan owns the description of a rewrite: which commits the new history
// has, what each is made of, and why. Planners edit a plan; it does nothing itself.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Plan is a range of commits and what is to become of them.
type Plan struct {
	// Commits is the range as it is, parents before children.
	Commits   []*object.Commit
	Stretches []*Stretch
	Left      []Left
	// StopsFirst pauses before the first commit, for the user to add some.
	StopsFirst bool

	places   map[object.ID]place
	byPrefix map[object.ID][]*object.Commit
}

type place struct {
	stretch *Stretch
	index   int // in Plan.Commits
}

// Stretch is a run of commits that nothing merges into or forks from. A merge is
// a stretch by itself. This range has five:
//
//	[A B]---[C D]---[M]---[E F]
//	     \         /
//	      [S  T]---
//
// Each is rebuilt on the new tip of its first parent, so the range keeps its
// shape. A commit keeps its stretch, though its work may fold into another.
type Stretch struct {
	Commits []*object.Commit
	// Fixed marks a single merge or root commit, which keeps its place.
	Fixed bool
	// Own marks the branch's first-parent line, as opposed to what it merged in.
	Own bool
	// Tree is the tree that the stretch must end on. It may be empty for any but the
	// last stretch of the own line, whose check then covers it.
	Tree   object.ID
	Groups []*Group
	Drops  []Drop
}

// Drop is a commit that the new history does without.
type Drop struct {
	Commit *object.Commit
	Reason string
	// Advisory is as in [Fold].
	Advisory bool
}

// New returns the plan that changes nothing. The last commit is the tip.
func New(commits []*object.Commit) *Plan {
	p := &Plan{Commits: commits, places: map[object.ID]place{}}
	children := map[object.ID]int{}
	for _, c := range commits {
		for _, parent := range c.Parents {
			children[parent]++
		}
	}
	for i, c := range commits {
		var s *Stretch
		if len(c.Parents) == 1 && children[c.Parents[0]] == 1 {
			s = p.places[c.Parents[0]].stretch
		}
		if s == nil || s.Fixed {
			s = &Stretch{Fixed: len(c.Parents) != 1}
			p.Stretches = append(p.Stretches, s)
		}
		s.Commits, s.Groups, s.Tree = append(s.Commits, c), append(s.Groups, &Group{Lead: c}), c.Tree
		p.places[c.ID] = place{s, i}
	}
	if len(commits) > 0 {
		for s := p.StretchOf(commits[len(commits)-1].ID); s != nil; s = p.StretchOf(s.Onto()) {
			s.Own = true
		}
	}
	return p
}

// StretchOf returns the stretch that holds a commit, or nil if it is outside the range.
func (p *Plan) StretchOf(id object.ID) *Stretch { return p.places[id].stretch }

// Commit returns a commit of the range, or nil.
func (p *Plan) Commit(id object.ID) *object.Commit {
	if place, ok := p.places[id]; ok {
		return p.Commits[place.index]
	}
	return nil
}

// Order compares two commits of the range by their original position.
func (p *Plan) Order(a, b *object.Commit) int { return p.places[a.ID].index - p.places[b.ID].index }

// Anchor returns the commit in whose place a group stands. That is its lead,
// unless a squash took its message from a later commit than the first.
func (p *Plan) Anchor(g *Group) *object.Commit {
	return cmp.Or(p.Commit(g.Applied()[0].ID), g.Lead)
}

// OwnStretches lists the stretches that planners may work on unasked.
func (p *Plan) OwnStretches() []*Stretch {
	return slices.DeleteFunc(slices.Clone(p.Stretches), func(s *Stretch) bool { return !s.Own || s.Fixed })
}

// OwnLine lists the stretches of the first-parent line, with its merges.
func (p *Plan) OwnLine() []*Stretch {
	return slices.DeleteFunc(slices.Clone(p.Stretches), func(s *Stretch) bool { return !s.Own || s.Onto() == "" })
}

// Untouched reports whether the plan has nothing to be run.
func (p *Plan) Untouched() bool {
	return !slices.ContainsFunc(p.Stretches, func(s *Stretch) bool { return !s.Untouched() })
}

// Groups lists the groups of some stretches, in order.
func Groups(stretches []*Stretch) []*Group {
	var groups []*Group
	for _, s := range stretches {
		groups = append(groups, s.Groups...)
	}
	return groups
}

// Onto returns the commit on which the stretch starts, or "" for a root commit.
func (s *Stretch) Onto() object.ID {
	if parents := s.Commits[0].Parents; len(parents) > 0 {
		return parents[0]
	}
	return ""
}

// Tip returns the stretch's last commit before the rewrite.
func (s *Stretch) Tip() *object.Commit { return s.Commits[len(s.Commits)-1] }

// Group returns the group that a commit leads, or nil.
func (s *Stretch) Group(lead *object.Commit) *Group {
	if i := slices.IndexFunc(s.Groups, func(g *Group) bool { return g.Lead == lead }); i >= 0 {
		return s.Groups[i]
	}
	return nil
}

// Untouched reports whether the stretch has nothing to be run.
func (s *Stretch) Untouched() bool {
	return slices.EqualFunc(s.Groups, s.Commits, func(g *Group, c *object.Commit) bool {
		return g.keeps(c) && len(g.Exec) == 0
	})
}

// Moved returns the groups that left their place: those that went up past an
// older commit or those that went down past a newer one, whichever are fewer.
func (p *Plan) Moved(s *Stretch) map[*Group]bool {
	passed := func(groups []*Group, sign int) map[*Group]bool {
		moved := map[*Group]bool{}
		var furthest *object.Commit
		for _, g := range groups {
			if furthest != nil && sign*p.Order(p.Anchor(g), furthest) < 0 {
				moved[g] = true
			} else {
				furthest = p.Anchor(g)
			}
		}
		return moved
	}
	backwards := slices.Clone(s.Groups)
	slices.Reverse(backwards)
	down, up := passed(s.Groups, 1), passed(backwards, -1)
	if len(down) < len(up) {
		return down
	}
	return up
}

// Replaced returns the commits that the new history will not have.
func (p *Plan) Replaced() map[object.ID]bool {
	replaced := map[object.ID]bool{}
	for _, s := range p.Stretches {
		changed := slices.ContainsFunc(s.Commits[0].Parents, func(id object.ID) bool { return replaced[id] })
		for i, c := range s.Commits {
			changed = changed || i >= len(s.Groups) || !s.Groups[i].keeps(c)
			if changed {
				replaced[c.ID] = true
			}
		}
	}
	return replaced
}

// Abbreviated returns the one commit of the range whose id starts so, or nil.
// A short word might rather be a ref's name, and is left to git.
func (p *Plan) Abbreviated(prefix string) *object.Commit {
	const shortest = 7
	if len(prefix) < shortest {
		return nil
	}
	if p.byPrefix == nil {
		p.byPrefix = map[object.ID][]*object.Commit{}
		for _, c := range p.Commits {
			p.byPrefix[c.ID[:shortest]] = append(p.byPrefix[c.ID[:shortest]], c)
		}
	}
	matches := slices.DeleteFunc(slices.Clone(p.byPrefix[object.ID(prefix[:shortest])]), func(c *object.Commit) bool {
		return !strings.HasPrefix(string(c.ID), prefix)
	})
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}
