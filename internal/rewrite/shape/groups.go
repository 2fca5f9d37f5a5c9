package shape

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// Planned is the reason of each step that the plan asks for.
const Planned = "the plan says so"

// Fill makes the layout the plan of a straight line. If it takes uncommitted work, then
// work is the line's last commit, which stands for that and has the user as its author.
func (l *Layout) Fill(p *planner.Planner, work *object.Commit) error {
	sources, err := l.sources(p, work)
	if err != nil {
		return err
	}
	homes := map[*object.Commit]int{}
	for _, c := range slices.Concat(sources...) {
		homes[c]++
	}
	s, before, leads := p.Stretches[0], l.start, map[*object.Commit]bool{}
	s.Groups, s.Tree = nil, l.Final
	for i, c := range l.commits {
		g := &plan.Group{Lead: l.lead(p, c, sources[i], homes, work), Reason: Planned}
		for _, source := range sources[i] {
			if source == g.Lead {
				continue
			}
			fold := plan.Fold{Commit: source, Partial: homes[source] > 1, Reason: Planned}
			if source != work {
				fold.Keep = plan.KeepOnSquash(source, p.Noise)
			}
			g.Folds = append(g.Folds, fold)
		}
		setMessage(g, c.message, leads[g.Lead])
		if g.Picks, err = c.picks(p, g, before); err != nil {
			return err
		}
		s.Groups, before, leads[g.Lead] = append(s.Groups, g), c.tree, true
	}
	for _, c := range p.Commits {
		if homes[c] == 0 {
			reason := "it is cancelled out"
			if parent, err := p.Store.ParentTree(c); err != nil {
				return err
			} else if parent == c.Tree {
				reason = "it is empty"
			}
			s.Drops = append(s.Drops, plan.Drop{Commit: c, Reason: reason})
		}
	}
	return nil
}

// sources lists, for each new commit, the old ones whose work it holds, oldest first. One whose
// lines were all replaced goes with the first that holds one of its files, so that its trailers stay.
// One that is cancelled out goes nowhere, and so earns no credit.
func (l *Layout) sources(p *planner.Planner, work *object.Commit) ([][]*object.Commit, error) {
	sources, housed := make([][]*object.Commit, len(l.commits)), map[*object.Commit]bool{}
	for i, c := range l.commits {
		var err error
		if sources[i], err = withoutCancelling(p.Store, c.whole); err != nil {
			return nil, err
		}
		for owner := range maps.Keys(c.parts) {
			sources[i] = append(sources[i], cmp.Or(owner, work))
		}
		for _, helper := range slices.AppendSeq(slices.Clone(c.trimmers), maps.Keys(c.started)) {
			if helper != nil && !slices.Contains(sources[i], helper) {
				sources[i] = append(sources[i], helper)
			}
		}
		for _, source := range sources[i] {
			housed[source] = true
		}
	}
	homeless := slices.DeleteFunc(slices.Clone(p.Commits), func(c *object.Commit) bool {
		return housed[c] || len(l.lasting[c]) == 0
	})
	before := l.start
	for i, c := range l.commits {
		var paths []string
		if len(homeless) > 0 {
			own, err := p.Store.Diff(before, c.tree)
			if err != nil {
				return nil, err
			}
			paths = object.Paths(own)
		}
		holds := func(s *step) bool { return slices.Contains(paths, s.Path) || slices.Contains(paths, s.oldPath) }
		for _, old := range homeless {
			if !housed[old] && slices.ContainsFunc(l.lasting[old], holds) {
				sources[i], housed[old] = append(sources[i], old), true
			}
		}
		slices.SortFunc(sources[i], p.Order)
		before = c.tree
	}
	return sources, nil
}

// lead returns the commit that gives the author. As in a squash, that is the first with a real message. But
// one that is shared out counts only where it has started the most lines, whoever has reworked them since.
func (l *Layout) lead(
	p *planner.Planner, c newCommit, sources []*object.Commit, homes map[*object.Commit]int, work *object.Commit,
) *object.Commit {
	if len(c.whole) > 0 {
		whole := slices.DeleteFunc(slices.Clone(sources), func(s *object.Commit) bool {
			return !slices.Contains(c.whole, s)
		})
		return whole[max(slices.IndexFunc(whole, p.SpeaksForItself), 0)]
	}
	started := func(source *object.Commit) int {
		if source == work {
			source = nil
		}
		return c.started[source]
	}
	most := slices.MaxFunc(sources, func(a, b *object.Commit) int { return started(a) - started(b) })
	standing := WithoutReverts(sources)
	claims := slices.DeleteFunc(slices.Clone(sources), func(source *object.Commit) bool {
		isMinor := len(l.commits) > 1 && (homes[source] > 1 || started(source) == 0)
		return source != most && (isMinor || !slices.Contains(standing, source))
	})
	speaks := func(source *object.Commit) bool { return source != work && p.SpeaksForItself(source) }
	return claims[max(slices.IndexFunc(claims, speaks), 0)]
}

// WithoutReverts leaves out each commit that a later one reverts, and that one.
func WithoutReverts(commits []*object.Commit) (rest []*object.Commit) {
	for _, c := range commits {
		target, reverts := message.Parse(c.Text()).Reverts()
		at := slices.IndexFunc(rest, func(earlier *object.Commit) bool {
			return reverts && earlier.Subject() == target.Subject
		})
		if at < 0 {
			rest = append(rest, c)
		} else {
			rest = slices.Delete(rest, at, at+1)
		}
	}
	return rest
}

// setMessage gives a group the plan's words, and the trailers of its sources.
func setMessage(g *plan.Group, words *string, ledBefore bool) {
	if words == nil {
		return
	}
	text := strings.TrimSpace(textfile.Newlines(*words))
	if text != strings.TrimSpace(g.Lead.Text()) || len(g.Folds) > 0 {
		g.SetWords(text)
	}
	if ledBefore { // only one commit may have the lead's Change-Id
		m := message.Parse(g.Text())
		m.Trailers = message.WithoutChangeID(m.Trailers)
		g.SetText(m.String())
	}
}

// picks returns what a runner applies for the commit, or nil if that is just the group's sources.
func (c newCommit) picks(p *planner.Planner, g *plan.Group, before object.ID) ([]*object.Commit, error) {
	picks := c.whole
	if c.tree != before {
		parent, err := p.Store.ParentTree(g.Lead)
		if err != nil || len(picks)+len(g.Folds) == 0 && parent == before && g.Lead.Tree == c.tree {
			return nil, err
		}
		helper := plan.Helper{From: before, To: c.tree, Text: g.Text(), Author: g.Lead, Sources: g.Sources()}
		picks = append(slices.Clone(picks), helper.Put(p.Store))
	}
	if slices.Equal(picks, g.Sources()) {
		return nil, nil
	}
	return picks, nil
}
