// Package past owns what git-zerg remembers of a ref: what each operation made of a branch, and
// where a remote's branch has been seen.
//
// The records are ids in plain files. So they keep no object alive, no push carries them, and
// they outlive the operation log, the reflogs and `git gc`. An id may name an object that is gone.
package past

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Kind says what a step did, as far as that matters afterwards. Most rewrites have none.
type Kind string

// The kinds.
const (
	// Sync brought in other people's work, which is theirs again if the step is taken back.
	Sync Kind = "sync"
	// Drop removed work on purpose.
	Drop Kind = "drop"
	// Move handed commits from one branch to another.
	Move Kind = "move"
	Undo Kind = "undo"
	// Push sent the tip to a remote.
	Push Kind = "push"
)

// Step is what one operation did to one branch.
type Step struct {
	// Operation is its id in the log. A step that moved no ref has none.
	Operation object.ID `json:"operation,omitempty"`
	Kind      Kind      `json:"kind,omitempty"`
	// From and To are the tips. One is empty if the branch was made or deleted.
	From object.ID `json:"from,omitempty"`
	To   object.ID `json:"to,omitempty"`
	// Replaced gives, for an old commit, the new one that holds its work.
	Replaced map[object.ID]object.ID `json:"replaced,omitempty"`
	// Dropped are the commits that the user removed, and Blobs the contents of files that went with them.
	Dropped []object.ID `json:"dropped,omitempty"`
	Blobs   []object.ID `json:"blobs,omitempty"`
	// Kept are the commits that the user chose to keep, when asked.
	Kept []object.ID `json:"kept,omitempty"`
	// Left are the commits of its old parent on which the branch stood, if the step gave it another.
	Left []object.ID `json:"left,omitempty"`
	// TookIn is the remote tip whose commits came in.
	TookIn object.ID `json:"tookIn,omitempty"`
	// Emptied is set if the branch had commits, and its base has all that is left of their changes.
	Emptied bool `json:"emptied,omitempty"`
	// Undoes are the operations that this one took back.
	Undoes []object.ID `json:"undoes,omitempty"`

	// Undone is set if an undo has taken the step back, and no other has redone it.
	Undone bool `json:"-"`
}

// Steps are those of a branch, newest first.
type Steps []Step

// Read returns the steps of a branch. names are its name, and then any that it had before.
func Read(repo *git.Repo, names ...string) (steps Steps) {
	for _, name := range names {
		steps = append(steps, readLines[Step](fileOf(repo, git.BranchPrefix+name))...)
	}
	return steps.withUndone()
}

// withUndone marks what was taken back. It also removes a step that a crash left written twice.
func (steps Steps) withUndone() (marked Steps) {
	undone, first := git.CommitSet{}, map[object.ID]int{}
	for i, s := range steps {
		first[s.Operation] = i
	}
	for i, s := range steps {
		if s.Operation != "" && first[s.Operation] != i {
			continue
		}
		if s.Undone = undone[s.Operation]; !s.Undone {
			for _, id := range s.Undoes {
				undone[id] = id != ""
			}
		}
		marked = append(marked, s)
	}
	return marked
}

// InForce returns the steps that have not been undone.
func (steps Steps) InForce() Steps {
	return slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return s.Undone })
}

// Replacements gives, for each commit that was replaced, the newest one that holds its work.
func (steps Steps) Replacements() map[object.ID]object.ID {
	now := map[object.ID]object.ID{}
	for _, s := range steps.InForce() {
		ends := map[object.ID]object.ID{}
		for old, next := range s.Replaced {
			if ends[old] = next; now[next] != "" {
				ends[old] = now[next]
			}
		}
		for old, end := range ends {
			if now[old] == "" {
				now[old] = end
			}
		}
	}
	return now
}

// Verdicts holds true for a commit or blob that the user wants, and false for one that they have removed.
type Verdicts map[object.ID]bool

// Keeps reports whether the user has said that they want a commit or blob.
func (v Verdicts) Keeps(id object.ID) bool { return v[id] }

// Drops reports whether the user has removed a commit or blob.
func (v Verdicts) Drops(id object.ID) bool {
	wanted, known := v[id]
	return known && !wanted
}

// Verdicts returns the user's last word on each commit and blob that has had one.
func (steps Steps) Verdicts() Verdicts {
	verdicts := Verdicts{}
	for _, s := range slices.Backward(steps.InForce()) {
		for _, id := range slices.Concat(s.Dropped, s.Blobs) {
			verdicts[id] = false
		}
		for _, id := range s.Kept {
			verdicts[id] = true
		}
	}
	return verdicts
}

// Add records a step of a branch.
func Add(repo *git.Repo, branch string, s Step) error {
	return appendLine(fileOf(repo, git.BranchPrefix+branch), s.Bounded(), withoutOldest)
}

// maxIDs bounds each list of a step. Its tips stand for all that a longer one leaves out.
const maxIDs = 500

// Bounded returns the step with its lists cut to the size that is stored.
func (s Step) Bounded() Step {
	s.Dropped, s.Blobs = s.Dropped[:min(len(s.Dropped), maxIDs)], s.Blobs[:min(len(s.Blobs), maxIDs)]
	if len(s.Replaced) <= maxIDs {
		return s
	}
	some := map[object.ID]object.ID{}
	for _, old := range slices.Sorted(maps.Keys(s.Replaced))[:maxIDs] {
		some[old] = s.Replaced[old]
	}
	s.Replaced = some
	return s
}

// withoutOldest makes room in a full file. What the user has decided goes last.
func withoutOldest(newest, oldest []Step) []Step {
	var decided Step
	verdicts := Steps(slices.Concat(newest, oldest)).withUndone().Verdicts()
	for _, s := range oldest {
		for _, id := range slices.Concat(s.Dropped, s.Kept) {
			if verdicts.Drops(id) {
				decided.Dropped = append(decided.Dropped, id)
			} else if verdicts[id] {
				decided.Kept = append(decided.Kept, id)
			}
		}
		decided.Blobs = append(decided.Blobs, slices.DeleteFunc(s.Blobs, func(id object.ID) bool {
			return !verdicts.Drops(id)
		})...)
	}
	return append(newest, decided.Bounded())
}
