package stress

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

// The steps that people take with git-zerg.
var _ = []teamStep{
	addStep("sync", 28, (*world).syncAndGoOn),
	addStep("pr", 16, (*world).submit),
	addStep("tidy", 4, func(w *world, p *person) { w.keepsMarks(p, "rewrite") }),
	addStep("linear", 1, func(w *world, p *person) { w.keepsMarks(p, "rewrite", "--linear") }),
	addStep("drop", 5, (*world).drop),
}

// syncAndGoOn syncs, and then may undo that, sync again or submit.
func (w *world) syncAndGoOn(p *person) {
	var flags []string
	for _, flag := range []string{"--all", "--prune", "--tidy", "--work-trees"} {
		if w.chance(20) {
			flags = append(flags, flag)
		}
	}
	tips, topics, on, stops := w.tips(p), maps.Clone(p.topics), p.on, w.movedFirst
	after := w.sync(p, flags...)
	isOneOperation := w.movedFirst == stops
	switch then := w.IntN(10); {
	case then == 0 && tips[on] != w.tips(p)[on] && p.on == on && isOneOperation:
		if w.zerg(p, "undo"); !maps.Equal(tips, w.tips(p)) {
			w.fail("not undone", "%v, want %v", w.tips(p), tips)
		}
		p.topics = topics
	case then < 3 && p.on == on:
		if again := w.sync(p, flags...); !maps.EqualFunc(after, again, maps.Equal) {
			w.fail("second sync differs", "%v, then %v", after, again)
		}
	case then < 6:
		w.submit(p)
	}
}

// sync has to succeed, and returns what the branches hold afterwards.
func (w *world) sync(p *person, flags ...string) map[string]marks {
	before, remote := w.holdings(p), w.holdings(w.server)
	asked := w.questions
	a := w.zerg(p, append([]string{"sync"}, flags...)...)
	// An answer may drop a pushed version of a commit, which no mark shows.
	droppedByAnswer := w.questions > asked && strings.HasSuffix(a.Error.Message, "what you have dropped")
	if slices.Contains(flags, "--merge") && a.status == 1 && (droppedByAnswer || w.takesForce(p, a.Error.Message)) {
		w.forced++
		return w.sync(p, a.Next[len(a.Next)-1].Argv[3:]...)
	}
	if a.status == 3 {
		w.fail("false conflict", "%s", a.Error.Message)
	} else if a.status != 0 {
		w.fail("dead end", "%s", a.Error.Message)
	}
	after := w.holdings(p)
	w.checkSync(p, a, before, after, remote)
	maps.DeleteFunc(p.topics, func(name string, _ *topic) bool { return after[name] == nil })
	return after
}

// submit runs pr, which may refuse. If it says that a sync comes first, it has to go through after one.
func (w *world) submit(p *person) {
	isSpent := func(t *topic) bool { return t.landed && p.nameOf(t) != "" }
	if p.topic() == nil || slices.ContainsFunc(p.topic().lineage(), isSpent) {
		return
	}
	for _, t := range w.toRename(p) {
		if slices.ContainsFunc(w.people, func(other *person) bool { return other != p && other.nameOf(t) != "" }) {
			return // two people would know it by two names, and a topic has one
		}
	}
	args := []string{"pr"}
	if p.topic().parent != nil {
		args = append(args, "--stack")
	}
	if w.chance(20) {
		args = []string{"pr", "--stack", "--upto", p.on}
	}
	if a := w.submitOnce(p, args); a.Error.Code == "moved" || a.Error.Code == "unclear" {
		w.sync(p, "--work-trees")
		if a = w.submitOnce(p, args); a.Error.Code == "unclear" {
			w.fail("asked twice", "%s", a.Error.Message)
		}
	}
}

func (w *world) submitOnce(p *person, args []string) answer {
	before, tips, renamed := w.holdings(w.server), w.tips(w.server), w.toRename(p)
	a := w.zerg(p, args...)
	after := w.holdings(w.server)
	for name, t := range renamed {
		if after[name] != nil {
			t.name, t.tips, before[name] = name, nil, before[t.name]
		}
	}
	w.checkPush(p, before, after)
	w.notePush(p, before, after)
	if t := p.topic(); a.status == 0 && (a.Outcome == "created" || a.Outcome == "updated") {
		if w.checks++; w.tips(w.server)[t.name] != w.tips(p)[p.on] || !w.hasOpenPull(t) {
			w.fail("not submitted", "%s", t.name)
		}
	}
	for _, t := range p.topics {
		isAbove := slices.Contains(t.parent.lineage(), p.topic())
		if isAbove && slices.Contains(args, "--upto") && w.tips(w.server)[t.name] != tips[t.name] {
			w.fail("pushed too much", "%s", t.name)
		}
	}
	return a
}

// toRename lists by name the branches that were renamed after a push. With no pull request, the new name counts.
func (w *world) toRename(p *person) map[string]*topic {
	renamed := maps.Clone(p.topics)
	maps.DeleteFunc(renamed, func(name string, t *topic) bool {
		return name == t.name || t.lineage()[0] != p.topic().lineage()[0] || w.hasOpenPull(t)
	})
	return renamed
}

func (w *world) hasOpenPull(t *topic) bool {
	isOpen := func(pull forgetest.Pull) bool { return pull.Head == t.name && !pull.Closed }
	return slices.ContainsFunc(w.forge.Pulls(teamRepo), isOpen)
}

// keepsMarks runs a command that may rearrange the current branch, and must not change what it holds.
func (w *world) keepsMarks(p *person, args ...string) {
	if p.topic() == nil {
		return
	}
	before := w.held(p)
	if w.zerg(p, args...); !maps.Equal(before, w.held(p)) {
		w.fail("changed the code", "%v, then %v", before, w.held(p))
	}
	w.checks++
}

func (w *world) drop(p *person) {
	own := w.ownCommits(p)
	if len(own) < 2 {
		return
	}
	c, _ := recent(w, own)
	want := w.held(p)
	for _, name := range w.addedBy(p, c.id) {
		delete(want, name)
	}
	w.onPurpose(p, func() {
		if w.zerg(p, "rewrite", "drop", c.id).status == 0 && len(w.held(p).minus(want)) > 0 {
			w.fail("not dropped", "%v, want %v", w.held(p), want)
		}
		if lost := want.minus(w.held(p)); len(lost) > 0 {
			w.fail("lost", "%v by a drop", lost)
		}
	})
}
