package edit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// dropPaths restates each commit with some paths as its base has them.
func dropPaths(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, paths []string) (*droppedPaths, error) {
	commits := r.Planner.Commits
	bases, err := basesOf(ctx, t, commits)
	if err != nil {
		return nil, err
	}
	changes, err := changesOf(t.Store, commits, bases)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, path := range fromTop(t.Repo, paths) {
		selected := planner.Select(changes, path)
		if len(selected) == 0 {
			return nil, refusePath(t, s, path, paths)
		}
		files = append(files, selected...)
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	below, err := changedBelow(t.Store, s, fromTop(t.Repo, paths))
	if err != nil {
		return nil, err
	}
	if below != nil {
		const text = "%s, on a branch below, changes those paths too, and stays as it is"
		t.User.Notify(codeChangedBelow.Noticef(text, below.Label()).
			Next("to drop them from the whole stack", dropFromStack(paths)))
	}
	aliases, err := findAliases(ctx, t, r, files)
	if err != nil {
		return nil, err
	}
	line, err := r.Maker().Retree(commits, nil, func(c *object.Commit) (object.ID, error) {
		others, err := aliases.in(t.Store, c)
		if err != nil {
			return "", err
		}
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, others))))
		return withFilesOf(t.Store, c.Tree, bases[c.ID].Tree, all)
	})
	if err != nil {
		return nil, err
	}
	r.Reasons.Emptied = "it changed nothing but " + phrase.Some(paths)
	r.Restate(line)
	r.Input.Paths = slices.Concat(files, aliases.paths())
	return &droppedPaths{fromTop(t.Repo, paths), r.Input.Paths}, nil
}

// refusePath is the error for one of paths that the branch does not change.
func refusePath(t *txn.Txn, s subject, path string, paths []string) error {
	c, err := changedBelow(t.Store, s, []string{path})
	switch {
	case err != nil:
		return err
	case c != nil:
		const problem = "no commit of %s changes %s; %s, on a branch below, does"
		return failure.Usage.Errorf(problem, t.Repo.Branch, path, c.Label()).
			Next("to drop it from the whole stack", dropFromStack(paths))
	}
	return failure.Usage.Errorf("no commit of %s changes %s", t.Repo.Branch, path).
		Next("see what they change with", advice.Git("log", "--stat", s.baseRevision+".."))
}

func dropFromStack(paths []string) advice.Command {
	return advice.Zerg("rewrite", "drop", "--update-refs", "--path", "--").With(paths...)
}

// basesOf gives, for each commit of a range, the newest commit of the base that it has.
func basesOf(ctx context.Context, t *txn.Txn, commits []*object.Commit) (map[object.ID]*object.Commit, error) {
	bases := map[object.ID]*object.Commit{}
	for _, c := range commits {
		var below []object.ID
		for _, parent := range c.Parents {
			if base, inRange := bases[parent]; !inRange {
				below = append(below, parent)
			} else if base.ID != "" && !slices.Contains(below, base.ID) {
				below = append(below, base.ID)
			}
		}
		newest, err := t.Repo.Newest(ctx, below)
		if bases[c.ID] = (&object.Commit{}); err == nil && len(newest) > 0 { // a root commit has none
			bases[c.ID], err = t.Store.Commit(newest[0])
		}
		if err != nil {
			return nil, err
		}
	}
	return bases, nil
}

// changesOf lists all that some commits change. For a merge, that is measured from its base.
func changesOf(
	store *odb.Store, commits []*object.Commit, bases map[object.ID]*object.Commit,
) ([]object.Change, error) {
	changes, err := store.Changes(commits)
	for i, c := range commits {
		if c.IsMerge() && err == nil {
			changes[i], err = store.Diff(bases[c.ID].Tree, c.Tree)
		}
	}
	return slices.Concat(changes...), err
}

// withFilesOf returns a tree with some files as another tree has them.
func withFilesOf(store *odb.Store, tree, source object.ID, files []string) (_ object.ID, err error) {
	changes := make([]object.Change, len(files))
	for i, path := range files {
		changes[i].Path = path
		if changes[i].New, err = store.Find(source, path); err != nil {
			return "", err
		}
	}
	return store.Edit(tree, changes)
}
