package stress

import (
	"maps"
	"slices"
)

var _ = []teamStep{
	addStep("shape", 2, (*world).shapeAsOne),
	addStep("edit", 2, (*world).editOldCommit),
}

// shapeAsOne makes one commit of the whole change.
func (w *world) shapeAsOne(p *person) {
	w.keepsMarks(p, "shape", "--with", `echo '{"commits": [{"message": "All of it", "rest": true}]}'`)
}

// editOldCommit stops at one of the branch's commits, and gives it another message.
func (w *world) editOldCommit(p *person) {
	c, ok := recent(w, w.ownCommits(p))
	if !ok {
		return
	}
	before := w.held(p)
	if w.zergOnce(p, "edit", c.id).Outcome != "paused" {
		return
	}
	subject := w.look(p, "log", "-1", "--format=%s")
	w.git(p, "commit", "-q", "--amend", "--allow-empty", "-m", subject, "-m", "Edited.")
	a := w.zergOnce(p, "continue")
	if w.checks++; !slices.Contains([]string{"rewritten", "unchanged"}, a.Outcome) {
		w.fail("dead end", "%s", a.Error.Message)
	} else if !maps.Equal(before, w.held(p)) {
		w.fail("changed the code", "%v, then %v", before, w.held(p))
	}
}
