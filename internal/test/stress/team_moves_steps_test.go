package stress

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// The steps that make, walk and rearrange a stack. The oracle knows one parent for a topic, for all
// people and all time. So what changes a parent is checked by itself, and then undone.
var _ = []teamStep{
	addStep("new", 4, (*world).newTopic),
	addStep("walk", 3, (*world).walk),
	addStep("sync by merging", 4, (*world).syncByMerging),
	addStep("restack", 2, (*world).restack),
	addStep("onto", 2, (*world).ontoTrunk),
	addStep("stack edit", 2, (*world).swapWithParent),
	addStep("backport", 1, (*world).backport),
}

func (w *world) newTopic(p *person) {
	t, want := &topic{name: fmt.Sprint("topic", w.turn), parent: p.topic()}, w.held(p)
	if t.parent == nil {
		want = w.holdings(w.server)["main"]
	}
	if a := w.zerg(p, "new", t.name); a.status != 0 || p.on != t.name || !maps.Equal(w.held(p), want) {
		w.fail("not started", "on %s with %v, want %v: %s", p.on, w.held(p), want, a.Error.Message)
	}
	p.topics[t.name], w.topics = t, append(w.topics, t)
	w.commitMark(p)
}

func (w *world) walk(p *person) {
	tips, from, way := w.tips(p), p.topic(), oneOf(w.Rand, "up", "down", "top", "bottom")
	if w.zerg(p, way); !maps.Equal(tips, w.tips(p)) {
		w.fail("moved by a walk", "%v, then %v", tips, w.tips(p))
	}
	lower, upper := p.topic(), from
	if way == "up" || way == "top" {
		lower, upper = upper, lower
	}
	if w.checks++; lower != nil && upper != nil && !slices.Contains(upper.lineage(), lower) {
		w.fail("left the stack", "%s from %s to %s", way, from.name, p.on)
	}
}

func (w *world) syncByMerging(p *person) {
	asked, forced, before := w.questions, w.forced, w.tips(p)
	w.sync(p, "--merge")
	pushed := w.tips(w.server)
	for name, t := range p.topics {
		tip := w.tips(p)[name]
		if w.checks++; tip == before[name] || pushed[t.name] == "" || w.questions > asked || w.forced > forced {
			continue
		}
		if lacks := w.look(p, "rev-list", pushed[t.name], "^"+tip); lacks != "" {
			w.fail("needs a forced push", "%s lacks %s", name, lacks)
		}
	}
}

func (w *world) restack(p *person) {
	before := w.holdings(p)
	w.zerg(p, "sync", "--restack")
	after := w.holdings(p)
	for name, t := range p.topics {
		if w.checks++; t.parent == nil && !maps.Equal(before[name], after[name]) {
			w.fail("moved the bottom", "%s", name)
		}
		for _, mark := range before[name].minus(after[name]) {
			if w.mustStay(mark, p) && w.intents[mark].home == t {
				w.fail("lost", "%s of %s", mark, name)
			}
		}
	}
}

// tryOut runs a command and, if that moves anything, checks it and takes it back.
func (w *world) tryOut(p *person, check func(before map[string]marks), args ...string) {
	tips, on, before := w.tips(p), p.on, w.holdings(p)
	if w.zerg(p, args...); maps.Equal(tips, w.tips(p)) {
		return
	}
	w.checks++
	check(before)
	if w.zerg(p, "undo"); !maps.Equal(tips, w.tips(p)) || p.on != on {
		w.fail("not undone", "%v on %s, want %v on %s", w.tips(p), p.on, tips, on)
	}
}

// wantJustItsOwn checks that the current branch is a base and a topic's work. had is what that topic held.
func (w *world) wantJustItsOwn(p *person, t *topic, had marks, base string) {
	has := w.held(p)
	for _, mark := range had.minus(has) {
		if w.mustStay(mark, p) && w.intents[mark].home == t {
			w.fail("lost", "%s of %s", mark, t.name)
		}
	}
	for _, mark := range has.minus(w.marksAt(p, base)[base]) {
		if i := w.intents[mark]; !i.disputed && i.home != t {
			w.fail("foreign", "%s on %s", mark, p.on)
		}
	}
}

// onLiveParent returns the current topic if the person has its parent, nothing below it has landed,
// and their clone has some sign that the one stands on the other.
func (w *world) onLiveParent(p *person) *topic {
	t := p.topic()
	if t == nil || p.nameOf(t.parent) == "" || slices.ContainsFunc(t.lineage(), func(t *topic) bool { return t.landed }) {
		return nil
	}
	parent := p.nameOf(t.parent)
	former := w.look(p, "rev-list", "--walk-reflogs", "--ignore-missing", parent, "origin/"+t.parent.name, "--")
	hasTip := func(tip string) bool {
		return w.look(p, "rev-list", "-1", tip, "^HEAD") == "" && w.look(p, "rev-list", "-1", tip, "^origin/main") != ""
	}
	isRecorded := strings.HasPrefix(w.look(p, "config", "branch."+p.on+".zerg-parent"), parent+" ")
	if !isRecorded && !slices.ContainsFunc(append(strings.Fields(former), parent), hasTip) {
		return nil
	}
	return t
}

func (w *world) ontoTrunk(p *person) {
	if t := w.onLiveParent(p); t != nil {
		w.tryOut(p, func(before map[string]marks) { w.wantJustItsOwn(p, t, before[p.on], "origin/main") }, "onto", "main")
	}
}

func (w *world) backport(p *person) {
	if t, name := w.onLiveParent(p), p.on; t != nil {
		check := func(before map[string]marks) { w.wantJustItsOwn(p, t, before[name], "origin/main") }
		w.tryOut(p, check, "backport", "--to", "main")
	}
}

// swapWithParent turns a stack of two round. The command refuses the list if the stack has more.
func (w *world) swapWithParent(p *person) {
	t := w.onLiveParent(p)
	if t == nil {
		return
	}
	upper, lower := p.on, p.nameOf(t.parent)
	w.write(&person{dir: w.root}, "stack", "pick "+upper+"\npick "+lower+"\n")
	w.tryOut(p, func(before map[string]marks) {
		if after := w.holdings(p); !maps.Equal(after[lower], before[upper]) {
			w.fail("changed the code", "%v, then %v", before[upper], after[lower])
		}
		if t.parent.parent == nil { // or else the two stand on someone else's topic
			w.wantJustItsOwn(p, t, before[upper], w.look(p, "merge-base", "HEAD", "origin/main"))
		}
	}, "stack", "edit", filepath.Join(w.root, "stack"))
}
