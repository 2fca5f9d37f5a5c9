package restack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// touch says what some entries would do that may settle, by the way, what the snapshot is in doubt about.
func (p Plan) touch(entries []Entry, current string) stack.Touch {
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
		for _, pair := range p.Written.Pairs() {
			touch.Copied[pair.Old] = true
		}
		if slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == current }) {
			touch.Replaced = p.Written.Replaced()
		}
	}
	return touch
}
