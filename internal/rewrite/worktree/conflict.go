package worktree

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
)

// ConflictCheckout is a conflict as it is put in a work tree, and what is needed to take it out again.
//
// The work tree is ours to change only while HEAD is detached: that comes first
// on the way in, and last on the way out. So every step can be run again after a crash.
type ConflictCheckout struct {
	merge.Sides
	// Conflicts are the paths to resolve, and Marked is the merge with markers in them.
	Conflicts []git.Name `json:"conflicts"`
	Marked    object.ID  `json:"marked"`
	// Head is the commit at which HEAD is detached.
	Head object.ID `json:"head"`
	// Floor is set where the user may replace Head. HEAD is then in the checkout anywhere above this commit.
	Floor object.ID `json:"floor,omitempty"`
	// Index is the user's index as it was.
	Index object.ID `json:"index"`
	// Intents are its files from `git add -N`, which that tree lacks.
	Intents []git.Name `json:"intents,omitempty"`
	// Own are the files with uncommitted changes that stay in place. They are no part of the resolution.
	Own []git.Name `json:"own"`
	// Ignored are files and folders that were ignored, perhaps by a rule that the checkout lacks. They count as Own.
	Ignored []git.Name `json:"ignored,omitempty"`
	// Waiting, if set, is Index with the unstaged changes to the files that have to show the conflict.
	Waiting object.ID `json:"waiting,omitempty"`
	// WatchesReset is set once [git.Repo.WasReset] can be asked.
	WatchesReset bool `json:"watchesReset,omitempty"`

	shown  object.ID
	stages []git.Unresolved
}

// Prepare works out the checkout of a conflict, whose markers name the sides by labels. It changes nothing.
func (t Tree) Prepare(
	ctx context.Context, head object.ID, conflict *merge.Unsettled, labels [2]string,
) (s *ConflictCheckout, err error) {
	s = &ConflictCheckout{Sides: conflict.Sides, Conflicts: git.Names(conflict.Paths()), stages: conflict.Conflicts}
	if s.Marked, err = t.relabel(conflict.Merged, labels); err != nil {
		return nil, err
	}
	if err := t.saveIndex(ctx, s); err != nil {
		return nil, err
	}
	dirty, err := t.uncommitted(ctx, head)
	if err != nil {
		return nil, err
	}
	differs, err := t.Store.Diff(head, s.Marked)
	if err != nil {
		return nil, err
	}
	unstaged, err := t.Repo.Unstaged(ctx)
	if err != nil {
		return nil, err
	}
	needed := append(conflict.Paths(), object.Paths(differs)...)
	if err := t.refuseUnwatched(ctx, s.Index, needed); err != nil {
		return nil, err
	}
	if err := t.refuseDisplaced(ctx, head, differs); err != nil {
		return nil, err
	}
	ignored, err := t.losingTheirRule(ctx, needed)
	if err != nil {
		return nil, err
	}
	// A file that is needed shows the merge, unless it has no conflict and has unstaged changes.
	// Staged changes to it wait in Index, and unstaged ones in Waiting.
	untracked, err := t.Repo.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	waiting := t.takenIn(differs, untracked)
	for _, path := range dirty {
		isUnstaged := slices.Contains(unstaged, path)
		switch {
		case isUnstaged && s.isInConflict(path):
			waiting = append(waiting, path)
		case isUnstaged || !slices.Contains(needed, path):
			s.Own = append(s.Own, git.Name(path))
		}
	}
	submodules, err := t.submodulesAside(ctx, s, differs)
	if err != nil {
		return nil, err
	}
	s.Own = append(s.Own, git.Names(submodules)...)
	s.Ignored = git.Names(ignored)
	if s.shown, err = t.withOwnFrom(s, s.Marked, s.Index); err != nil {
		return nil, err
	}
	return s, t.tryShow(ctx, s, waiting)
}

// saveIndex fills in Index and Intents.
func (t Tree) saveIndex(ctx context.Context, s *ConflictCheckout) (err error) {
	if s.Index, err = t.Repo.IndexTree(ctx); err != nil {
		return err
	}
	intents, err := t.Repo.Intents(ctx)
	s.Intents = git.Names(intents)
	return err
}

// restoreIndex is the way back from [ConflictCheckout.before] to what saveIndex has saved.
func (t Tree) restoreIndex(ctx context.Context, s *ConflictCheckout) error {
	if err := t.setIndex(ctx, s.before(), s.Index); err != nil {
		return err
	}
	return t.restoreIntents(ctx, s)
}

func (t Tree) restoreIntents(ctx context.Context, s *ConflictCheckout) error {
	var intents []string
	for _, name := range s.Intents {
		if t.hasFile(string(name)) {
			intents = append(intents, string(name))
		}
	}
	return t.Repo.Intend(ctx, intents)
}

// submodulesAside lists those whose checkouts are not what the merge has. No update moves
// these, so `git add -A` would stage them, and take back someone's change to their pointers.
func (t Tree) submodulesAside(ctx context.Context, s *ConflictCheckout, differs []object.Change) ([]string, error) {
	paths, err := t.Repo.MovedSubmodules(ctx)
	for _, c := range differs {
		if c.Old.Mode == filemode.Submodule && !slices.Contains(paths, c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return s.isInConflict(path) || s.isOwn(path) || fileInPlaceOf(path, differs) != ""
	}), err
}

// tryShow fails where Show would. It fills in Waiting, for some files.
func (t Tree) tryShow(ctx context.Context, s *ConflictCheckout, waiting []string) (err error) {
	end := s.shown
	if len(waiting) > 0 {
		if s.Waiting, err = t.withFiles(ctx, s.Index, waiting); err != nil {
			return err
		}
		// Those files will be staged by then, so only the others can be in the way.
		back, err := t.Store.Diff(s.shown, s.Index)
		if err != nil {
			return err
		}
		if end, err = t.Store.Edit(s.shown, within(back, waiting)); err != nil {
			return err
		}
	}
	return t.Try(ctx, Update{From: s.Index, Files: end, Index: end})
}

// WaitingFiles lists the files whose unstaged changes are out of the work tree while the checkout is in it.
func (t Tree) WaitingFiles(s *ConflictCheckout) ([]string, error) {
	changes, err := t.Store.Diff(s.Index, s.before())
	return object.Paths(changes), err
}

// HiddenFiles lists those of them that the checkout does not have just the same.
func (t Tree) HiddenFiles(s *ConflictCheckout) ([]string, error) {
	waiting, waitingErr := t.WaitingFiles(s)
	differs, err := t.Store.Diff(s.before(), s.Marked)
	return object.Paths(within(differs, waiting)), cmp.Or(waitingErr, err)
}

// Restore is the command that writes some files as a tree or a commit has them.
func (t Tree) Restore(source object.ID, paths []string) advice.Command {
	return t.onPaths(advice.Git("restore", "-s", string(source)), paths...)
}

// before is the tree from which the files go to the checkout, and to which they return.
func (s *ConflictCheckout) before() object.ID { return cmp.Or(s.Waiting, s.Index) }

// Trees lists what the repository must keep for as long as the checkout is in use.
func (s *ConflictCheckout) Trees() []object.ID {
	trees := []object.ID{s.Base, s.Ours, s.Theirs, s.Marked, s.Index, s.Waiting, s.shown}
	return slices.DeleteFunc(trees, func(id object.ID) bool { return id == "" })
}

// relabel has the markers name the sides, where git named our throwaway commits.
func (t Tree) relabel(merged git.Merged, labels [2]string) (object.ID, error) {
	var files []object.Change
	for _, path := range merged.Paths() {
		entry, err := t.Store.Find(merged.Tree, path)
		if err != nil {
			return "", err
		}
		text, ok, err := t.Store.Text(entry)
		if err != nil {
			return "", err
		}
		if data := text.Bytes(); ok {
			for side, id := range merged.Labels {
				data = bytes.ReplaceAll(data, []byte(id), []byte(labels[side]))
			}
			blob := object.Entry{Mode: entry.Mode, ID: t.Store.PutBlob(data)}
			files = append(files, object.Change{Path: path, New: blob})
		}
	}
	return t.Store.Edit(merged.Tree, files)
}

// withOwnFrom returns a tree with the user's own files as another tree has them.
func (t Tree) withOwnFrom(s *ConflictCheckout, tree, source object.ID) (object.ID, error) {
	changes, err := t.ownChanges(s, tree, source)
	if err != nil {
		return "", err
	}
	return t.Store.Edit(tree, changes)
}

func (t Tree) ownChanges(s *ConflictCheckout, from, to object.ID) ([]object.Change, error) {
	changes, err := t.Store.Diff(from, to)
	return slices.DeleteFunc(changes, func(c object.Change) bool { return !s.isOwn(c.Path) }), err
}

// IsIn reports whether the work tree is still on the checkout's detached HEAD, or on a commit made there.
func (t Tree) IsIn(ctx context.Context, s *ConflictCheckout) (bool, error) {
	if s == nil || t.Repo.Branch != "" {
		return false, nil
	}
	head, err := t.Repo.ResolveCommit(ctx, "HEAD")
	if err != nil {
		return false, err
	}
	return t.Repo.Contains(ctx, []object.ID{head}, cmp.Or(s.Floor, s.Head))
}

// ShowReason is what HEAD's reflog says of [Tree.Show].
const ShowReason = "zerg resolve"

// Show puts a prepared checkout in the work tree.
func (t Tree) Show(ctx context.Context, s *ConflictCheckout) error {
	if err := t.Repo.DetachHead(ctx, s.Head, ShowReason); err != nil {
		return err
	}
	if err := t.setIndex(ctx, s.Index, s.before()); err != nil {
		return err
	}
	if err := t.switchTrees(ctx, s.before(), s.shown, git.IndexAndFiles); err != nil {
		return err
	}
	var files []string
	for _, u := range s.stages {
		if entry, _ := t.Store.Find(s.shown, u.Path); entry.IsFile() { // Prepare has read it
			files = append(files, u.Path)
		}
	}
	if err := t.Repo.WriteFiles(ctx, files); err != nil {
		return err
	}
	if err := t.Repo.SetStages(ctx, s.stages); err != nil {
		return err
	}
	s.WatchesReset = t.Repo.WatchForReset() == nil
	return t.Repo.RunRerere(ctx)
}

// setIndex changes the entries of the index that differ between two trees.
func (t Tree) setIndex(ctx context.Context, from, to object.ID) error {
	changes, err := t.Store.Diff(from, to)
	if err != nil || len(changes) == 0 {
		return err
	}
	return t.Repo.SetEntries(ctx, changes)
}

// Clear takes the checkout out of the work tree, with all that was done to resolve it.
func (t Tree) Clear(ctx context.Context, s *ConflictCheckout) error {
	if err := t.Repo.ClearRerere(ctx); err != nil {
		return err
	}
	tree, err := t.stageAll(ctx, s)
	if err != nil {
		return err
	}
	// `git add -A` takes in the user's own files too.
	own, err := t.ownChanges(s, tree, s.Index)
	if err == nil && len(own) > 0 {
		if err = t.Repo.SetEntries(ctx, own); err == nil {
			tree, err = t.Repo.IndexTree(ctx)
		}
	}
	if err != nil {
		return err
	}
	if tree, err = t.trackAgain(ctx, s, tree); err != nil {
		return err
	}
	if err := t.switchTrees(ctx, tree, s.before(), git.IndexAndFiles); err != nil {
		return err
	}
	t.Repo.StopWatchingForReset()
	return t.restoreIndex(ctx, s)
}

// trackAgain stages the files that were untracked and ignored during the pause, and are still as the checkout
// wrote them. They are in the way of the branch's, and hold nothing of the user's. It returns the index as a tree.
func (t Tree) trackAgain(ctx context.Context, s *ConflictCheckout, index object.ID) (object.ID, error) {
	back, err := t.Store.Diff(index, s.before())
	var paths []string
	for _, c := range back {
		if err == nil && !c.Old.Exists() && t.hasFile(c.Path) {
			var shown object.Entry
			if shown, err = t.Store.Find(s.Marked, c.Path); t.holds(c.Path, shown) {
				paths = append(paths, c.Path)
			}
		}
	}
	if err != nil || len(paths) == 0 {
		return index, err
	}
	if err := t.Repo.Stage(ctx, paths); err != nil {
		return "", err
	}
	return t.Repo.IndexTree(ctx)
}

// KeepBeside has Clear leave in place, as the user's own, the files outside the merge that
// were made or changed during the pause. It returns them.
func (t Tree) KeepBeside(ctx context.Context, s *ConflictCheckout) ([]string, error) {
	tree, err := t.stageAll(ctx, s)
	if err != nil {
		return nil, err
	}
	changes, err := t.Store.Diff(tree, s.Index)
	if err != nil {
		return nil, err
	}
	entryIn := func(root object.ID, path string) object.Entry {
		entry, findErr := t.Store.Find(root, path)
		err = cmp.Or(err, findErr)
		return entry
	}
	beside := slices.DeleteFunc(changes, func(c object.Change) bool {
		tookASide := c.Old == entryIn(s.Ours, c.Path) || c.Old == entryIn(s.Theirs, c.Path)
		return s.isOwn(c.Path) || s.isInConflict(c.Path) || c.New != entryIn(s.Marked, c.Path) || tookASide
	})
	s.Own = append(s.Own, git.Names(object.Paths(beside))...)
	return object.Paths(beside), err
}

// stageAll stages the checkout's files as they are, and returns the index as a tree.
func (t Tree) stageAll(ctx context.Context, s *ConflictCheckout) (object.ID, error) {
	edited, strays, err := t.edited(ctx, s)
	if err == nil {
		err = t.Repo.Stage(ctx, append(edited, strays...))
	}
	if err != nil {
		return "", err
	}
	return t.Repo.IndexTree(ctx)
}

// Return puts HEAD back on a branch that it left at one commit. The branch is
// now at another if someone has moved it, and at none if it was deleted.
func (t Tree) Return(ctx context.Context, branch string, left, now object.ID) error {
	reason := "zerg: return to " + branch
	if now == "" {
		return t.Repo.DetachHead(ctx, left, reason)
	}
	ends, err := t.Store.Commits([]object.ID{left, now})
	if err == nil {
		err = t.switchTrees(ctx, ends[0].Tree, ends[1].Tree, git.IndexAndFiles)
	}
	if err != nil {
		return err
	}
	return t.Repo.AttachHead(ctx, branch, reason)
}
