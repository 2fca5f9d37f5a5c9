package stress

import (
	"maps"
	"slices"
)

var _ = addStep("land", 3, (*world).land)

// land submits the stack and merges it. It may refuse, or get only a part of the way.
func (w *world) land(p *person) {
	// A pull request into a topic that has none of its own lands there, and the oracle knows only of the trunk.
	endsThere := func(t *topic) bool { return !t.landed && !w.hasOpenPull(t) }
	if w.submit(p); p.topic() == nil || slices.ContainsFunc(p.topic().parent.lineage(), endsThere) {
		return
	}
	stack, had, before := p.topic().lineage(), w.holdings(p), w.holdings(w.server)
	a := w.zerg(p, "land", "--stack", "--method", oneOf(w.Rand, "squash", "merge", "rebase"))
	has, after := w.holdings(p), w.holdings(w.server)
	w.checkPush(p, before, after) // which also fails if a deleted branch had work that the trunk lacks
	w.notePush(p, before, after)
	for _, mark := range after["main"].minus(before["main"]) {
		i := w.intents[mark]
		if !i.disputed && !slices.Contains(stack, i.home) || w.mustStayOut(mark, p) {
			w.fail("landed unasked", "%s", mark)
		}
	}
	for name, t := range p.topics {
		for _, mark := range had[name].minus(has[name], after["main"]) {
			if w.mustStay(mark, p) && w.intents[mark].home == t {
				w.fail("lost", "%s of %s", mark, name)
			}
		}
	}
	for _, pull := range w.forge.Pulls(teamRepo) {
		i := slices.IndexFunc(w.topics, func(t *topic) bool { return t.name == pull.Head && !t.landed })
		if i >= 0 && pull.MergedTip != "" {
			w.noteLanding(w.topics[i], before["main"], after["main"])
		}
	}
	if w.checks++; a.Outcome == "landed" && !stack[len(stack)-1].landed {
		w.fail("not landed", "%s", stack[len(stack)-1].name)
	}
	maps.DeleteFunc(p.topics, func(name string, _ *topic) bool { return has[name] == nil })
}
