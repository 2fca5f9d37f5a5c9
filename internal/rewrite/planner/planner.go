// Package planner decides what a rewrite does. Each planner is a method that
// edits a plan and gives its reasons; none writes to the repository.
package planner

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// Planner is a plan, and what planners need to look into its commits.
type Planner struct {
	*plan.Plan
	Repo   *git.Repo
	Store  *odb.Store
	Merger *merge.Merger
	Noise  message.Noise
	// Stacked holds the tips of branches that will move along. Work below such a
	// tip belongs to that branch, and never leaves it unless the user names it.
	Stacked map[object.ID]bool

	marked map[*object.Commit]Mark // see Marks
}

// NewDraft starts moving hunks between the commits of some stretches; see [draft.New].
func (p *Planner) NewDraft(stretches []*plan.Stretch, extra ...[]object.Change) (*draft.Draft, error) {
	return draft.New(draft.Source{Plan: p.Plan, Repo: p.Repo, Store: p.Store, Merger: p.Merger}, stretches, extra...)
}

// IsNoise reports whether a message says nothing about its change.
func (p *Planner) IsNoise(text string) bool { return p.Noise.Match(message.Parse(text)) }

// SpeaksForItself reports whether a commit has a real message, which is neither noise nor a mark.
func (p *Planner) SpeaksForItself(c *object.Commit) bool {
	return p.Marks()[c].Marker == "" && !p.IsNoise(c.Text())
}

func (p *Planner) leave(c *object.Commit, reason string, next plan.Command) {
	p.Left = append(p.Left, plan.Left{Commit: c, Reason: reason, Next: next})
}

// commonStretch returns the stretch of commits that are to be squashed or reordered.
func (p *Planner) commonStretch(commits []*object.Commit) (*plan.Stretch, error) {
	stretch := p.StretchOf(commits[0].ID)
	seen := map[*object.Commit]bool{}
	for _, c := range commits {
		switch s := p.StretchOf(c.ID); {
		case seen[c]:
			return nil, failure.Usage.Errorf("%s is named twice", c.Label()).Hint("name each commit once")
		case s.Fixed:
			return nil, failure.Usage.Errorf("%s is a merge or a root commit, and those stay as they are", c.Label()).
				Hint("name only ordinary commits")
		case s != stretch:
			return nil, script.CrossesMerge(c)
		}
		seen[c] = true
	}
	return stretch, nil
}

// Layers numbers the commits of some stretches by the stacked branch that they belong to.
func (p *Planner) Layers(stretches ...*plan.Stretch) (layers []int) {
	layer := 0
	for _, s := range stretches {
		for _, c := range s.Commits {
			layers = append(layers, layer)
			if p.Stacked[c.ID] {
				layer++
			}
		}
	}
	return layers
}

func without(groups []*plan.Group, gone map[*plan.Group]bool) []*plan.Group {
	return slices.DeleteFunc(groups, func(g *plan.Group) bool { return gone[g] })
}
