package tidy

import (
	"strconv"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
)

// fewestLost is how many lines a commit must have lost before that is worth a word.
const fewestLost = 3

// reportRest names the commits that a reviewer would stumble over, though no fold was tried.
func (t *tidier) reportRest() error {
	for slot := range t.Groups {
		if t.Gone[slot] || t.IsMerge(slot) || len(t.left[slot]) > 0 {
			continue
		}
		left, err := t.remark(slot)
		if err != nil {
			return err
		}
		if left.Reason != "" {
			left.Commit = t.Lead(slot)
			t.left[slot] = []plan.Left{left}
		}
	}
	return nil
}

func (t *tidier) remark(slot int) (left plan.Left, err error) {
	v := t.verdicts[slot]
	switch owner := v.Owner; {
	case v.Reverses && t.layer[owner] == t.layer[slot] && !t.Gone[owner]:
		left.Reason = "it reverses what " + t.Lead(owner).Label() + " says, so the two need a new subject"
		left.Next = regroup() // a squash would keep the subject that is no longer true
	case v.Reworks && t.layer[owner] == t.layer[slot]:
		left.Reason = "it still reworks " + t.Lead(owner).Label()
		left.Next = t.advise.join(slot, owner)
	case classify.SaysNothing(t.Groups[slot].Text(), t.Paths(slot)):
		left = meaningless(t.Lead(slot))
	case v.Lost >= fewestLost && t.layer[v.LostTo] == t.layer[slot]:
		return t.remarkOnReplaced(slot, v)
	}
	return left, err
}

// reportOnly is reportRest for a branch of one commit, which has nothing to fold.
func reportOnly(p *planner.Planner, groups []*plan.Group, opts Options) error {
	if opts.NoFollowUps || len(groups) == 0 || groups[0].Lead.IsMerge() {
		return nil
	}
	c := groups[0].Lead
	changes, err := p.Store.Changes([]*object.Commit{c})
	if err == nil && classify.SaysNothing(c.Text(), object.Paths(changes[0])) {
		p.Left = append(p.Left, meaningless(c))
	}
	return err
}

func meaningless(c *object.Commit) plan.Left {
	return plan.Left{Commit: c, Reason: "its subject says nothing about its change", Next: plan.Rewrite("reword", c)}
}

// remarkOnReplaced names a commit that has lost most of its lines. The verdict alone cannot tell,
// since it has seen only the files that other commits change too.
func (t *tidier) remarkOnReplaced(slot int, v classify.Verdict) (left plan.Left, err error) {
	changes, err := t.Describe(slot, func(string) bool { return true })
	if wrote := classify.LinesAdded(changes); err == nil && 2*v.Lost > wrote {
		left.Reason = "later commits replace " + strconv.Itoa(min(v.Lost, wrote)) + " of its " + strconv.Itoa(wrote) +
			" lines"
		// If the later commit is named too, its command is that squash, which cannot be run twice.
		if left.Next = regroup(); !t.verdicts[v.LostTo].Reworks && !t.verdicts[v.LostTo].Reverses {
			left.Next = t.advise.join(v.LostTo, slot)
		}
	}
	return left, err
}
