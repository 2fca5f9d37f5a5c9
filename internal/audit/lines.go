package audit

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// counts says how often each line comes or, below zero, goes. No count is zero.
type counts map[string]int

func (c counts) add(line string, n int) {
	if c[line] += n; c[line] == 0 {
		delete(c, line)
	}
}

// delta is the lines of a change to a file. A mode is a line too, and so is all of a file that
// is no text. Those start with a NUL, which no real line has.
type delta struct {
	// net is the sum of added and removed, so it lacks a line that only moves.
	added, removed, net counts
	// isOpaque is set if git can merge the file and we cannot read it: it is a submodule, or too large.
	isOpaque bool
}

// has reports whether a line comes or goes, as n says.
func (d delta) has(line string, n int) bool { return d.added[line]*n > 0 || d.removed[line]*n > 0 }

// meets reports whether one of some lines comes or goes in the same way.
func (d delta) meets(lines counts) bool {
	for line, n := range lines {
		if d.has(line, n) {
			return true
		}
	}
	return false
}

func (d delta) count(side counts, n int, lines ...string) {
	for _, line := range lines {
		side.add(line, n)
		d.net.add(line, n)
	}
}

func (a *Auditor) delta(c object.Change) (delta, error) {
	key := [2]object.Entry{c.Old, c.New}
	if d, known := a.deltas[key]; known || c.Old == c.New {
		return d, nil
	}
	before, err := a.read(c.Old)
	if err != nil {
		return delta{}, err
	}
	after, err := a.read(c.New)
	if err != nil {
		return delta{}, err
	}
	d := delta{added: counts{}, removed: counts{}, net: counts{}}
	if d.isOpaque = isModification(c) && (before.isOpaque || after.isOpaque); d.isOpaque {
		return d, nil
	}
	if isModification(c) && c.Old.Mode != c.New.Mode {
		d.count(d.removed, -1, "\x00"+c.Old.Mode.String())
		d.count(d.added, 1, "\x00"+c.New.Mode.String())
	}
	// An empty file counts only as it comes or goes, since two sides that each remove a half leave one too.
	if !isModification(c) || c.Old.ID != c.New.ID && (!before.isText || !after.isText) {
		d.count(d.removed, -1, before.whole...)
		d.count(d.added, 1, after.whole...)
	}
	for _, h := range linediff.Diff(before.text, after.text) {
		d.count(d.removed, -1, trimmed(before.text.Slice(h.Old))...)
		d.count(d.added, 1, trimmed(after.text.Slice(h.New))...)
	}
	a.deltas[key] = d
	return d, nil
}

// content is a version of a file: its text or, if it has no lines, one that stands for it.
type content struct {
	text             linediff.Text
	whole            []string
	isText, isOpaque bool
}

func (a *Auditor) read(entry object.Entry) (content, error) {
	text, isText, err := a.store.Text(entry)
	if err != nil || !entry.Exists() || len(text) > 0 {
		return content{text: text, isText: isText}, err
	}
	c := content{whole: []string{"\x00" + string(entry.ID)}, isText: isText, isOpaque: entry.Mode == filemode.Submodule}
	if entry.IsFile() && !isText {
		blob, err := a.store.Get(entry.ID)
		c.isOpaque = blob.Data == nil
		return c, err
	}
	return c, nil
}

// trimmed leaves out the ends of lines, which a merge may add or convert.
func trimmed(text linediff.Text) []string {
	lines := make([]string, len(text))
	for i, line := range text {
		lines[i] = strings.TrimRight(line.Text, "\r\n")
	}
	return lines
}

// netOfRenames adds up the files that an edit adds and deletes, so that one which it renames counts for nothing.
func (a *Auditor) netOfRenames(e Edit) (counts, error) {
	changes, err := a.diff(e)
	net := counts{}
	for i := 0; err == nil && i < len(changes); i++ {
		if isModification(changes[i]) {
			continue
		}
		var d delta
		d, err = a.delta(changes[i])
		for line, n := range d.net {
			net.add(line, n)
		}
	}
	return net, err
}

func (a *Auditor) diff(e Edit) (changes []object.Change, err error) {
	changes, known := a.diffs[e]
	if !known && e.From != e.To {
		if changes, err = a.store.Diff(e.From, e.To); err == nil {
			a.diffs[e] = changes
		}
	}
	return changes, err
}

// find returns the change to a path, or the zero change.
func find(changes []object.Change, path string) object.Change {
	byPath := func(c object.Change, path string) int { return strings.Compare(c.Path, path) }
	if i, found := slices.BinarySearchFunc(changes, path, byPath); found {
		return changes[i]
	}
	return object.Change{}
}

func isModification(c object.Change) bool { return c.Old.Exists() && c.New.Exists() }
