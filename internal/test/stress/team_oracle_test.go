package stress

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Each edit writes a mark that no other has, such as M17 in turn 17: as a file, in a row of its own in a
// table, or at the end of a list. Only the list can conflict. So what a branch holds is a set of marks,
// which `git grep` tells, and the oracle needs nothing of the product's, nor any idea of commits.

const tableFile, listFile = "table", "list"

var markPattern = regexp.MustCompile(`M\d+`)

type marks map[string]bool

// minus lists, in order, the marks that none of the others have.
func (m marks) minus(others ...marks) (left []string) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		if !slices.ContainsFunc(others, func(other marks) bool { return other[name] }) {
			left = append(left, name)
		}
	}
	return left
}

// intent is what the team wants of a mark.
type intent struct {
	home   *topic // nil for the trunk
	writer *person
	// remover is whoever has taken it out on purpose. withdrawn is set once that has reached the remote.
	remover   *person
	withdrawn bool
	// trampled is set if plain git has overruled someone on the remote, by a forced push or a pull.
	// Then only the writer or the remover is sure of it.
	trampled bool
	// disputed is set if no result would be wrong any more.
	disputed bool
}

type oracle struct{ intents map[string]*intent }

func newOracle() *oracle { return &oracle{map[string]*intent{}} }

func (o *oracle) dispute(names ...string) {
	for _, name := range names {
		o.intents[name].disputed = true
	}
}

// mustStay reports whether a person's commands have to keep a mark.
func (o *oracle) mustStay(name string, p *person) bool {
	i := o.intents[name]
	return !i.disputed && i.remover == nil && (!i.trampled || i.writer == p)
}

// mustStayOut reports whether a person's commands have to keep a mark off its topic.
func (o *oracle) mustStayOut(name string, p *person) bool {
	i := o.intents[name]
	return !i.disputed && (i.remover == p || i.withdrawn && !i.trampled)
}

func blankTable() string {
	var b strings.Builder
	for row := range 40 {
		fmt.Fprintf(&b, "row %d:\n%d a\n%[2]d b\n%[2]d c\n%[2]d d\n", row, row)
	}
	return b.String()
}

// mark writes and stages this turn's mark.
func (w *world) mark(p *person) string {
	name, place := fmt.Sprint("M", w.turn), fmt.Sprint("file", w.turn)
	w.intents[name] = &intent{home: p.topic(), writer: p}
	switch kind := w.IntN(3); {
	case kind == 0:
		w.write(p, place, name+"\n")
	case kind == 1 && w.quarrels:
		place = listFile
		w.write(p, place, w.read(p, place)+name+"\n")
	default:
		row := fmt.Sprintf("row %d:", w.turn)
		place = tableFile
		w.write(p, place, strings.Replace(w.read(p, place), row, row+name, 1))
	}
	w.look(p, "add", "-A")
	w.tell("%s writes %s in %s", p.name, name, place)
	return name
}

// unmark removes a mark, and stages that.
func (w *world) unmark(p *person, name string) {
	w.must(os.RemoveAll(filepath.Join(p.dir, "file"+name[1:])))
	w.write(p, tableFile, strings.Replace(w.read(p, tableFile), ":"+name+"\n", ":\n", 1))
	w.write(p, listFile, strings.ReplaceAll(w.read(p, listFile), "\n"+name+"\n", "\n"))
	w.look(p, "add", "-A")
	w.tell("%s removes %s", p.name, name)
}

// resolveList resolves a conflict as a careful person would, if it is in the list alone.
func (w *world) resolveList(p *person) bool {
	if w.look(p, "diff", "--name-only", "--diff-filter=U") != listFile {
		return false
	}
	var sides [3][]string
	for i := range sides {
		sides[i] = markPattern.FindAllString(w.look(p, "show", fmt.Sprintf(":%d:%s", i+1, listFile)), -1)
	}
	lines := []string{"list"}
	for _, name := range slices.Concat(sides[2], sides[1]) {
		removed := slices.Contains(sides[0], name) &&
			(!slices.Contains(sides[1], name) || !slices.Contains(sides[2], name))
		if !removed && !slices.Contains(lines, name) {
			lines = append(lines, name)
		}
	}
	w.write(p, listFile, strings.Join(lines, "\n")+"\n")
	w.look(p, "add", listFile)
	w.tell("%s resolves base, ours, theirs %v as %v", p.name, sides, lines[1:])
	return true
}

// marksAt reads the marks of some revisions.
func (w *world) marksAt(p *person, revisions ...string) map[string]marks {
	found := map[string]marks{}
	for _, revision := range revisions {
		found[revision] = marks{}
	}
	grep := slices.Concat([]string{"grep", "-oE", "M[0-9]+"}, revisions, []string{"--"})
	for line := range strings.FieldsSeq(w.look(p, grep...)) {
		parts := strings.Split(line, ":")
		found[parts[0]][parts[len(parts)-1]] = true
	}
	return found
}

// holdings reads the marks of all of a clone's branches.
func (w *world) holdings(p *person) map[string]marks {
	return w.marksAt(p, slices.Collect(maps.Keys(w.tips(p)))...)
}

func (w *world) held(p *person) marks { return w.marksAt(p, "HEAD")["HEAD"] }

// addedBy lists the marks that a commit adds.
func (w *world) addedBy(p *person, commit string) []string {
	at := w.marksAt(p, commit, commit+"~")
	return at[commit].minus(at[commit+"~"])
}

// onPurpose runs an edit of the current branch, and notes what it has removed.
func (w *world) onPurpose(p *person, edit func()) {
	before := w.held(p)
	edit()
	after := w.held(p)
	for _, name := range before.minus(after) {
		i := w.intents[name]
		i.disputed = i.disputed || i.remover != nil || i.home != p.topic()
		i.remover = p
	}
	w.disputeRegained(before, after, func(*intent) bool { return true })
}

// byPlainGit runs a merge or a rebase of git's own. What that loses or brings back is nobody's wish.
func (w *world) byPlainGit(p *person, edit func()) {
	before := w.held(p)
	edit()
	after := w.held(p)
	for _, name := range before.minus(after) {
		w.intents[name].disputed = w.intents[name].disputed || w.intents[name].remover == nil
	}
	w.disputeRegained(before, after, func(i *intent) bool { return i.remover == p })
	for name := range after {
		w.intents[name].trampled = w.intents[name].trampled || w.intents[name].withdrawn
	}
}

func (w *world) disputeRegained(before, after marks, matters func(*intent) bool) {
	for _, name := range after.minus(before) {
		if i := w.intents[name]; i.remover != nil && matters(i) {
			i.disputed = true
		}
	}
}

// notePush notes what a push has done to the remote's topics.
func (w *world) notePush(p *person, before, after map[string]marks) {
	w.noteTips()
	for _, t := range w.topics {
		if after[t.name] == nil {
			continue
		}
		for _, name := range before[t.name].minus(after[t.name]) {
			if i := w.intents[name]; i.home == t {
				i.withdrawn, i.trampled = i.withdrawn || i.remover == p, i.trampled || i.remover != p && !i.withdrawn
			}
		}
		for _, name := range after[t.name].minus(before[t.name]) {
			if i := w.intents[name]; i.home == t && i.remover != nil {
				i.trampled = true
			}
		}
	}
}

func (w *world) noteTips() {
	tips := w.tips(w.server)
	for _, t := range w.topics {
		if tip := tips[t.name]; tip != "" && !slices.Contains(t.tips, tip) {
			t.tips = append(t.tips, tip)
		}
	}
}

// takesForce reports whether a sync that merges is right to refuse a branch: it would keep what has to go.
func (w *world) takesForce(p *person, refusal string) bool {
	name, reason, _ := strings.Cut(refusal, " is pushed, and no merge can take out of it ")
	t, tips := p.topics[name], w.tips(w.server)
	if t == nil {
		return false
	}
	if reason != "what you have dropped" { // then someone has to have forced a push to its stack
		return slices.ContainsFunc(t.lineage(), func(t *topic) bool {
			return tips[t.name] != "" && w.look(w.server, append([]string{"rev-list", "^" + t.name}, t.tips...)...) != ""
		})
	}
	isDropped := func(mark string) bool {
		i := w.intents[mark]
		return i.remover != nil && slices.Contains(t.lineage(), i.home)
	}
	return slices.ContainsFunc(w.topics, func(other *topic) bool {
		inStack := slices.Contains(other.lineage(), t) || slices.Contains(t.lineage(), other)
		if !inStack || len(other.tips) == 0 {
			return false
		}
		// A copy that the server has deleted still counts as pushed, as far as the branch has its commits.
		history := w.look(p, "log", "-p", "-U0", "--format=", "origin/main.."+name)
		if tips[other.name] != "" {
			history = w.look(w.server, "log", "-p", "-U0", "--format=", "main.."+other.name)
		}
		return slices.ContainsFunc(markPattern.FindAllString(history, -1), isDropped)
	})
}

// decide answers a question as the team would, and returns the command to run.
func (w *world) decide(p *person, args []string, question answer) []string {
	keep := question.Next[0].Argv
	if keep[1] == "config" { // which of two branches stands on the other: in the model, none is cut from a middle
		w.git(p, question.Next[len(question.Next)/2].Argv[1:]...)
		return args
	}
	for i, word := range keep {
		if word != "--keep" || slices.Contains(args, keep[i+1]) {
			continue
		}
		added, flag := w.addedBy(p, keep[i+1]), "--keep"
		isRemoved := func(name string) bool { return w.intents[name].remover != nil }
		hasFirst := func(held marks) bool { return len(added) > 0 && held[added[0]] }
		switch {
		case slices.ContainsFunc(added, isRemoved):
			flag = "--drop"
			w.dispute(slices.DeleteFunc(added, isRemoved)...)
		case strings.Contains(question.Error.Message, "forced push"):
		case slices.ContainsFunc(slices.Collect(maps.Values(w.holdings(p))), hasFirst):
			flag = "--drop" // it is an old version of what they have
			w.dispute(added[1:]...)
		}
		args = append(slices.Clone(args), flag, keep[i+1])
	}
	return args
}

// checkSync compares each branch with what it held before, and with what the remote holds.
func (w *world) checkSync(p *person, a answer, before, after, remote map[string]marks) {
	states, parents := map[string]string{}, map[string]string{}
	for _, b := range a.Branches {
		states[b.Name], parents[b.Name] = b.State, b.Parent
	}
	for _, name := range slices.Sorted(maps.Keys(p.topics)) {
		t, has := p.topics[name], after[name]
		switch states[name] {
		case "followed":
			continue
		case "", "skipped":
			if !maps.Equal(before[name], has) {
				w.fail("moved in silence", "%s", name)
			}
			continue
		case "landed", "deleted": // then the trunk has its work, or a branch below
			has = maps.Clone(remote["main"])
			for _, below := range t.parent.lineage() {
				maps.Copy(has, after[p.nameOf(below)])
				maps.Copy(has, remote[below.name])
			}
		default:
			w.checkNothingUnwanted(p, name, before[name], has, remote)
			w.checkStandsOn(p, name, parents[name], after, remote)
		}
		w.checks++
		for _, mark := range before[name].minus(has) {
			if i := w.intents[mark]; w.mustStay(mark, p) && (i.home == t || !i.trampled) {
				w.fail("lost", "%s of %s", mark, name)
			}
		}
		for _, mark := range remote[t.name].minus(has) {
			if w.mustStay(mark, p) && w.intents[mark].home == t {
				w.fail("not taken in", "%s of origin/%s", mark, t.name)
			}
		}
	}
}

func (w *world) checkNothingUnwanted(p *person, name string, had, has marks, remote map[string]marks) {
	t := p.topics[name]
	for _, mark := range has.minus(remote["main"]) {
		switch i := w.intents[mark]; {
		case i.disputed:
		case !slices.Contains(t.lineage(), i.home):
			w.fail("foreign", "%s on %s", mark, name)
		case i.home != t || !w.mustStayOut(mark, p):
		case !had[mark]:
			w.fail("came back", "%s on %s", mark, name)
		case i.withdrawn && remote[t.name] != nil && !remote[t.name][mark] && !t.landed:
			w.fail("removal ignored", "%s on %s", mark, name)
		}
	}
}

func (w *world) checkStandsOn(p *person, name, parent string, after, remote map[string]marks) {
	below := remote["main"]
	if parent != "main" {
		if below = after[parent]; p.topics[parent] == nil || w.look(p, "rev-list", "-1", name+".."+parent) != "" {
			return // it follows the remote's copy
		}
	}
	for _, mark := range below.minus(after[name]) {
		if w.mustStay(mark, p) {
			w.fail("left behind", "%s lacks %s of %s", name, mark, parent)
		}
	}
}

// checkPush compares the remote's topics with what they held before a push of ours.
func (w *world) checkPush(p *person, before, after map[string]marks) {
	for _, t := range w.topics {
		for _, mark := range before[t.name].minus(after[t.name], after["main"]) {
			if w.mustStay(mark, p) && w.intents[mark].home == t {
				w.fail("overwritten", "%s of origin/%s", mark, t.name)
			}
		}
		for _, mark := range after[t.name].minus(before[t.name], after["main"]) {
			if w.mustStayOut(mark, p) && w.intents[mark].home == t && before[t.name] != nil {
				w.fail("published again", "%s on origin/%s", mark, t.name)
			}
		}
	}
}
