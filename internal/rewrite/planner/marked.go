package planner

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// SquashMarked folds each marked commit into its target.
func (p *Planner) SquashMarked() {
	marks := p.Marks()
	for _, s := range p.OwnStretches() {
		groups, gone := map[*object.Commit]*plan.Group{}, map[*plan.Group]bool{}
		for _, g := range s.Groups {
			groups[g.Lead] = g
			if m, marked := marks[g.Lead]; marked && p.inOneStretch(g.Lead, m) {
				groups[m.Target].Folds = append(groups[m.Target].Folds, m.Fold(g.Lead))
				gone[g] = true
			}
		}
		s.Groups = without(s.Groups, gone)
	}
}

// Mark is a fixup!, squash! or amend! commit and what it asks for.
type Mark struct {
	Marker message.Marker
	// Target is nil if the range has no such commit. It is never marked for a
	// target of its own: a fixup of a fixup goes where that one goes.
	Target *object.Commit
}

// Fold returns the fold that the marked commit asks for.
func (m Mark) Fold(c *object.Commit) plan.Fold {
	keep := plan.KeepBody
	if m.Marker == message.Amend {
		keep = plan.Replace
	}
	return plan.Fold{Commit: c, Keep: keep, Reason: "marked " + string(m.Marker)}
}

// point has the marked commit of g name another subject.
func (m Mark) point(g *plan.Group, subject string) {
	setSubject(g, string(m.Marker)+" "+subject)
	g.Reason = "its target has a new subject or id"
}

// Marks returns the marked commits of the range.
func (p *Planner) Marks() map[*object.Commit]Mark {
	if p.marked == nil {
		p.marked = findMarks(p.Plan)
	}
	return p.marked
}

func findMarks(p *plan.Plan) map[*object.Commit]Mark {
	commits := make([]classify.Commit, len(p.Commits))
	for i, c := range p.Commits {
		commits[i] = classify.Commit{ID: c.KnownAs(), Message: c.Text(), Merge: c.IsMerge()}
	}
	marks := map[*object.Commit]Mark{}
	for i, v := range classify.Marks(commits) {
		switch {
		case v.Role != classify.Marked:
		case v.Target == classify.None:
			marks[p.Commits[i]] = Mark{Marker: v.Marker}
		default:
			marks[p.Commits[i]] = Mark{v.Marker, p.Commits[v.Target]}
		}
	}
	return marks
}

// NoTarget is why a marked commit that names no commit of the range is left.
const NoTarget = "its target is not in the range; an earlier --base may reach it"

// inOneStretch reports whether a marked commit's target is in its stretch, and
// otherwise says why the commit is left.
func (p *Planner) inOneStretch(c *object.Commit, m Mark) bool {
	switch {
	case m.Target == nil:
		p.leave(c, NoTarget, plan.Rewrite("reword", c))
	case m.Target.IsMerge():
		p.leave(c, "its target is the merge "+m.Target.Label(), plan.Rewrite(""))
	case p.StretchOf(m.Target.ID) != p.StretchOf(c.ID):
		p.leave(c, "a merge lies between it and "+m.Target.Label(), plan.Rewrite("squash --marked --linear"))
	default:
		return true
	}
	return false
}

// FollowTargets keeps the marked commits that stay pointing at their targets,
// where the plan takes away the subject or the id by which they name them.
func (p *Planner) FollowTargets() {
	marks := p.Marks()
	if len(marks) == 0 {
		return
	}
	replaced := p.Replaced()
	holder, first := map[*object.Commit]*plan.Group{}, map[string]*plan.Group{}
	for _, g := range plan.Groups(p.Stretches) {
		holder[g.Lead] = g
		for _, f := range g.Folds {
			if f.Keep == plan.KeepAll {
				holder[f.Commit] = g
			}
		}
		if subject := message.Oneline(g.Text()); first[subject] == nil {
			first[subject] = g
		}
	}
	for c, m := range marks {
		g, target := holder[c], holder[m.Target]
		if g == nil || g.Lead != c || target == nil || g.Message != nil ||
			!p.StretchOf(c.ID).Own || !replaced[m.Target.ID] {
			continue
		}
		subject := message.Oneline(target.Text())
		_, name := message.CutMarker(message.Oneline(c.Text()))
		// A subject that an earlier commit has too would send the mark there.
		if subject != "" && first[subject] == target && !strings.HasPrefix(subject, name) {
			m.point(g, subject)
		}
	}
}
