package land

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// lowestCarried is the lowest branch that lands in a step's pull request, and not in one of its own.
func (v View) lowestCarried(s Step) *stack.Branch {
	return s.Branch.LowestCarried(func(lower *stack.Branch) bool {
		isLower := func(other Step) bool { return other.Branch == lower }
		return lower.Remote.Name != s.Pull.Base && !slices.ContainsFunc(v.Open, isLower)
	})
}

// ToSync names the branches that must move for a pull request to catch up, bottom first. The step's own is last.
// A sync puts each on its parent's tip. So this refuses if a parent is not as the pull request has it:
// what nobody has seen would be pushed, and merged.
func (v View) ToSync(ctx context.Context, s Step) ([]string, error) {
	names := []string{s.Name}
	for b, lowest := s.Branch, v.lowestCarried(s); b != lowest; b = b.Parent {
		lower := b.Parent
		if !lower.Movable() {
			return nil, failure.NeedsWork.Errorf("%s has the commits of %s, which is not yours to sync",
				v.Ref(s), lower.Name).
				Next("once that one has caught up", v.opts.Call.Sync(), v.push())
		}
		tips := v.syncedFrom(lower)
		if offered, err := v.hasOneOf(ctx, s, tips); err != nil {
			return nil, err
		} else if !offered || !slices.Contains(tips, b.Fork) {
			return nil, failure.Moved.Errorf("%s needs a sync, which would add to it what %s has changed here",
				v.Ref(s), lower.Name).
				Next("to push that too", v.opts.Call.Sync(), v.push())
		}
		names = slices.Insert(names, 0, lower.Name)
	}
	return names, nil
}

func (v View) hasOneOf(ctx context.Context, s Step, commits []object.ID) (bool, error) {
	for _, id := range commits {
		if has, err := v.Repo.Contains(ctx, []object.ID{s.Pull.Commit()}, id); has || err != nil {
			return has, err
		}
	}
	return false, nil
}

// isOnlySynced reports whether nothing but syncs lie between a pull request and its branch.
func (v View) isOnlySynced(s Step) bool {
	return slices.Contains(v.syncedFrom(s.Branch), s.Pull.Commit())
}

// syncedFrom lists a branch's tip, and the earlier ones from which only syncs lead to it that took in no one's commits.
func (v View) syncedFrom(b *stack.Branch) []object.ID {
	tips := []object.ID{b.Tip}
	for _, step := range v.Snapshot.Past(b).InForce() {
		if step.To == tips[len(tips)-1] && step.Kind == past.Sync && step.TookIn == "" {
			tips = append(tips, step.From)
		}
	}
	return tips
}
