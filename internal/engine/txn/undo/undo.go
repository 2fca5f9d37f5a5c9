// Package undo owns the operation log as the user sees it: it lists the log, clears it, and
// plans the change that takes operations back.
package undo

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
)

const codeNotUndone advice.Code = "notUndone"

// Plan takes back the branch's latest operation or, given an id, that one and all later ones.
func Plan(ctx context.Context, t *txn.Txn, req request.Undo) (plan txn.Plan, err error) {
	entries, err := toUndo(ctx, t, req.ID)
	if err != nil || len(entries) == 0 {
		return plan, err
	}
	updates, err := reverseAll(t.Refs, t.User, entries)
	if err != nil || len(updates) == 0 && !slices.ContainsFunc(entries, oplog.Entry.MovedNoRef) {
		return plan, err
	}
	oldest, change := entries[len(entries)-1], &plan.Change
	change.Branch, change.Refs = oldest.Branch, updates
	change.Summary = "back to before " + oldest.Command + " " + oldest.ID.Short()
	reverseRest(t.Repo.Config, &change.Entry, entries)
	change.Past = takeBackSteps(entries, updates)
	for _, u := range updates {
		if u.Name == git.BranchPrefix+t.Repo.Branch {
			plan.Account.NewTip = u.New
		}
	}
	// A work tree that another operation is using is first of all a matter of its lock.
	if err := t.Locks.Extend(ctx, t.OtherBranches(change)); err != nil {
		return plan, err
	}
	return plan, checkWorkTrees(ctx, t, change.Entry, entries)
}

// toUndo returns the current branch's entries, from the newest back to the one with the id.
func toUndo(ctx context.Context, t *txn.Txn, id string) ([]oplog.Entry, error) {
	entries, err := readLog(ctx, t.Repo, t.Store, t.Refs)
	if err != nil {
		return nil, err
	}
	branch := t.Repo.Branch
	entries = slices.DeleteFunc(entries, func(e oplog.Entry) bool { return !e.Concerns(git.BranchPrefix + branch) })
	last := slices.IndexFunc(entries, func(e oplog.Entry) bool { return strings.HasPrefix(string(e.ID), id) })
	if id != "" && (last < 0 || len(id) < 4) {
		return nil, failure.Usage.Errorf("the log of %s has no operation %q", branch, id).
			Next("list them with", advice.Zerg("rewrite", "log")).
			Next("one that has expired may still be in the reflog", advice.Git("reflog", branch, "--"))
	}
	if last < 0 {
		return nil, checkNeverRewritten(ctx, t.Repo, t.Tip)
	}
	return entries[:last+1], nil
}

// reverseRest has an undo take back the files and the records, for the branches that it moves.
func reverseRest(config git.Config, undo *oplog.Entry, entries []oplog.Entry) {
	moves := func(branch git.Name) bool {
		ref := git.BranchPrefix + string(branch)
		return slices.ContainsFunc(undo.Refs, func(u git.RefUpdate) bool { return u.Name == ref })
	}
	values := map[string]string{}
	for _, e := range entries {
		undo.Trunks = append(undo.Trunks, e.Trunks...)
		// The oldest entry has the last word on a path.
		isDecided := func(path git.Name) bool { return slices.Contains(slices.Concat(e.Excluded, e.Unexcluded), path) }
		undo.Excluded = append(slices.DeleteFunc(undo.Excluded, isDecided), e.Unexcluded...)
		undo.Unexcluded = append(slices.DeleteFunc(undo.Unexcluded, isDecided), e.Excluded...)
		for _, m := range slices.Backward(e.Files) {
			if moves(m.Branch) || m.SwitchTo != "" && moves(m.SwitchTo) {
				undo.Files = append(undo.Files, m.Reverse())
			}
		}
		for _, c := range slices.Backward(e.Config) {
			now, changed := values[c.Key]
			if !changed {
				now = config.Get(c.Key)
			}
			if now == c.New { // or else the user has set it since
				values[c.Key] = c.Old
				undo.Config = append(undo.Config, git.ConfigChange{Key: c.Key, Old: c.New, New: c.Old})
			}
		}
	}
}

// takeBackSteps returns the steps that void those of some entries, for the branches that go back or never moved.
func takeBackSteps(entries []oplog.Entry, updates []git.RefUpdate) (steps []oplog.BranchStep) {
	goesBack, place := map[string]bool{}, map[git.Name]int{}
	for _, u := range updates {
		goesBack[shortName(u.Name)] = true
	}
	for _, e := range entries {
		for _, s := range e.Past {
			if !goesBack[string(s.Branch)] && s.From != s.To {
				continue
			}
			i, known := place[s.Branch]
			if !known {
				unmoved := past.Step{From: s.To, To: s.To} // the transaction fills in a move
				i, steps = len(steps), append(steps, oplog.BranchStep{Branch: s.Branch, Step: unmoved})
			}
			place[s.Branch], steps[i].Undoes = i, append(steps[i].Undoes, e.ID)
		}
	}
	return steps
}

// checkNeverRewritten tells a branch with nothing to undo from one whose operations have left the log.
func checkNeverRewritten(ctx context.Context, repo *git.Repo, tip object.ID) error {
	before, err := repo.TipBeforeOwnMove(ctx, repo.Branch)
	if err != nil {
		return err
	}
	if before == "" {
		return checkNotPurged(repo, tip)
	}
	return failure.Failed.Errorf("the last operation on %s is no longer in the log, so it cannot be undone",
		repo.Branch).
		Next("the reflog still shows it", advice.Git("reflog", repo.Branch, "--")).
		With(txn.OldHistory(before))
}

// checkNotPurged fails if the branch is where an operation left it of which neither the log nor the reflog knows.
func checkNotPurged(repo *git.Repo, tip object.ID) error {
	steps := past.Read(repo, repo.Branch)
	if !slices.ContainsFunc(steps, func(s past.Step) bool { return s.Operation != "" && s.To == tip }) {
		return nil
	}
	const problem = "the last operation on %s cannot be undone: the reflogs were purged, and its old commits with them"
	return failure.Failed.Errorf(problem, repo.Branch).Hint("a remote or another clone may still have them")
}

// reverseAll returns the updates that take back entries, which come newest first.
// Where a move is not taken back, it removes that of the files from the entry.
func reverseAll(refs git.Refs, user *txn.User, entries []oplog.Entry) (updates []git.RefUpdate, err error) {
	for n, e := range entries {
		for _, move := range e.Refs {
			i := slices.IndexFunc(updates, func(u git.RefUpdate) bool { return u.Name == move.Name })
			if i < 0 {
				at := refs[move.Name].ID
				i, updates = len(updates), append(updates, git.RefUpdate{Name: move.Name, Old: at, New: at})
			}
			if at := updates[i].New; at == move.New || at == move.Old {
				updates[i].New = move.Old
				continue
			}
			notice, err := leaveMove(updates[i], move, e)
			if err != nil {
				return nil, err
			}
			user.Notify(notice)
			entries[n].Files = slices.DeleteFunc(entries[n].Files, func(m oplog.FileMove) bool {
				return git.BranchPrefix+string(m.Branch) == move.Name && m.SwitchTo == ""
			})
		}
	}
	return slices.DeleteFunc(updates, func(u git.RefUpdate) bool { return u.Old == u.New }), nil
}

// leaveMove deals with one of e's moves whose ref has gone elsewhere since. soFar takes back the later ones.
func leaveMove(soFar, move git.RefUpdate, e oplog.Entry) (advice.Notice, error) {
	name := shortName(move.Name)
	switch isTrunk := slices.Contains(e.Trunks, git.Name(move.Name)); {
	case soFar.New == "":
		return codeNotUndone.Noticef("%s has been deleted since, and stays so", name), nil
	case isTrunk && soFar.New != soFar.Old:
		return codeNotUndone.Noticef("%s was moved between the operations, and goes back only to %s",
			name, soFar.New.Short()), nil
	case isTrunk:
		return codeNotUndone.Noticef("%s has moved on since, and stays as it is", name), nil
	case strings.HasPrefix(move.Name, git.NotesPrefix):
		return codeNotUndone.Noticef("%s has changed since, and stays as it is; a rewrite removes no note",
			move.Name), nil
	default:
		moved := failure.Moved.Errorf("%s has moved since %s %s (%s), and undoing it would drop what was done since",
			name, e.Command, e.ID.Short(), e.Summary)
		if move.Old == "" {
			return advice.Notice{}, moved.Next("to drop it all the same", advice.Git("branch", "-D", name))
		}
		return advice.Notice{}, moved.With(txn.OldHistory(move.Old))
	}
}

// checkWorkTrees refuses to pull a branch away from under its files.
func checkWorkTrees(ctx context.Context, t *txn.Txn, undo oplog.Entry, undone []oplog.Entry) error {
	busy, err := t.Repo.BusyBranches(ctx)
	if err != nil {
		return err
	}
	ranOn := undone[len(undone)-1].Branch
	tops, err := t.WorkTrees().Tops(ctx)
	if err != nil {
		return err
	}
	for _, u := range undo.Refs {
		name := shortName(u.Name)
		filesFollow := tops[name] != "" && slices.ContainsFunc(undo.Files, func(m oplog.FileMove) bool {
			return m.Branch == git.Name(name) && (u.New != "" || m.SwitchTo != "")
		})
		switch {
		case !busy[u.Name] || filesFollow:
		case u.Name != ranOn || name != t.Repo.Branch:
			return failure.Failed.Errorf("the undo would move or delete %s, which is checked out", shortName(u.Name)).
				Hint("run it on %s, with no work tree on the other branches that it moves", shortName(ranOn))
		default:
			if err := checkOwnFiles(t.Store, u, undone); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOwnFiles checks the move of the current branch. Its own operations keep
// its tree, but for absorbed hunks, which are then staged again. One that ran on
// a branch stacked above it may have folded other work into it.
func checkOwnFiles(store *odb.Store, u git.RefUpdate, undone []oplog.Entry) error {
	i := slices.IndexFunc(undone, func(e oplog.Entry) bool { return e.Branch != u.Name })
	if i < 0 {
		return nil
	}
	tips, err := store.Commits([]object.ID{u.Old, u.New})
	if err != nil || tips[0].Tree == tips[1].Tree {
		return err
	}
	other := shortName(undone[i].Branch)
	return failure.Failed.Errorf(
		"the undo would change the files of %s, which is checked out: a later rewrite of %s moved it",
		shortName(u.Name), other).
		Next("undo that rewrite first, on "+other+"; to list it, run", advice.Zerg("rewrite", "log", "--all"))
}

func shortName(ref string) string { return strings.TrimPrefix(ref, git.BranchPrefix) }
