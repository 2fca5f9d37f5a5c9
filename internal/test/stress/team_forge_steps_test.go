package stress

import "slices"

// The steps that are taken on the forge.
var _ = []teamStep{
	addStep("commit on the trunk", 9, (*world).commitOnTrunk),
	addStep("merge on the forge", 9, (*world).mergeOnForge),
	addStep("update branch", 3, (*world).updateBranch),
}

// robotOnTrunk brings the forge's clone up to date, since a step may have pushed to the trunk from elsewhere.
func (w *world) robotOnTrunk() *person {
	w.look(w.robot, "fetch", "-q", "--prune")
	w.look(w.robot, "switch", "-qC", "main", "origin/main")
	return w.robot
}

func (w *world) commitOnTrunk(*person) {
	r := w.robotOnTrunk()
	w.git(r, "commit", "-qm", "feat: add part "+w.mark(r))
	w.git(r, "push", "-q", "origin", "main")
}

// onTrunk picks a published topic below which all has landed.
func (w *world) onTrunk() (*topic, bool) {
	waits := func(t *topic) bool { return t.parent != nil && !t.parent.landed }
	return recent(w, slices.DeleteFunc(w.published(), waits))
}

func (w *world) mergeOnForge(*person) {
	t, ok := w.onTrunk()
	if !ok {
		return
	}
	r, head := w.robotOnTrunk(), "origin/"+t.name
	before := w.held(r)
	switch w.IntN(4) {
	case 0:
		ok = w.mergeByHand(r, "merge", "-q", "--no-ff", "--no-edit", head)
	case 1:
		w.git(r, "switch", "-q", "--detach", head)
		ok = w.mergeByHand(r, "rebase", "-q", "--force-rebase", "main")
	default:
		ok = w.mergeByHand(r, "merge", "-q", "--squash", head) && w.try(r, "commit", "-qm", "Land "+t.name)
	}
	if !ok {
		return
	}
	tip := w.look(r, "rev-parse", head)
	w.git(r, "push", "-q", "origin", "HEAD:main")
	w.noteLanding(t, before, w.held(r))
	for _, pull := range w.forge.Pulls(teamRepo) {
		if !pull.Closed && pull.Head == t.name {
			pull.Closed, pull.MergedTip = true, tip
		} else if !pull.Closed && pull.Base == t.name {
			pull.Base = "main"
		}
		w.forge.PutPull(teamRepo, pull)
	}
	if w.chance(50) {
		w.git(r, "push", "-q", "origin", ":"+t.name)
	}
}

// noteLanding takes the trunk's marks before and after. What has landed may be wanted or not, if someone removed it.
func (w *world) noteLanding(t *topic, before, after marks) {
	t.landed = true
	w.dispute(before.minus(after)...)
	w.disputeRegained(before, after, func(*intent) bool { return true })
}

func (w *world) updateBranch(*person) {
	t, ok := w.onTrunk()
	if !ok || t.parent != nil {
		return
	}
	r := w.robotOnTrunk()
	w.git(r, "switch", "-q", "--detach", "origin/"+t.name)
	w.byPlainGit(r, func() {
		if w.mergeByHand(r, oneOf(w.Rand, "merge", "rebase"), "-q", "main") {
			w.git(r, "push", "-qf", "origin", "HEAD:refs/heads/"+t.name)
			w.noteTips()
		}
	})
}
