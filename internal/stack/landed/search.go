package landed

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// search looks for a branch's changes among the steps of a base.
type search struct {
	*Finder
	own      []*object.Commit
	steps    []git.Landing
	versions map[string][]version // of each file that both have changed, oldest first
	// had counts, for each commit, the steps that are in its own history. None of those can be its landing.
	had map[object.ID]int
	// taken counts the steps up to the last that has landed a start of the branch. The rest can only land later.
	taken   int
	reverts map[int]bool // the steps that were found to take back work of the branch
	// isPrivate, if set, reports whether a commit has never left this clone.
	isPrivate func(object.ID) bool
}

type version struct {
	step int
	object.Change
}

func newSearch(f *Finder, steps []git.Landing, own []*object.Commit, changes []object.Change) *search {
	s := &search{Finder: f, own: own, steps: steps, versions: map[string][]version{}, had: map[object.ID]int{}}
	s.reverts = map[int]bool{}
	s.index(changes)
	for _, id := range f.graph.Below(object.IDs(own)) {
		s.had[id] = slices.IndexFunc(steps, func(step git.Landing) bool { return step.ID == id }) + 1
	}
	for _, c := range own {
		for _, parent := range c.Parents {
			s.had[c.ID] = max(s.had[c.ID], s.had[parent])
		}
	}
	return s
}

// index finds the base's versions of the files of some changes. A busy base changes far more than those.
func (s *search) index(changes []object.Change) {
	wanted := map[string]bool{}
	for _, c := range changes {
		if _, known := s.versions[c.Path]; !known {
			wanted[c.Path], s.versions[c.Path] = true, nil
		}
	}
	for i := 0; len(wanted) > 0 && i < len(s.steps); i++ {
		for _, c := range s.steps[i].Changes {
			if wanted[c.Path] {
				s.versions[c.Path] = append(s.versions[c.Path], version{i, c})
			}
		}
	}
}

// findPrefix finds the newest commit whose whole state has landed, and counts the commits up to it.
func (s *search) findPrefix(
	ctx context.Context, own []*object.Commit, changes [][]object.Change, found *Found,
) (int, error) {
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
		step, err := s.findState(ctx, base, own[:i+1])
		if err != nil {
			return 0, err
		}
		if step >= 0 {
			for _, id := range prefix {
				found.By[id] = s.steps[step].ID
			}
			found.Through, s.taken = c.ID, step+1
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

// mayBeMoved reports whether the base has a new file's very contents under another name,
// as after it renamed the folder.
func (s *search) mayBeMoved(c object.Change) bool {
	return !c.Old.Exists() && slices.ContainsFunc(s.steps, func(step git.Landing) bool {
		return slices.ContainsFunc(step.Changes, func(theirs object.Change) bool { return theirs.New == c.New })
	})
}

// maxMerges bounds how many steps that look right are put to git for one state.
const maxMerges = 3

// findState returns the step of the base that completes all that some commits change in a tree, or -1.
func (s *search) findState(ctx context.Context, from object.ID, commits []*object.Commit) (int, error) {
	state := commits[len(commits)-1]
	changes, err := s.store.Diff(from, state.Tree)
	if err != nil {
		return -1, err
	}
	s.index(changes)
	var candidates []int
	for _, c := range changes {
		if s.versions[c.Path] == nil && !s.mayBeMoved(c) {
			return -1, nil
		}
		for _, v := range s.versions[c.Path] {
			if v.step >= max(s.had[state.ID], s.taken) {
				candidates = append(candidates, v.step)
			}
		}
	}
	slices.Sort(candidates)
	merges := 0
	for _, step := range slices.Compact(candidates) {
		likeness, err := s.compare(changes, step)
		if likeness != different {
			if made, err := s.makesPart(changes, step); err != nil {
				return -1, err
			} else if !made {
				continue
			}
		}
		if likeness == alike {
			if merges++; merges > maxMerges {
				break
			}
			likeness, err = s.confirm(ctx, from, state.Tree, changes, step)
		}
		if err != nil {
			return -1, err
		}
		if likeness == same {
			if stands, err := s.stands(commits, changes, step); stands || err != nil {
				return step, err
			}
		}
	}
	return -1, nil
}

// findCopy returns the step that changes just the files of one commit, and makes its change, or "".
func (s *search) findCopy(ctx context.Context, c *object.Commit, changes []object.Change) (object.ID, error) {
	if len(changes) == 0 {
		return "", nil
	}
	for _, v := range s.versions[changes[0].Path] {
		step := s.steps[v.step]
		// What was reverted stays on the branch, so a commit that takes it back has to stay too.
		if v.step < s.had[c.ID] || len(step.Changes) != len(changes) || s.reverts[v.step] {
			continue
		}
		if made, err := s.makesAll(changes, v.step, false); err != nil {
			return "", err
		} else if !made {
			continue
		}
		likeness, err := s.compare(changes, v.step)
		if likeness == alike {
			before, _ := s.store.ParentTree(c) // its changes came from there
			likeness, err = s.confirm(ctx, before, c.Tree, changes, v.step)
		}
		if err != nil {
			return "", err
		}
		if likeness == same {
			if stands, err := s.stands([]*object.Commit{c}, changes, v.step); stands || err != nil {
				return step.ID, err
			}
		}
	}
	return "", nil
}

// stands reports whether a step that has made the changes of some commits counts as their landing.
func (s *search) stands(commits []*object.Commit, changes []object.Change, step int) (bool, error) {
	if reverted, err := s.wasReverted(changes, step); reverted || err != nil {
		return false, err
	}
	chance, err := s.mayBeChance(commits, changes, step)
	return !chance, err
}

// at returns the base's version of a file after a step. Its step is -1 if the base had not changed it yet.
func (s *search) at(path string, step int) version {
	versions := s.versions[path]
	byStep := func(v version, step int) int { return v.step - step }
	if i, _ := slices.BinarySearchFunc(versions, step+1, byStep); i > 0 {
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
			if evidence = true; !c.New.Exists() && s.addsOthers(v.step, changes) { // it may have been renamed
				verdict = alike
			}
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

// addsOthers reports whether a step adds a file that none of some changes does.
func (s *search) addsOthers(step int, changes []object.Change) bool {
	return slices.ContainsFunc(s.steps[step].Changes, func(theirs object.Change) bool {
		samePath := func(c object.Change) bool { return c.Path == theirs.Path }
		return !theirs.Old.Exists() && !slices.ContainsFunc(changes, samePath)
	})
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
func (s *search) confirm(ctx context.Context, from, to object.ID, changes []object.Change, step int) (likeness, error) {
	if hidden, err := s.driverHides(ctx, changes, step); hidden || err != nil {
		return different, err
	}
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

// driverHides reports whether the base lacks a change to a file that has a merge driver. Git
// cannot tell that: with merge=ours, no change adds anything.
func (s *search) driverHides(ctx context.Context, changes []object.Change, step int) (bool, error) {
	var lacking []string
	for _, c := range changes {
		v := s.at(c.Path, step)
		if v.New == c.New || !v.New.Exists() {
			continue
		}
		if made, err := s.relates(object.Change{Old: c.Old, New: v.New}, c, lineChange.includes); err != nil {
			return false, err
		} else if !made {
			lacking = append(lacking, c.Path)
		}
	}
	if len(lacking) == 0 {
		return false, nil
	}
	custom, err := s.repo.CustomMerges(ctx, lacking)
	return slices.ContainsFunc(lacking, func(path string) bool { return custom[path] }), err
}
