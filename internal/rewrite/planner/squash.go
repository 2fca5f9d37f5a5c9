package planner

import (
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Squash makes the named commits one, in the place of the oldest. A single
// commit goes into its parent. words, unless empty, replace the subject and prose.
func (p *Planner) Squash(commits []*object.Commit, words string) error {
	if only := commits[0]; len(commits) == 1 && len(only.Parents) == 1 {
		parent := p.Commit(only.Parents[0])
		if parent == nil {
			return failure.Usage.Errorf("%s is the branch's first commit, "+
				"so it has no parent here to go into", only.Label()).
				Next("name the commits to squash together", advice.Zerg("rewrite", "squash").Needing("COMMITS"))
		}
		commits = []*object.Commit{parent, only}
	}
	s, err := p.commonStretch(commits)
	if err == nil {
		inOrder := slices.SortedFunc(slices.Values(commits), p.Order)
		p.squash(s, [][]*object.Commit{inOrder}, words, "named to be squashed")
	}
	return err
}

// SquashAll makes one commit of each stretch between merges. words are for the first.
func (p *Planner) SquashAll(words string) {
	stretches := p.OwnStretches()
	for i, s := range stretches {
		p.squash(s, [][]*object.Commit{s.Commits}, words, "--all squashes the whole branch")
		words = ""
		if i > 0 {
			p.leave(s.Commits[0], "a merge lies between it and the commits before", plan.Rewrite("--linear"))
		}
	}
}

// SquashSmall squashes each run of commits that change at most limit lines apiece.
func (p *Planner) SquashSmall(limit int) error {
	for _, s := range p.OwnStretches() {
		changes, err := p.Store.Changes(s.Commits)
		if err != nil {
			return err
		}
		runs := [][]*object.Commit{nil}
		for i, c := range s.Commits {
			small, err := p.isSmall(changes[i], limit)
			if err != nil {
				return err
			}
			if last := len(runs) - 1; small {
				runs[last] = append(runs[last], c)
			}
			if !small || p.Stacked[c.ID] {
				runs = append(runs, nil)
			}
		}
		p.squash(s, runs, "", fmt.Sprintf("each changes at most %d lines", limit))
	}
	return nil
}

func (p *Planner) isSmall(changes []object.Change, limit int) (bool, error) {
	if len(changes) == 0 || len(changes) > limit {
		return false, nil // an empty commit is there for its message
	}
	for _, c := range changes {
		var texts [2]linediff.Text
		for i, entry := range []object.Entry{c.Old, c.New} {
			text, ok, err := p.Store.Text(entry)
			if !ok && entry.Exists() {
				return false, err
			}
			texts[i] = text
		}
		for _, h := range linediff.Diff(texts[0], texts[1]) {
			limit -= h.Old.Len() + h.New.Len()
		}
	}
	return limit >= 0, nil
}

// squash makes one commit of each set, in the place of its first. The first
// commit with a real message leads.
func (p *Planner) squash(s *plan.Stretch, sets [][]*object.Commit, words, reason string) {
	marks := p.Marks()
	groups, gone := map[*object.Commit]*plan.Group{}, map[*plan.Group]bool{}
	for _, g := range s.Groups {
		groups[g.Lead] = g
	}
	for _, set := range slices.DeleteFunc(sets, func(set []*object.Commit) bool { return len(set) == 0 }) {
		g := groups[set[0]]
		if i := slices.IndexFunc(set, p.SpeaksForItself); i > 0 {
			g.Lead, g.Picks = set[i], set
		}
		for _, c := range set {
			if c == g.Lead {
				continue
			}
			fold := plan.Fold{Commit: c, Keep: plan.KeepOnSquash(c, p.Noise), Reason: reason}
			if marks[c].Target == g.Lead {
				fold.Keep = marks[c].Fold(c).Keep
			}
			g.Folds = append(g.Folds, fold)
		}
		for _, c := range set[1:] {
			gone[groups[c]] = true
		}
		if words != "" {
			g.SetWords(words)
			g.Reason = "given with -m"
		}
	}
	s.Groups = without(s.Groups, gone)
}
