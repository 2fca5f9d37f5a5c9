package landed

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// This file weighs whether a step of a base made a branch's change. That the change would add
// nothing to the step is not enough: to remove a line that the base never had adds nothing either.

// lineChange is the lines that a change brings to a file, and those that it removes.
// A mode counts as a line, and so does all of a file that has none.
type lineChange struct{ brought, removed map[string]int }

func (f *Finder) linesOf(c object.Change) (lineChange, error) {
	l, texts := lineChange{map[string]int{}, map[string]int{}}, [2]linediff.Text{}
	for i, side := range []struct {
		entry object.Entry
		lines map[string]int
	}{{c.Old, l.removed}, {c.New, l.brought}} {
		text, _, err := f.store.Text(side.entry)
		if err != nil {
			return l, err
		}
		if texts[i] = text; len(text) == 0 && side.entry.Exists() && c.Old.ID != c.New.ID {
			side.lines["\x00"+string(side.entry.ID)]++
		}
		if c.Old.Exists() && c.New.Exists() && c.Old.Mode != c.New.Mode {
			side.lines["\x00"+side.entry.Mode.String()]++
		}
	}
	for _, h := range linediff.Diff(texts[0], texts[1]) {
		for _, line := range texts[0].Slice(h.Old) {
			l.removed[line.Text]++
		}
		for _, line := range texts[1].Slice(h.New) {
			l.brought[line.Text]++
		}
	}
	return l, nil
}

func (l lineChange) reversed() lineChange { return lineChange{l.removed, l.brought} }

// meets reports whether two changes bring one same line, or remove one.
func (l lineChange) meets(other lineChange) bool {
	shared := func(a, b map[string]int) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(a)), func(line string) bool { return b[line] > 0 })
	}
	return shared(l.brought, other.brought) || shared(l.removed, other.removed)
}

// includes reports whether a change brings and removes all that another does, beyond moving lines.
func (l lineChange) includes(part lineChange) bool {
	brings := func(l, part lineChange) bool {
		for line, n := range part.brought {
			if n-part.removed[line] > l.brought[line] {
				return false
			}
		}
		return true
	}
	return brings(l, part) && brings(l.reversed(), part.reversed())
}

func (l lineChange) equals(other lineChange) bool { return l.includes(other) && other.includes(l) }

// relates applies a test to the lines of two changes.
func (f *Finder) relates(a, b object.Change, test func(a, b lineChange) bool) (bool, error) {
	first, err := f.linesOf(a)
	if err != nil {
		return false, err
	}
	second, err := f.linesOf(b)
	return err == nil && test(first, second), err
}

// IsCopy reports whether a commit makes the change of one of some others, no more and no less.
func (f *Finder) IsCopy(c *object.Commit, others []*object.Commit) (bool, error) {
	changes, err := f.store.Changes(append([]*object.Commit{c}, others...))
	if err != nil {
		return false, err
	}
	isSame := func(a, b object.Change) (same bool) {
		if err == nil && a.Path == b.Path {
			same, err = f.relates(a, b, lineChange.equals)
		}
		return same
	}
	found := slices.ContainsFunc(changes[1:], func(theirs []object.Change) bool {
		return slices.EqualFunc(changes[0], theirs, isSame)
	})
	return found, err
}

// makesPart reports whether a step itself makes some of the changes.
func (s *search) makesPart(changes []object.Change, step int) (bool, error) {
	for _, c := range changes {
		v := s.at(c.Path, step)
		if v.step != step {
			continue
		}
		if v.Change == c || !v.New.Exists() { // whether that is a rename is for git to say
			return true, nil
		}
		if meets, err := s.relates(v.Change, c, lineChange.meets); meets || err != nil {
			return meets, err
		}
	}
	return false, nil
}

// makesAll reports whether a step itself makes all of the changes or, with exactly, nothing else in their files.
func (s *search) makesAll(changes []object.Change, step int, exactly bool) (bool, error) {
	test := func(theirs, ours lineChange) bool { return theirs.includes(ours) && theirs.meets(ours) }
	if exactly {
		test = func(theirs, ours lineChange) bool { return theirs.equals(ours) && theirs.meets(ours) }
	}
	if slices.ContainsFunc(changes, func(c object.Change) bool { return s.at(c.Path, step).step != step }) {
		return false, nil
	}
	for _, c := range changes {
		if v := s.at(c.Path, step); v.Change != c {
			if ok, err := s.relates(v.Change, c, test); !ok {
				return false, err
			}
		}
	}
	return true, nil
}

// makesOnlySome reports whether all that a step changes is among some changes.
func (s *search) makesOnlySome(changes []object.Change, step int) (bool, error) {
	for _, theirs := range s.steps[step].Changes {
		i := slices.IndexFunc(changes, func(c object.Change) bool { return c.Path == theirs.Path })
		if i < 0 {
			return false, nil
		}
		if ok, err := s.relates(changes[i], theirs, lineChange.includes); !ok {
			return false, err
		}
	}
	return true, nil
}

// wasReverted reports whether a later step takes back the changes, or all that this step made of
// them. Other steps may have changed other lines of those files between the two.
func (s *search) wasReverted(changes []object.Change, step int) (bool, error) {
	var whole, part []object.Change
	for _, c := range changes {
		whole = append(whole, object.Change{Path: c.Path, Old: c.New, New: c.Old})
		if v := s.at(c.Path, step); v.step == step {
			part = append(part, object.Change{Path: c.Path, Old: v.New, New: v.Old})
		}
	}
	if len(part) == 0 {
		return false, nil
	}
	for later, isRevert := range s.reverts {
		if isRevert && later > step {
			if ok, err := s.makesOnlySome(whole, later); ok || err != nil {
				return ok, err
			}
		}
	}
	for _, later := range s.versions[part[0].Path] {
		if later.step <= step {
			continue
		}
		// To replace a line is not to revert it, so only a known revert may do more than that.
		isRevert, err := s.isRevert(later.step, step)
		if err != nil {
			return false, err
		}
		for _, undone := range [][]object.Change{part, whole} {
			if ok, err := s.makesAll(undone, later.step, !isRevert); err != nil {
				return false, err
			} else if !ok {
				continue
			}
			// The branch may have taken the change back itself, and landed that too.
			by, err := s.store.Commit(s.steps[later.step].ID)
			s.reverts[later.step] = err == nil && !slices.ContainsFunc(s.own, by.IsVersionOf)
			return s.reverts[later.step], err
		}
	}
	return false, nil
}

// longestRun bounds how many steps a landing by rebase is taken to have on either side of one.
const longestRun = 10

// isRevert reports whether a later step says that it is a revert, was found to be one,
// or takes back just a run of steps that has this one, such as a branch that landed by a rebase.
func (s *search) isRevert(later, step int) (bool, error) {
	if s.reverts[later] || strings.HasPrefix(strings.ToLower(s.steps[later].Subject), "revert") {
		return true, nil
	}
	paths := object.Paths(s.steps[later].Changes)
	inRun := func(i int) bool {
		isOther := func(c object.Change) bool { return !slices.Contains(paths, c.Path) }
		return i >= max(0, step-longestRun) && i < min(later, step+longestRun) &&
			!slices.ContainsFunc(s.steps[i].Changes, isOther)
	}
	for first := step; inRun(first); first-- {
		for last := step; inRun(last); last++ {
			undone := reversed(s.steps[first : last+1])
			if len(undone) != len(paths) || first == last {
				continue
			}
			s.index(undone)
			if ok, err := s.makesAll(undone, later, true); ok || err != nil {
				return ok, err
			}
		}
	}
	return false, nil
}

// reversed returns the changes that take back some steps.
func reversed(steps []git.Landing) (undone []object.Change) {
	at := map[string]int{}
	for _, step := range steps {
		for _, c := range step.Changes {
			if _, seen := at[c.Path]; !seen {
				at[c.Path], undone = len(undone), append(undone, object.Change{Path: c.Path, New: c.Old})
			}
			undone[at[c.Path]].Old = c.New
		}
	}
	return slices.DeleteFunc(undone, func(c object.Change) bool { return c.Old == c.New })
}

// fewLines is the most changed lines that two people may well write alike without knowing of each other.
const fewLines = 10

// mayBeChance reports whether someone else may just have tried the same small change, and moved on.
// That is so if the base no longer has it, and nothing ties the step to the commits.
func (s *search) mayBeChance(commits []*object.Commit, changes []object.Change, step int) (bool, error) {
	changedSince := func(c object.Change) bool { return s.at(c.Path, len(s.steps)).step > step }
	if !slices.ContainsFunc(changes, changedSince) || s.isPrivate == nil || !s.isPrivate(commits[0].ID) {
		return false, nil
	}
	by, err := s.store.Commit(s.steps[step].ID)
	if err != nil {
		return false, err
	}
	if chance, err := s.MayBeChance(by, commits, changes); !chance {
		return false, err
	}
	now, err := s.compare(changes, len(s.steps))
	return now == different, err
}

// MayBeChance reports whether the changes that a step shares with some commits are few, and nothing else ties it to them.
func (f *Finder) MayBeChance(step *object.Commit, commits []*object.Commit, changes []object.Change) (bool, error) {
	if step.IsMerge() || slices.ContainsFunc(commits, func(c *object.Commit) bool { return credits(step, c) }) {
		return false, nil
	}
	size := 0
	for _, c := range changes {
		l, err := f.linesOf(c)
		if err != nil {
			return false, err
		}
		size += len(l.brought) + len(l.removed)
	}
	return size <= fewLines, nil
}

// credits reports whether a commit has another's author, or names that author or its subject.
func credits(by, c *object.Commit) bool {
	name, address, _ := strings.Cut(c.AuthorText(), " <")
	text := by.AuthorText() + "\n" + by.Text()
	return strings.HasPrefix(text, name+" <") || strings.Contains(text, "<"+address) ||
		strings.Contains(text, c.Subject())
}
