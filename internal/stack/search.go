package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// search looks for a branch's changes among the steps of a base.
type search struct {
	*Inspector
	steps    []git.Landing
	versions map[string][]version // of each file that the base changed, oldest first
	// had counts, for each commit, the steps that are in its own history. None of those can be its landing.
	had map[object.ID]int
}

type version struct {
	step int
	object.Change
}

func newSearch(in *Inspector, steps []git.Landing, own []*object.Commit) *search {
	s := &search{in, steps, map[string][]version{}, map[object.ID]int{}}
	for i, step := range steps {
		s.had[step.ID] = i + 1
		for _, c := range step.Changes {
			s.versions[c.Path] = append(s.versions[c.Path], version{i, c})
		}
	}
	for _, c := range own {
		for _, parent := range c.Parents {
			s.had[c.ID] = max(s.had[c.ID], s.had[parent])
		}
	}
	return s
}

// findPrefix finds the newest commit whose whole state has landed, and counts the commits up to it.
func (s *search) findPrefix(ctx context.Context, own []*object.Commit, changes [][]object.Change, landed *Landed) (int, error) {
	for i, c := range slices.Backward(own[:s.worthTrying(own, changes)]) {
		has := s.graph.Reach(c.ID)
		prefix := slices.DeleteFunc(object.IDs(own[:i+1]), func(id object.ID) bool { return !has[id] })
		below := s.graph.Below(prefix)
		if len(below) == 0 {
			continue
		}
		base, err := s.BaseTree(ctx, below)
		if err != nil {
			return 0, err
		}
		step, err := s.findState(base, c)
		if err != nil {
			return 0, err
		}
		if step != "" {
			for _, id := range prefix {
				landed.By[id] = step
			}
			landed.Through = c.ID
			return i + 1, nil
		}
	}
	return 0, nil
}

// worthTrying counts the commits that come before the first lasting change to a
// file that the base never touched. No later state can have landed.
func (s *search) worthTrying(own []*object.Commit, changes [][]object.Change) int {
	if slices.ContainsFunc(own, (*object.Commit).IsMerge) {
		return len(own)
	}
	start, differs, count := map[string]object.Entry{}, map[string]bool{}, 0
	for i, diff := range changes {
		for _, c := range diff {
			if _, seen := start[c.Path]; !seen {
				start[c.Path] = c.Old
			}
			if delete(differs, c.Path); s.versions[c.Path] == nil && c.New != start[c.Path] && !s.mayBeMoved(c) {
				differs[c.Path] = true
			}
		}
		if len(differs) == 0 {
			count = i + 1
		}
	}
	return count
}

// mayBeMoved reports whether the base has a new file's very contents under another name, as after it renamed the folder.
func (s *search) mayBeMoved(c object.Change) bool {
	return !c.Old.Exists() && slices.ContainsFunc(s.steps, func(step git.Landing) bool {
		return slices.ContainsFunc(step.Changes, func(theirs object.Change) bool { return theirs.New == c.New })
	})
}

// maxMerges bounds how many steps that look right are put to git for one state.
const maxMerges = 3

// findState returns the step of the base that has all that a commit changes in a tree, or "".
func (s *search) findState(from object.ID, state *object.Commit) (object.ID, error) {
	to := state.Tree
	changes, err := s.store.Diff(from, to)
	if err != nil {
		return "", err
	}
	var candidates []int
	for _, c := range changes {
		if s.versions[c.Path] == nil && !s.mayBeMoved(c) {
			return "", nil
		}
		for _, v := range s.versions[c.Path] {
			if v.step >= s.had[state.ID] {
				candidates = append(candidates, v.step)
			}
		}
	}
	slices.Sort(candidates)
	merges := 0
	for _, step := range slices.Compact(candidates) {
		likeness, err := s.compare(changes, step)
		if likeness == alike {
			merges++
			likeness, err = s.confirm(from, to, step)
		}
		if err != nil || merges > maxMerges {
			return "", err
		}
		if likeness == same && !s.wasReverted(changes, step) {
			return s.steps[step].ID, nil
		}
	}
	return "", nil
}

// findCopy returns the step that changes just the files of one commit, and has its change, or "".
func (s *search) findCopy(c *object.Commit, changes []object.Change) (object.ID, error) {
	if len(changes) == 0 {
		return "", nil
	}
	for _, v := range s.versions[changes[0].Path] {
		step := s.steps[v.step]
		if v.step < s.had[c.ID] || len(step.Changes) != len(changes) || slices.ContainsFunc(changes, func(c object.Change) bool { return s.at(c.Path, v.step).step != v.step }) {
			continue
		}
		likeness, err := s.compare(changes, v.step)
		if likeness == alike {
			before, _ := s.store.ParentTree(c) // its changes came from there
			likeness, err = s.confirm(before, c.Tree, v.step)
		}
		if err != nil || likeness == same && !s.wasReverted(changes, v.step) {
			return step.ID, err
		}
	}
	return "", nil
}

// at returns the base's version of a file after a step. Its step is -1 if the base had not changed it yet.
func (s *search) at(path string, step int) version {
	versions := s.versions[path]
	if i, _ := slices.BinarySearchFunc(versions, step+1, func(v version, step int) int { return v.step - step }); i > 0 {
		return versions[i-1]
	}
	return version{step: -1}
}

type likeness int

const (
	different likeness = iota
	alike              // only a merge can tell
	same
)

// compare takes a cheap look at whether the base has some changes after a step.
func (s *search) compare(changes []object.Change, step int) (likeness, error) {
	var unequal []object.Change
	verdict, evidence := same, false
	for _, c := range changes {
		switch v := s.at(c.Path, step); {
		case v.step < 0 && s.versions[c.Path] != nil:
			return different, nil
		case v.step >= 0 && v.New == c.New:
			evidence = true
		case !v.New.Exists(): // it may have been renamed
			verdict = alike
		default:
			verdict, evidence, unequal = alike, true, append(unequal, c)
		}
	}
	for _, c := range unequal {
		if ok, err := s.hasLines(c, s.at(c.Path, step).New); !ok {
			return different, err
		}
	}
	if !evidence && len(changes) > 1 {
		return different, nil
	}
	return verdict, nil
}

// hasLines reports whether a version of a file has the lines that a change
// brings or, if it brings none, lacks one that it removes.
func (s *search) hasLines(c object.Change, theirs object.Entry) (bool, error) {
	texts, ok, err := s.store.Texts(c.Old, c.New, theirs)
	if !ok {
		return false, err
	}
	before, after, text := texts[0], texts[1], texts[2]
	if brought := linediff.Missing(after, before); len(brought) > 0 {
		return len(linediff.Missing(brought, text)) == 0, nil
	}
	removed := linediff.Missing(before, after)
	return len(removed) == 0 || len(linediff.Missing(removed, text)) > 0, nil
}

// confirm asks git whether the change from one tree to another adds nothing to a
// step. Lines that the base changed just beside it make that a conflict, so it
// also asks whether the change, made on the step's parent, gives the step.
func (s *search) confirm(from, to object.ID, step int) (likeness, error) {
	c, err := s.store.Commit(s.steps[step].ID)
	if err != nil {
		return different, err
	}
	before, err := s.store.ParentTree(c)
	for _, onto := range []object.ID{c.Tree, before} {
		var merged git.Merged
		if err == nil {
			merged, err = s.store.MergeTrees(from, onto, to)
		}
		if merged.Clean && merged.Tree == c.Tree {
			return same, nil
		}
	}
	return different, err
}

// wasReverted reports whether a later step put all the files back as they were before this one.
func (s *search) wasReverted(changes []object.Change, step int) bool {
	touched := slices.DeleteFunc(slices.Clone(changes), func(c object.Change) bool { return s.at(c.Path, step).step != step })
	if len(touched) == 0 {
		return false
	}
	return slices.ContainsFunc(s.versions[touched[0].Path], func(later version) bool {
		return later.step > step && !slices.ContainsFunc(touched, func(c object.Change) bool {
			undoing := s.at(c.Path, later.step)
			return undoing.step != later.step || undoing.New != s.at(c.Path, step).Old
		})
	})
}
