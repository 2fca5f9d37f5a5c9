package timeline

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Part is a piece of a slot's change that can move by itself: a hunk, or all
// that happens to a file that is added, deleted, renamed, not text or kept
// whole. It is valid until the next move.
type Part struct {
	Slot int
	// Changes holds one change or, for a rename, the deletion and the addition.
	Changes []object.Change
	// Removed and Added are a hunk's lines.
	Removed, Added linediff.Text
	// KeptWhole is set for a change to a file whose lines mean nothing apart.
	KeptWhole bool

	hunk   *linediff.Hunk // nil for a whole file
	traces [2]*Trace
}

// Path returns the file that the part changes; for a rename, the old name.
func (p *Part) Path() string { return p.Changes[0].Path }

// Parts cuts up what a slot now does.
func (t *Timeline) Parts(slot int) ([]*Part, error) {
	var parts []*Part
	renamed := map[string]bool{}
	for _, c := range t.changes(slot) {
		source, err := t.renamedFrom(c.Path, slot)
		if err != nil {
			return nil, err
		}
		if source != "" && !renamed[source] {
			renamed[source] = true
			deletion := object.Change{Path: source, Old: t.at(source, slot-1)}
			parts = append(parts, &Part{Slot: slot, Changes: []object.Change{deletion, c}})
			continue
		}
		hunks, err := t.hunks(slot, c)
		if err != nil {
			return nil, err
		}
		if len(hunks) == 0 {
			hunks = []*Part{{Slot: slot, Changes: []object.Change{c}}}
		}
		parts = append(parts, hunks...)
	}
	return slices.DeleteFunc(parts, func(p *Part) bool { return len(p.Changes) == 1 && renamed[p.Path()] }), nil
}

func (t *Timeline) hunks(slot int, c object.Change) ([]*Part, error) {
	if c.Old.Mode != c.New.Mode {
		return nil, nil
	}
	if whole, err := t.staysWhole(c); whole || err != nil {
		return []*Part{{Slot: slot, Changes: []object.Change{c}, KeptWhole: true}}, err
	}
	diff, err := t.diff(c.Old, c.New)
	if diff == nil {
		return nil, err
	}
	before, _, err := t.text(c.Old)
	if err != nil {
		return nil, err
	}
	after, _, err := t.text(c.New)
	if err != nil {
		return nil, err
	}
	part := func(h linediff.Hunk) *Part {
		return &Part{
			Slot: slot, Changes: []object.Change{c}, Removed: before.Slice(h.Old), Added: after.Slice(h.New), hunk: &h,
		}
	}
	var parts []*Part
	for _, h := range diff.hunks {
		lines, err := t.splitByOwner(h, part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, lines...)
	}
	return parts, nil
}

// staysWhole reports whether a change to a file may not be cut into hunks. Half of
// a change to an LFS pointer or a lock file would leave one that is corrupt.
func (t *Timeline) staysWhole(c object.Change) (bool, error) {
	if t.Whole[c.Path] || classify.KindOf(c.Path).StaysWhole() {
		return true, nil
	}
	for _, entry := range []object.Entry{c.Old, c.New} {
		if text, _, err := t.text(entry); err != nil || len(text) > 0 && classify.StartsLFSPointer(text[0].Text) {
			return true, err
		}
	}
	return false, nil
}

// maxSplit is the longest hunk that is looked at line by line.
const maxSplit = 50

// splitByOwner cuts a hunk into lines if it replaces, one for one, lines that all
// have owners but not the same one.
func (t *Timeline) splitByOwner(h linediff.Hunk, part func(linediff.Hunk) *Part) ([]*Part, error) {
	whole := []*Part{part(h)}
	if n := h.Old.Len(); n < 2 || n > maxSplit || n != h.New.Len() {
		return whole, nil
	}
	var lines []*Part
	owners := map[int]bool{}
	for i := range h.Old.Len() {
		line := linediff.Span{Start: i, End: i + 1}
		p := part(linediff.Hunk{Old: line.Shift(h.Old.Start), New: line.Shift(h.New.Start)})
		trace, err := t.Trace(p, Back)
		if err != nil {
			return nil, err
		}
		lines, owners[trace.Owner] = append(lines, p), true
	}
	if len(owners) == 1 || owners[None] {
		return whole, nil
	}
	return lines, nil
}

// maxRenameCandidates is the most deleted files that are compared by content.
const maxRenameCandidates = 20

// renamedFrom returns the file that a slot deletes as it adds this one with
// mostly the same contents, or "".
func (t *Timeline) renamedFrom(file string, slot int) (string, error) {
	added := t.at(file, slot)
	if t.at(file, slot-1).Exists() || !added.IsFile() || len(t.paths[slot]) > 1000 {
		return "", nil
	}
	deleted := slices.DeleteFunc(t.changes(slot), func(c object.Change) bool { return c.New.Exists() })
	for _, c := range deleted {
		if same, err := t.same(c.Old, added); same || err != nil {
			return c.Path, err
		}
	}
	best, fewest := "", 0
	for _, c := range deleted[:min(len(deleted), maxRenameCandidates)] {
		diff, err := t.diff(c.Old, added)
		if err != nil {
			return "", err
		}
		if diff == nil {
			continue
		}
		changed := 0
		for _, h := range diff.hunks {
			changed += max(h.Old.Len(), h.New.Len())
		}
		if 2*changed < diff.to.lines && (best == "" || changed < fewest) {
			best, fewest = c.Path, changed
		}
	}
	return best, nil
}
