package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// askOfDoubts fails if some entries would settle, by the way, what the snapshot is in doubt about.
// Every plan passes through here, so no command has to remember to ask.
func (x *executor) askOfDoubts(ctx context.Context, p Plan, entries []Entry) error {
	touch := stack.Touch{Placed: map[string]bool{}, Copied: git.CommitSet{}}
	for _, entry := range entries {
		switch entry.End.(type) {
		case At:
			touch.Placed[entry.Name] = entry.Parent != ""
		case CatchUp, Pick, Assemble:
			touch.Placed[entry.Name] = true
		}
	}
	for _, id := range p.assembled() {
		touch.Copied[id] = true
	}
	if p.Carry {
		for _, b := range p.Above() {
			touch.Placed[b.Name] = true
		}
	}
	if p.Written != nil {
		for _, pair := range p.Written.pairs() {
			touch.Copied[pair.Old] = true
		}
		if slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == x.t.Repo.Branch }) {
			touch.Replaced = p.Written.Replaced()
		}
	}
	return x.snapshot.CheckDoubts(touch, advice.Again{}.Hint(ctx, "").Run...)
}
