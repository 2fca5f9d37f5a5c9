package worktree

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Resolution returns the tree that the user has made of the conflict, and refuses one that is not finished.
func (t Tree) Resolution(ctx context.Context, s *Scene) (object.ID, error) {
	unmerged, err := t.Repo.Unmerged(ctx)
	if err != nil {
		return "", err
	}
	if len(unmerged) > 0 {
		return "", failure.Conflict.Errorf("not resolved yet: %s", phrase.Some(unmerged)).
			Hint("edit the files, then run: %s && git zerg continue", t.addCommand(unmerged))
	}
	edited, err := t.edited(ctx, s)
	if err != nil {
		return "", err
	}
	if len(edited) > 0 {
		return "", failure.Conflict.Errorf("changed and not staged: %s", phrase.Some(edited)).
			Hint("to make that part of the resolution, run: %s && git zerg continue", t.addCommand(edited))
	}
	tree, err := t.Repo.IndexTree(ctx)
	if err == nil {
		tree, err = t.withOwnFrom(s, tree, s.Marked)
	}
	if err == nil {
		err = t.checkMarkers(s, tree)
	}
	if err != nil {
		return "", err
	}
	return tree, t.Repo.RunRerere(ctx)
}

// edited lists the files that differ from the index, but for the user's own.
func (t Tree) edited(ctx context.Context, s *Scene) ([]string, error) {
	paths, err := t.Repo.Unstaged(ctx)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(s.Own, git.Name(path)) }), err
}

func (t Tree) addCommand(paths []string) string {
	command := "git add"
	if sparse, _ := t.Repo.Config.Bool("core.sparseCheckout", false); sparse {
		command += " --sparse"
	}
	command += " --"
	for _, path := range paths {
		if t.Repo.Prefix != "" || strings.ContainsAny(path, `*?[\:`) {
			path = ":(top,literal)" + path
		}
		command += " " + phrase.Quote(path)
	}
	return command
}

// checkMarkers refuses a conflict marker that neither side had as text of its own.
func (t Tree) checkMarkers(s *Scene, tree object.ID) error {
	var marked []string
	for _, path := range s.Conflicts {
		var counts [3]int
		for i, root := range []object.ID{tree, s.Ours, s.Theirs} {
			entry, err := t.Store.Find(root, string(path))
			if err != nil {
				return err
			}
			text, _, err := t.Store.Text(entry)
			if err != nil {
				return err
			}
			for _, line := range text {
				if line.IsConflictMarker() {
					counts[i]++
				}
			}
		}
		if counts[0] > counts[1]+counts[2] {
			marked = append(marked, string(path))
		}
	}
	if len(marked) > 0 {
		return failure.Conflict.Errorf("conflict markers are left in %s", phrase.Some(marked)).
			Hint("remove them, then run: %s && git zerg continue", t.addCommand(marked))
	}
	return nil
}
