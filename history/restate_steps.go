package history

import (
	"cmp"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// restateReasons say, in an operation's own words, why it took a commit or some of its changes away.
type restateReasons struct {
	// named are the commits that the user asked to be rid of.
	named map[object.ID]string
	// moved is set if they go to another branch.
	moved bool
	// emptied is for a commit that has nothing left to change.
	emptied string
}

// restateSteps tells what restating did.
func (r *rewrite) restateSteps() (steps []Step) {
	action := ActionDrop
	if r.reasons.moved {
		action = ActionMove
	}
	for _, c := range r.original {
		if reason := r.reasons.named[c.ID]; reason != "" {
			steps = append(steps, newStep(action, c, reason))
		}
	}
	if r.line == nil {
		return steps
	}
	for _, e := range r.line.Events {
		step, files := newStep(ActionDrop, e.Commit, ""), phrase.Some(e.Paths)
		switch e.Kind {
		case linear.Dissolved:
			step.Reason = "the merge is dissolved"
		case linear.Emptied:
			step.Reason = cmp.Or(r.reasons.emptied, "its change is there already")
			if len(e.Paths) > 0 && r.reasons.emptied == "" {
				step.Reason = "the resolution left nothing of it"
			}
		case linear.Resolved:
			step.Action, step.Reason = ActionResolve, "gets the resolved lines of "+files
			if e.Commit.IsMerge() {
				step.Reason = "its own edits of " + files + " belong to no other commit"
			}
		case linear.Changed:
			step.Action, step.Reason = ActionTrim, "no longer changes "+files
		case linear.Folded:
			step.Action, step.Reason = ActionFold, "its lines were resolved together with this commit's"
		case linear.Edited:
			step.Action, step.Reason, step.Partial = ActionFold, "an edit of "+files+" that was made in the merge", true
		}
		if step.Action != ActionDrop {
			step.Paths, step.Result = e.Paths, string(r.holders[cmp.Or(e.Into, e.Commit).KnownAs()])
		}
		if e.Into != nil {
			step.Target = string(e.Into.KnownAs())
		}
		if r.reasons.named[e.Commit.KnownAs()] == "" {
			steps = append(steps, step)
		}
	}
	return steps
}
