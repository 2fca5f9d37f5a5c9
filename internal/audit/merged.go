package audit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// withoutMerged takes out of the findings the files that a person or a merge driver has merged,
// since either may make anything of a file. That takes git to tell, so it is asked last.
func (a *Auditor) withoutMerged(ctx context.Context, m Move, f Findings) (Findings, error) {
	byHand, err := a.mergedByHand(ctx, m)
	if err != nil {
		return f, err
	}
	found := slices.Concat(f.Foreign, f.Lost)
	free, err := a.repo.CustomMerges(ctx, found)
	if err != nil {
		return f, err
	}
	for _, path := range slices.Concat(byHand, m.Paths) {
		free[path] = true
	}
	// A conflict is under one name of a renamed file, and a finding may be under the other.
	if len(byHand) > 0 && m.Result != "" {
		renamed, err := a.missingFrom(found, m.Parent, m.Result)
		if err != nil {
			return f, err
		}
		for _, path := range renamed {
			if free[path] {
				continue
			}
			if free[path], err = a.isLikeOneOf(path, byHand, m); err != nil {
				return f, err
			}
		}
	}
	isFree := func(path string) bool { return free[path] }
	f.Foreign, f.Lost = slices.DeleteFunc(f.Foreign, isFree), slices.DeleteFunc(f.Lost, isFree)
	resolved, err := a.resolved(m)
	f.Back = slices.DeleteFunc(f.Back, func(path string) bool { return slices.Contains(resolved, path) })
	return f, err
}

// resolved lists the files that the user has had a hand in during this operation.
func (a *Auditor) resolved(m Move) ([]string, error) {
	paths := slices.Clone(m.Paths)
	for _, r := range m.Resolutions {
		merged, err := a.store.MergeTrees(r.Base, r.Ours, r.Theirs)
		if err != nil {
			return nil, err
		}
		edited, err := a.diff(Edit{merged.Tree, r.Tree})
		if err != nil {
			return nil, err
		}
		paths = slices.Concat(paths, merged.Paths(), object.Paths(edited))
	}
	return paths, nil
}

// mergedByHand adds to those the files that a merge commit has in another form than git would give them.
func (a *Auditor) mergedByHand(ctx context.Context, m Move) ([]string, error) {
	paths, err := a.resolved(m)
	if err != nil {
		return nil, err
	}
	for _, c := range m.Commits {
		if !c.IsMerge() {
			continue
		}
		merged, err := a.mergeAgain(ctx, c)
		if err != nil {
			return nil, err
		}
		edited, err := a.diff(Edit{merged.Tree, c.Tree})
		if err != nil {
			return nil, err
		}
		paths = slices.Concat(paths, merged.Paths(), object.Paths(edited))
	}
	return paths, nil
}

// mergeAgain returns what git makes of a merge's parents or, if it cannot merge them, the first.
func (a *Auditor) mergeAgain(ctx context.Context, c *object.Commit) (git.Merged, error) {
	if len(c.Parents) == 2 {
		_, err := a.repo.MergeBase(ctx, c.Parents[0], c.Parents[1:])
		if err == nil {
			return a.store.MergeCommits(c.Parents[0], c.Parents[1])
		} else if git.ExitCode(err) != 1 { // which means that they have no history in common
			return git.Merged{}, err
		}
	}
	first, err := a.store.ParentTree(c)
	return git.Merged{Tree: first}, err
}

// missingFrom returns those of paths that one of some trees lacks.
func (a *Auditor) missingFrom(paths []string, trees ...object.ID) (missing []string, err error) {
	for _, path := range paths {
		for _, tree := range trees {
			entry, err := a.store.Find(tree, path)
			if err != nil {
				return nil, err
			}
			if !entry.Exists() {
				missing = append(missing, path)
				break
			}
		}
	}
	return missing, nil
}

// isLikeOneOf reports whether a file may be one of some others by another name: no tree of the move has both.
func (a *Auditor) isLikeOneOf(path string, others []string, m Move) (bool, error) {
	trees := []object.ID{m.Parent, m.Result}
	for _, c := range m.Commits {
		trees = append(trees, c.Tree)
	}
	for _, other := range others {
		together := false
		for i := 0; !together && i < len(trees); i++ {
			missing, err := a.missingFrom([]string{path, other}, trees[i])
			if err != nil {
				return false, err
			}
			together = len(missing) == 0
		}
		if !together {
			return true, nil
		}
	}
	return false, nil
}
