package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// DropPaths removes from every commit what the branch did to some paths: files,
// directories or globs, relative to [Options.Dir]. The files in the work tree stay
// as they are. [Result.Remains] says where the old contents can still be found.
func DropPaths(ctx context.Context, opts Options, paths []string) (*Result, error) {
	if err := checkDropOptions(opts); err != nil {
		return nil, err
	}
	if len(paths) == 0 || slices.Contains(paths, "") {
		return nil, failure.Usage.Errorf("no path is named").Hint("see: git zerg help rewrite drop")
	}
	return run(ctx, CommandDrop, opts, func(r *rewrite) error {
		bases, err := r.bases(ctx)
		if err != nil {
			return err
		}
		files, err := r.changedFiles(ctx, paths, bases)
		if err == nil {
			err = r.warnIfChangedBelow(ctx, paths)
		}
		if err != nil {
			return err
		}
		maker, err := r.lineMaker()
		if err != nil {
			return err
		}
		line, err := maker.Retree(r.planner.Commits, nil, func(c *object.Commit) (object.ID, error) { return r.withFilesOf(c.Tree, bases[c.ID].Tree, files) })
		if err != nil {
			return err
		}
		r.files, r.listsRemains, r.reasons.emptied = indexFollows, true, "it changed nothing but "+phrase.Some(paths)
		return r.restate(line)
	})
}

// refusePath is the error for one of paths that the branch does not change. It names --update-refs if a branch below does.
func (r *rewrite) refusePath(ctx context.Context, path string, paths []string) error {
	c, err := r.changedBelow(ctx, []string{path})
	switch {
	case err != nil:
		return err
	case c != nil:
		return failure.Usage.Errorf("no commit of %s changes %s; %s, on a branch below, does", r.repo.Branch, path, c.Label()).
			Hint("to drop it from the whole stack, run: %s", dropFromStack(paths))
	}
	return failure.Usage.Errorf("no commit of %s changes %s", r.repo.Branch, path).
		Hint("see what they change with: git log --stat %s", phrase.Quote(r.baseRevision()+".."))
}

// warnIfChangedBelow tells of a branch below that keeps its changes to the paths.
func (r *rewrite) warnIfChangedBelow(ctx context.Context, paths []string) error {
	c, err := r.changedBelow(ctx, r.fromTop(paths))
	if c != nil {
		r.warnf("%s, on a branch below, changes those paths too, and stays as it is; to drop them from the whole stack, run: %s", c.Label(), dropFromStack(paths))
	}
	return err
}

func dropFromStack(paths []string) string {
	command := "git zerg rewrite drop --update-refs --path --"
	for _, path := range paths {
		command += " " + phrase.Quote(path)
	}
	return command
}

// bases gives, for each commit of the range, the newest commit of the base that it has.
func (r *rewrite) bases(ctx context.Context) (map[object.ID]*object.Commit, error) {
	bases := map[object.ID]*object.Commit{}
	for _, c := range r.planner.Commits {
		var below []object.ID
		for _, parent := range c.Parents {
			if base, inRange := bases[parent]; !inRange {
				below = append(below, parent)
			} else if base.ID != "" && !slices.Contains(below, base.ID) {
				below = append(below, base.ID)
			}
		}
		newest, err := r.repo.Newest(ctx, below)
		if bases[c.ID] = (&object.Commit{}); err == nil && len(newest) > 0 { // a root commit has none
			bases[c.ID], err = r.store.Commit(newest[0])
		}
		if err != nil {
			return nil, err
		}
	}
	return bases, nil
}

// changedFiles lists the files at or below some paths that the branch changes.
func (r *rewrite) changedFiles(ctx context.Context, paths []string, bases map[object.ID]*object.Commit) (files []string, err error) {
	changes, err := r.store.Changes(r.planner.Commits)
	for i, c := range r.planner.Commits {
		if c.IsMerge() && err == nil {
			changes[i], err = r.store.Diff(bases[c.ID].Tree, c.Tree)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, path := range r.fromTop(paths) {
		selected := planner.Select(slices.Concat(changes...), path)
		if len(selected) == 0 {
			return nil, r.refusePath(ctx, path, paths)
		}
		files = append(files, selected...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// withFilesOf returns a tree with some files as another tree has them.
func (r *rewrite) withFilesOf(tree, source object.ID, files []string) (_ object.ID, err error) {
	changes := make([]object.Change, len(files))
	for i, path := range files {
		changes[i].Path = path
		if changes[i].New, err = r.store.Find(source, path); err != nil {
			return "", err
		}
	}
	return r.store.Edit(tree, changes)
}
