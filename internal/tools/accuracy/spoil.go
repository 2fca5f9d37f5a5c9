package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// kind is a way to spoil a window, and the subject of the commit that repairs it.
type kind struct {
	name, subject string
	flaws         int
	omit          bool
}

var kinds = []kind{
	{name: "mistyped", subject: "typo", flaws: 1},
	{name: "left out", subject: "wip", flaws: 1, omit: true},
	{name: "two mistyped", subject: "address review comments", flaws: 2},
	{name: "unspoiled"},
}

// flaw is one line that a commit gets wrong, and that stays wrong to the window's end.
type flaw struct {
	commit      int // in the window
	path        string
	line, wrong string
}

func (f flaw) String() string { return fmt.Sprintf("commit %d, %s: %q", f.commit, f.path, f.line) }

// drawFlaws picks commits, then one of the lines that each adds.
func (l *lab) drawFlaws(w window, k kind, random *rand.Rand) ([]flaw, bool) {
	var flaws []flaw
	for _, i := range random.Perm(len(w) - 1) {
		if len(flaws) == k.flaws {
			break
		}
		if candidates := l.lastingLines(w, i+1); len(candidates) > 0 {
			f := candidates[random.IntN(len(candidates))]
			if !k.omit {
				f.wrong = mistype(f.line, random)
			}
			flaws = append(flaws, f)
		}
	}
	return flaws, len(flaws) == k.flaws
}

// lastingLines lists the lines that a commit brings to a file, and that stand
// there once in every later commit. Only for those is the right answer known.
func (l *lab) lastingLines(w window, commit int) []flaw {
	var flaws []flaw
	changes, _ := l.store.Diff(w[commit-1].Tree, w[commit].Tree) // a commit that cannot be read has no candidates
	for _, c := range changes[:min(len(changes), 50)] {
		lines := l.lines(c.New)
		counts := []map[string]int{count(l.lines(c.Old))}
		for _, later := range w[commit:] {
			counts = append(counts, count(l.lines(l.entry(later.Tree, c.Path))))
		}
		for _, line := range lines {
			lasts := !slices.ContainsFunc(counts[1:], func(n map[string]int) bool { return n[line] != 1 })
			if counts[0][line] == 0 && lasts && len(swappable(line)) >= 3 && strings.HasSuffix(line, "\n") {
				flaws = append(flaws, flaw{commit: commit, path: c.Path, line: line})
			}
		}
	}
	return flaws
}

func count(lines []string) map[string]int {
	counts := map[string]int{}
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

// swappable lists the places where two different ASCII letters meet.
func swappable(line string) []int {
	var places []int
	letter := func(b byte) bool { return b < unicode.MaxASCII && unicode.IsLetter(rune(b)) }
	for i := 0; i+1 < len(line); i++ {
		if letter(line[i]) && letter(line[i+1]) && line[i] != line[i+1] {
			places = append(places, i)
		}
	}
	return places
}

func mistype(line string, random *rand.Rand) string {
	places, b := swappable(line), []byte(line)
	i := places[random.IntN(len(places))]
	b[i], b[i+1] = b[i+1], b[i]
	return string(b)
}

// spoil returns the trees of a window's commits with the flaws in them.
func (l *lab) spoil(w window, flaws []flaw) ([]object.ID, error) {
	var trees []object.ID
	for i := 1; i < len(w); i++ {
		tree := w[i].Tree
		for _, f := range flaws {
			entry := l.entry(tree, f.path)
			lines := l.lines(entry)
			at := slices.Index(lines, f.line)
			if i < f.commit || at < 0 {
				continue
			}
			lines[at] = f.wrong
			entry.ID = l.store.PutBlob([]byte(strings.Join(lines, "")))
			var err error
			if tree, err = l.store.Edit(tree, []object.Change{{Path: f.path, New: entry}}); err != nil {
				return nil, err
			}
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

func (l *lab) entry(root object.ID, path string) object.Entry {
	entry := object.Entry{ID: root}
	for name := range strings.SplitAfterSeq(path, "/") {
		tree, _ := l.store.Tree(entry.ID) // an unreadable tree is an empty one
		entry = tree.Find(name)
	}
	return entry
}

func (l *lab) lines(entry object.Entry) []string {
	text, _, _ := l.store.Text(entry) // and what is no text has no lines
	lines := make([]string, len(text))
	for i, line := range text {
		lines[i] = line.Text
	}
	return lines
}
