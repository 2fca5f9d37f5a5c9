package stress

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// The steps that people take with plain git.
var _ = []teamStep{
	addStep("branch", 12, (*world).startTopic),
	addStep("commit", 24, (*world).commitMark),
	addStep("fixup", 4, (*world).commitFixup),
	addStep("amend", 9, (*world).amend),
	addStep("drop by rebase", 3, (*world).dropByRebase),
	addStep("revert", 2, (*world).revert),
	addStep("join", 10, (*world).join),
	addStep("switch", 6, (*world).switchAnywhere),
	addStep("rename", 2, (*world).rename),
	addStep("work tree", 4, (*world).toggleWorkTree),
	addStep("push", 10, func(w *world, p *person) { w.push(p, "--force-with-lease", "--force-if-includes") }),
	addStep("force", 2, func(w *world, p *person) { w.push(p, "--force") }),
	addStep("pull", 6, (*world).pull),
	addStep("catch up by hand", 4, (*world).catchUpByHand),
	addStep("gc", 1, func(w *world, p *person) { w.git(p, "gc", "-q", "--prune=now") }),
	addStep("purge", 1, (*world).purge),
	addStep("clone again", 1, (*world).cloneAgain),
}

func (w *world) startTopic(p *person) {
	t, start := &topic{name: fmt.Sprint("topic", w.turn)}, "origin/main"
	if p.topic() != nil && w.chance(55) {
		t.parent, start = p.topic(), "HEAD"
	}
	w.git(p, "switch", "-q", "--no-track", "-c", t.name, start)
	p.topics[t.name], p.on, w.topics = t, t.name, append(w.topics, t)
	w.commitMark(p)
}

func (w *world) commitMark(p *person) {
	if p.topic() == nil {
		w.startTopic(p)
		return
	}
	w.git(p, "commit", "-qm", "feat: add part "+w.mark(p))
}

// ownCommit is one of the last commits of the current branch, which were all made for its topic.
type ownCommit struct{ id, subject string }

// ownCommits lists them, oldest first.
func (w *world) ownCommits(p *person) (own []ownCommit) {
	for line := range strings.Lines(w.look(p, "log", "--first-parent", "--format=%h %s", "origin/main..")) {
		id, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		i := w.intents[markPattern.FindString(subject)]
		if i == nil || i.home != p.topic() || strings.HasPrefix(subject, "Re") {
			break
		}
		own = slices.Insert(own, 0, ownCommit{id, subject})
	}
	return own
}

func (w *world) commitFixup(p *person) {
	if target, ok := recent(w, w.ownCommits(p)); ok {
		w.mark(p)
		w.git(p, "commit", "-q", "--fixup", target.id)
	}
}

func (w *world) amend(p *person) {
	if len(w.ownCommits(p)) == 0 {
		return
	}
	w.onPurpose(p, func() {
		if old, ok := recent(w, w.addedBy(p, "HEAD")); ok && w.chance(50) {
			w.unmark(p, old)
		}
		w.mark(p)
		w.git(p, "commit", "-q", "--amend", "--no-edit")
	})
}

func (w *world) dropByRebase(p *person) {
	if own := w.ownCommits(p); len(own) > 1 {
		c, _ := recent(w, own)
		w.onPurpose(p, func() { w.mergeByHand(p, "rebase", "-q", "--onto", c.id+"~", c.id) })
	}
}

func (w *world) revert(p *person) {
	if c, ok := recent(w, w.ownCommits(p)); ok {
		w.onPurpose(p, func() { w.mergeByHand(p, "revert", "--no-edit", c.id) })
	}
}

// published lists the topics that the remote has, and that have not landed.
func (w *world) published() []*topic {
	tips := w.tips(w.server)
	return slices.DeleteFunc(slices.Clone(w.topics), func(t *topic) bool { return tips[t.name] == "" || t.landed })
}

// join checks out someone's topic, and those below it.
func (w *world) join(p *person) {
	open := w.published()
	top, ok := recent(w, slices.DeleteFunc(slices.Clone(open), func(t *topic) bool { return p.nameOf(t) != "" }))
	if !ok {
		return
	}
	w.git(p, "fetch", "-q")
	for _, t := range top.lineage() {
		if slices.Contains(open, t) && p.nameOf(t) == "" {
			w.switchTo(p, t.name)
			p.topics[t.name] = t
		}
	}
}

func (w *world) switchAnywhere(p *person) {
	w.switchTo(p, oneOf(w.Rand, append(slices.Sorted(maps.Keys(p.topics)), "main")...))
}

func (w *world) rename(p *person) {
	t, name := p.topic(), fmt.Sprint("renamed", w.turn)
	if t == nil {
		return
	}
	if w.look(p, "config", "branch."+p.on+".merge") == "" { // it was never pushed
		t.name = name
	}
	w.git(p, "branch", "-m", name)
	delete(p.topics, p.on)
	p.topics[name], p.on = t, name
}

// toggleWorkTree gives another branch a work tree of its own, or frees the one that has it.
func (w *world) toggleWorkTree(p *person) {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(p.topics)), func(name string) bool { return name == p.on })
	if name, ok := recent(w, others); p.aside != "" {
		w.git(p, "-C", p.aside, "switch", "-q", "--detach")
		p.aside, p.asideOn = "", ""
	} else if ok {
		p.aside, p.asideOn = filepath.Join(w.root, fmt.Sprint("tree", w.turn)), name
		w.git(p, "worktree", "add", "-q", p.aside, name)
	}
}

// push sends the current branch and those below it.
func (w *world) push(p *person, flags ...string) {
	before := w.holdings(w.server)
	for _, t := range p.topic().lineage() {
		if name := p.nameOf(t); name != "" && !t.landed {
			w.try(p, slices.Concat([]string{"push", "-qu"}, flags, []string{"origin", name + ":" + t.name})...)
		}
	}
	w.notePush(p, before, w.holdings(w.server))
}

func (w *world) pull(p *person) {
	if !slices.Contains(w.published(), p.topic()) {
		return
	}
	w.git(p, "fetch", "-q")
	w.byPlainGit(p, func() {
		if theirs := "origin/" + p.topic().name; w.chance(50) {
			w.mergeByHand(p, "merge", "-q", "--no-edit", theirs)
		} else {
			w.mergeByHand(p, "rebase", "-q", "--fork-point", theirs)
		}
	})
}

func (w *world) catchUpByHand(p *person) {
	if p.topic() == nil {
		return
	}
	w.git(p, "fetch", "-q")
	w.byPlainGit(p, func() {
		if p.topic().parent != nil || w.chance(40) {
			w.mergeByHand(p, "merge", "-q", "--no-edit", "origin/main")
		} else {
			w.mergeByHand(p, "rebase", "-q", "origin/main")
		}
	})
}

// purge does all that the manual gives for removing a secret.
func (w *world) purge(p *person) {
	w.zerg(p, "log", "--clear")
	w.git(p, "reflog", "expire", "--expire=now", "--all")
	w.git(p, "gc", "-q", "--prune=now")
}

// cloneAgain throws a clone away, with all that was not pushed.
func (w *world) cloneAgain(p *person) {
	w.tell("%s starts again in a fresh clone", p.name)
	for _, i := range w.intents {
		i.disputed = i.disputed || i.remover == p && !i.withdrawn
	}
	w.people[slices.Index(w.people, p)] = w.clone(p.name)
}
