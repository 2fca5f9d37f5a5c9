package history

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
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
		files, err := r.changedFiles(r.fromTop(paths), bases)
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
		r.files, r.reasons.emptied = indexFollows, "it changed nothing but "+phrase.Some(paths)
		if err := r.restate(line); err != nil {
			return err
		}
		return r.findRemains(ctx)
	})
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
func (r *rewrite) changedFiles(paths []string, bases map[object.ID]*object.Commit) (files []string, err error) {
	changes, err := r.store.Changes(r.planner.Commits)
	for i, c := range r.planner.Commits {
		if c.IsMerge() && err == nil {
			changes[i], err = r.store.Diff(bases[c.ID].Tree, c.Tree)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		selected := planner.Select(slices.Concat(changes...), path)
		if len(selected) == 0 {
			return nil, failure.Usage.Errorf("no commit of %s changes %s", r.repo.Branch, path).
				Hint("see what they change with: git log --stat %s", phrase.Quote(r.baseRevision()+".."))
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

// findRemains lists what still holds the old commits, in the order in which to clear it:
// the reflog goes last, since it is how a push knows that they are yours to overwrite.
func (r *rewrite) findRemains(ctx context.Context) error {
	replaced := r.replaced()
	first := slices.IndexFunc(r.original, func(c *object.Commit) bool { return replaced[c.ID] })
	if first < 0 {
		return nil
	}
	holders, err := r.repo.RefsWith(ctx, r.original[first].ID)
	own := git.BranchPrefix + r.repo.Branch
	reflogs := "HEAD " + phrase.Quote(own)
	for _, ref := range holders {
		switch name, remote := strings.CutPrefix(ref, git.RemotePrefix); {
		case remote && (ref == r.refs[own].Upstream || strings.HasSuffix(ref, "/"+r.repo.Branch)):
			r.result.Remains = append(r.result.Remains, Remainder{"the remote branch " + name + ", so treat a secret as known, and change it", "git zerg pr"})
			reflogs += " " + phrase.Quote(ref)
		case ref != own || r.opts.ToBranch != "":
			r.result.Remains = append(r.result.Remains, Remainder{Where: ref + ", unless it moves too"})
		}
	}
	r.result.Remains = append(r.result.Remains,
		Remainder{"the log, for undo", "git zerg rewrite log --clear"},
		Remainder{"the reflog; clear it last, after any push", "git reflog expire --expire-unreachable=now " + reflogs + " && git gc --quiet --prune=now"})
	return err
}
