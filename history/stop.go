package history

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// ConflictError is the error of an operation that has stopped at a conflict. It is an [ErrConflict].
type ConflictError struct {
	// Result has the outcome [Stopped], [Paused] or [Previewed], and the Conflict.
	Result *Result
	err    error
}

func (e *ConflictError) Error() string { return e.err.Error() }

// Unwrap returns the error with the message and the hints.
func (e *ConflictError) Unwrap() error { return e.err }

// inOtherStack marks an error that arose outside the current branch's stack.
type inOtherStack struct{ error }

func (e inOtherStack) Unwrap() error { return e.error }

// stop ends a run at a conflict: it stores the operation and, if asked to, puts the conflict in the work tree.
func (s *session) stop(ctx context.Context, conflict *merge.Unsettled, cause error) error {
	described, err := s.describeConflict(conflict)
	if err != nil {
		return err
	}
	files, err := s.ownWorkTree().Explain(conflict.Sides, conflict.Tree, described.names(), conflict.Conflicts)
	if err != nil {
		return err
	}
	described.Files = exportFiles(files, false)
	result := newResult(s.result.Command, s.opts.DryRun)
	result.Branch, result.Base, result.OldTip, result.NewTip = s.result.Branch, s.result.Base, s.result.OldTip, s.result.OldTip
	result.Conflict, result.Warnings = described, s.result.Warnings
	report := failure.Conflict.Errorf("%s", described.text())
	if explained, ok := errors.AsType[*pickConflict](cause); ok {
		report = failure.Conflict.Errorf("%s", explained.text)
	}
	if s.opts.DryRun {
		return &ConflictError{result, notChanged(report.Hint("without --dry-run, you can resolve it and go on"), s.repo.Branch)}
	}
	s.fillOperation()
	if s.opts.Resolve {
		err := s.pause(ctx, conflict)
		if err == nil {
			result.Outcome, described.Files = Paused, exportFiles(files, true)
			return &ConflictError{result, report.Hint("resolve it in your work tree and stage the files, then run `git zerg continue`").
				Hint("no branch has moved; to put all back, run `git zerg abort`")}
		}
		if !s.op.resumed {
			_ = s.writeOperation(stoppedFile) // so that `resolve` works once the way is clear
		}
		return failure.WithHint(err, "it stopped at a %s", report.Error())
	}
	result.Outcome = Stopped
	report = report.Hint("to resolve it in your work tree, run `git zerg resolve`")
	if _, elsewhere := errors.AsType[inOtherStack](cause); elsewhere {
		report = report.Hint("to leave that stack for later, and catch up only this one, run: git zerg sync")
	}
	if explained, ok := errors.AsType[*pickConflict](cause); ok {
		report = explained.byHand(report)
	}
	if err := s.writeOperation(stoppedFile); err != nil {
		return err
	}
	return &ConflictError{result, notChanged(report, s.repo.Branch)}
}

// pause puts a conflict in the work tree.
func (s *session) pause(ctx context.Context, conflict *merge.Unsettled) error {
	tree := s.ownWorkTree()
	tip, err := s.store.Commit(s.tip)
	if err != nil {
		return err
	}
	ours, theirs := conflict.Between[0].Name, conflict.Between[1].Name
	scene, err := tree.Prepare(ctx, tip.Tree, conflict, [2]string{ours, theirs})
	if err != nil {
		return s.explainInTheWay(s.repo, err)
	}
	// HEAD has our side, so that `git diff` and `git checkout --ours` show what they do in a merge.
	head, err := s.store.Commit(s.refs[git.BranchPrefix+conflict.Branch].ID)
	if err != nil {
		return err
	}
	if head.Tree != conflict.Ours {
		head = s.store.Throwaway(conflict.Ours, "git zerg: "+ours, head.ID)
	}
	s.op.Scene, s.op.Shown, scene.Head = scene, false, head.ID
	if err := s.savePaused(ctx); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(s.repo.GitDir, stoppedFile)) // the paused one comes first anyway
	if err := tree.Show(context.WithoutCancel(ctx), scene); err != nil {
		return failure.WithHint(err, "no branch has moved; to put all back, run `git zerg abort`")
	}
	s.op.Shown = true
	return s.writeOperation(git.PausedFile)
}

func (s *session) describeConflict(conflict *merge.Unsettled) (*Conflict, error) {
	c := &Conflict{Branch: conflict.Branch, Paths: conflict.Paths(), Ours: []Commit{}, Theirs: []Commit{}}
	c.OursName, c.TheirsName = conflict.Between[0].Name, conflict.Between[1].Name
	for i, side := range []*[]Commit{&c.Ours, &c.Theirs} {
		commits, err := s.store.Commits(conflict.Between[i].Commits)
		if err != nil {
			return nil, err
		}
		changes, err := s.store.Changes(commits)
		if err != nil {
			return nil, err
		}
		for n, commit := range commits {
			if len(commits) == 1 || slices.ContainsFunc(changes[n], func(change object.Change) bool { return concerns(change, conflict.Conflicts) }) {
				*side = append(*side, exportOld(commit))
			}
		}
	}
	s.op.Conflict = c
	return c, nil
}

func (c *Conflict) names() [2]string { return [2]string{c.OursName, c.TheirsName} }

// exportFiles gives the commands only for a conflict that is in the work tree, where they work.
func exportFiles(files []worktree.File, paused bool) []ConflictFile {
	all := make([]ConflictFile, len(files))
	for i, f := range files {
		all[i] = ConflictFile{Path: f.Path, Kind: ConflictKind(f.Kind), Reason: f.Reason, Markers: f.Markers}
		if paused {
			all[i].TakeOurs, all[i].TakeTheirs = f.Take[0], f.Take[1]
		}
	}
	return all
}

// concerns reports whether a change is to one of the files that did not merge, under whatever name.
func concerns(c object.Change, files []git.Unresolved) bool {
	return slices.ContainsFunc(files, func(u git.Unresolved) bool {
		return c.Path == u.Path || c.Old.Exists() && c.Old == u.Base || c.New.Exists() && (c.New == u.Ours || c.New == u.Theirs)
	})
}

func (c *Conflict) text() string {
	where := "a renamed folder"
	if len(c.Paths) > 0 {
		where = phrase.Some(c.Paths)
	}
	return "conflict in " + where + ", between " + c.OursName + " and " + c.TheirsName
}
