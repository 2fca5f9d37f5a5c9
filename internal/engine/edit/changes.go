package edit

import (
	"cmp"
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// Changes lists the commits and the hunks of the current branch. It changes nothing.
func Changes(ctx context.Context, t *txn.Txn, req request.Changes) (*report.Changes, error) {
	s, err := readSubject(ctx, t, req)
	if err != nil {
		return nil, err
	}
	r, err := startPlan(t, s)
	if err != nil {
		return nil, err
	}
	w, err := readWhole(ctx, t, s, r, req.Scope)
	if err != nil {
		return nil, err
	}
	return listChanges(t, s, r, w)
}

// whole is the whole change of a branch, which `changes` and `shape` must see alike.
type whole struct {
	trees shape.Trees
	// tip names it. With uncommitted work it is the id of a commit of that, which is never written.
	tip object.ID
	// last is the commit that the range ends on, once that is a straight line.
	last *object.Commit
	cut  func() (*shape.Change, error)
}

func readWhole(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, scope request.Scope) (w whole, err error) {
	if r.HasMerges() && t.Options.Linear == request.Off {
		return w, failure.Usage.Errorf("%s has merges, and a plan makes a straight line", t.Repo.Branch).
			Hint("leave out --no-linear")
	}
	if err := straighten(ctx, t, s, r); err != nil {
		return w, err
	}
	if err := tellOfLanded(t, s); err != nil {
		return w, err
	}
	end := t.Tip
	if r.Line != nil {
		end = r.Line.Tip
	}
	if w.last, err = t.Store.Commit(end); err != nil {
		return w, err
	}
	w.tip, w.trees = t.Tip, shape.Trees{Base: w.last.Tree, Tip: w.last.Tree, Work: w.last.Tree}
	if commits := r.Planner.Commits; len(commits) > 0 {
		if w.trees.Base, err = t.Store.ParentTree(commits[0]); err != nil {
			return w, err
		}
	}
	if scope.Uncommitted {
		if w.trees.Work, err = readWork(ctx, t, scope.Except); err != nil {
			return w, err
		}
		w.tip = workTip(t, w.trees.Tip, w.trees.Work)
	}
	w.cut = sync.OnceValues(func() (*shape.Change, error) { return shape.Cut(r.Planner, w.trees, originals(r)) })
	return w, nil
}

// originals lists the commits that a straight line was made of, or nil if it always was one.
func originals(r *ranges.Range) (all []shape.Original) {
	if r.Line == nil {
		return nil
	}
	for _, c := range r.Original {
		all = append(all, shape.Original{Commit: c, Holder: holderOf(r, c)})
	}
	return all
}

// holderOf returns the commit of the straight line that has the work of one of the user's, or nil.
func holderOf(r *ranges.Range, c *object.Commit) *object.Commit {
	if own := r.InPlan(c.ID); own != nil {
		return own
	}
	for _, e := range r.Line.Events {
		if e.Kind == linear.Folded && e.Commit.ID == c.ID {
			return r.InPlan(e.Into.ID)
		}
	}
	return nil
}

const codeLandedLeftOut advice.Code = "landedLeftOut"

// tellOfLanded names the first commits of the branch, if the range starts above them because the trunk has their work.
func tellOfLanded(t *txn.Txn, s subject) error {
	b := s.snapshot.Subject
	if t.Options.UpdateRefs == request.On {
		b = b.Bottom()
	}
	if b.Landed.Through == "" {
		return nil
	}
	landed := s.snapshot.Graph.Reach(b.Landed.Through)
	commits, err := t.Store.Commits(slices.DeleteFunc(slices.Clone(b.Commits), func(id object.ID) bool {
		return s.inRange[id] || !landed[id] || s.snapshot.Graph.IsMerge(id)
	}))
	if err != nil || len(commits) == 0 {
		return err
	}
	var labels []string
	for _, c := range commits {
		labels = append(labels, c.Label())
	}
	t.User.Notify(codeLandedLeftOut.Noticef("already in %s, and so no part of the changes: %s",
		b.Trunk.Name, phrase.Some(labels)).Next("to leave the branch only what has not landed", advice.Zerg("sync")))
	return nil
}

func workTip(t *txn.Txn, committed, work object.ID) object.ID {
	if work == committed {
		return t.Tip
	}
	return t.Store.Throwaway(work, "uncommitted work", t.Tip).ID
}

// readWork returns the work tree as a tree, which only the store has.
func readWork(ctx context.Context, t *txn.Txn, except []string) (tree object.ID, err error) {
	dir, err := t.Space.Dir("work")
	if err != nil {
		return "", err
	}
	var excepted []os.FileInfo
	for _, name := range except {
		if info, err := os.Stat(name); err == nil {
			excepted = append(excepted, info)
		}
	}
	unmerged := git.Go(func() ([]string, error) { return t.Repo.Unmerged(ctx) })
	err = t.Store.Lend(nil, func(repo *git.Repo) (err error) {
		tree, err = repo.FilesTree(ctx, dir, func(path string) bool { return isNoWork(t.Repo, path, excepted) })
		return err
	})
	if paths, _ := unmerged(); len(paths) > 0 {
		return "", failure.Failed.Errorf("there are unresolved conflicts in %s", phrase.Some(paths)).
			Next("resolve them, and stage each file with", advice.Git("add").Needing("FILE"))
	}
	return tree, err
}

const objectStart = `\A\s*(` + "```" + `\w*\s*)?\{\s*`

var (
	startsWithTip     = phrase.Pattern(objectStart + `"tip"\s*:\s*"[0-9a-f]{7}`)
	startsAsListing   = phrase.Pattern(`\A\S+ on \S+: \d+ commits?.*, \d+ hunks?\s+tip [0-9a-f]{7}`)
	startsWithCommits = phrase.Pattern(objectStart + `"commits"\s*:`)
)

// isNoWork recognises the untracked files that come of using these commands: the lock's marker, a
// saved list of changes and a plan. They must neither be committed, nor make a plan stale.
func isNoWork(repo *git.Repo, name string, excepted []os.FileInfo) bool {
	if isMarker, _ := path.Match(".gsd/specs/*/.lock", name); isMarker {
		return true
	}
	name = filepath.Join(repo.WorkTree, name)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if slices.ContainsFunc(excepted, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
		return true
	}
	f, err := os.Open(name)
	if err != nil {
		return false // git says what is wrong with it
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 1024))
	text, _ := textfile.Decode(head)
	if !startsWithCommits().MatchString(text) {
		return startsWithTip().MatchString(text) || startsAsListing().MatchString(text)
	}
	// Other files start like that too, so this one must be a plan throughout.
	rest, _ := io.ReadAll(io.LimitReader(f, shape.MaxSize))
	text, _ = textfile.Decode(append(head, rest...))
	_, err = shape.Parse(text)
	return err == nil
}

func listChanges(t *txn.Txn, s subject, r *ranges.Range, w whole) (*report.Changes, error) {
	change, err := w.cut()
	if err != nil {
		return nil, err
	}
	edited := editedPaths(s, r, change)
	commits := slices.DeleteFunc(slices.Clone(r.Original), func(c *object.Commit) bool {
		return c.IsMerge() && r.InPlan(c.ID) == nil && len(edited[c.ID]) == 0
	})
	list := &report.Changes{
		Tip: string(w.tip), Branch: t.Repo.Branch, Base: s.base.Name, Merges: len(r.Original) - len(commits),
		Hunks: []report.Hunk{},
	}
	if list.Commits, err = listCommits(t, r, change, commits, edited); err != nil {
		return nil, err
	}
	list.References = referencesOf(worthKeeping(s, r, func(c *object.Commit) bool { return !change.Cancelled(c) }))
	for _, h := range change.Hunks {
		hunk := report.Hunk{
			ID: h.ID, Path: h.Path(), Diff: h.Diff(), Commits: []string{},
			Uncommitted: h.Uncommitted(), Generated: h.Generated(),
		}
		makers := change.Makers(h)
		for _, c := range commits {
			if makers[c.ID] {
				hunk.Commits = append(hunk.Commits, string(c.ID))
			}
		}
		list.Hunks = append(list.Hunks, hunk)
	}
	return list, nil
}

// editedPaths gives, for each merge, the files in which it has edits of its own.
func editedPaths(s subject, r *ranges.Range, change *shape.Change) map[object.ID][]string {
	if r.Line == nil {
		return nil
	}
	paths := map[object.ID][]string{}
	for _, e := range r.Line.Events {
		if e.Kind == linear.Edited {
			paths[e.Commit.ID] = append(paths[e.Commit.ID], e.Paths...)
		}
	}
	for _, h := range change.Hunks {
		for id := range change.Makers(h) {
			if s.snapshot.Graph.IsMerge(id) {
				paths[id] = append(paths[id], h.Path())
			}
		}
	}
	return paths
}

func listCommits(
	t *txn.Txn, r *ranges.Range, change *shape.Change, commits []*object.Commit, edited map[object.ID][]string,
) ([]report.ChangeCommit, error) {
	// The paths are those that a plan gets by naming the commit.
	asPlanned := make([]*object.Commit, len(commits))
	for i, c := range commits {
		asPlanned[i] = cmp.Or(r.InPlan(c.ID), c)
	}
	files, err := t.Store.Changes(asPlanned)
	if err != nil {
		return nil, err
	}
	listed := make([]report.ChangeCommit, len(commits))
	for i, c := range commits {
		listed[i] = report.ChangeCommit{
			ID: string(c.ID), Message: strings.TrimSpace(c.Text()), Author: c.AuthorText(),
			Paths: append([]string{}, object.Paths(files[i])...), Merge: c.IsMerge(), Dissolved: r.InPlan(c.ID) == nil,
		}
		switch holder := holderOf(r, c); {
		case !listed[i].Dissolved:
			listed[i].Cancelled, listed[i].CancelledPaths = change.Cancelled(holder), change.CancelledPaths(holder)
		case c.IsMerge():
			listed[i].Paths = slices.Compact(slices.Sorted(slices.Values(edited[c.ID])))
		case holder != nil:
			listed[i].Into = string(holder.KnownAs())
		}
	}
	return listed, nil
}
