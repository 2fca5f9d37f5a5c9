package history

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Undo puts back every ref that the branch's latest operation moved or, given
// the id of an operation, that it and all later ones moved. It is an operation
// itself, so another Undo redoes. It fails with [ErrMoved] rather than drop
// commits that were made since. Files that went along with a branch go back with it.
//
// Of opts, it heeds Dir, Feature, Wait, DryRun and Warn.
func Undo(ctx context.Context, opts Options, id string) (*Result, error) {
	return withSession(ctx, newOperation(CommandUndo), opts, func(s *session) error {
		return s.undo(ctx, id)
	})
}

func (s *session) undo(ctx context.Context, id string) error {
	entries, err := oplog.Read(s.store, s.refs)
	if err != nil {
		return err
	}
	current := git.BranchPrefix + s.repo.Branch
	followRename(entries, s.repo, s.refs)
	entries = slices.DeleteFunc(entries, func(e oplog.Entry) bool { return !e.Concerns(current) })
	last := slices.IndexFunc(entries, func(e oplog.Entry) bool { return strings.HasPrefix(string(e.ID), id) })
	if id != "" && (last < 0 || len(id) < 4) {
		return failure.Usage.Errorf("the log of %s has no operation %q", s.repo.Branch, id).Hint("list them with: git zerg rewrite log").
			Hint("one that has expired may still be in the reflog: git reflog %s --", phrase.Quote(s.repo.Branch))
	}
	if last < 0 {
		return s.checkNeverRewritten(ctx)
	}
	entries, oldest := entries[:last+1], entries[last]
	updates, err := s.reverseAll(entries)
	if err != nil || len(updates) == 0 {
		return err
	}
	undo := oplog.Entry{Branch: oldest.Branch, Summary: "back to before " + oldest.Command + " " + oldest.ID.Short(), Refs: updates}
	s.reverseRest(&undo, entries)
	if err := s.lockBranches(ctx, s.otherBranchesIn(updates)); err != nil {
		return err
	}
	if err := s.checkWorkTrees(ctx, undo, entries); err != nil {
		return err
	}
	if i := slices.IndexFunc(updates, func(u git.RefUpdate) bool { return u.Name == current }); i >= 0 {
		s.result.NewTip = string(updates[i].New)
	}
	return s.commit(ctx, undo)
}

// reverseRest has an undo take back the files and the records, for the branches that it moves.
func (s *session) reverseRest(undo *oplog.Entry, entries []oplog.Entry) {
	moves := func(branch git.Name) bool {
		return slices.ContainsFunc(undo.Refs, func(u git.RefUpdate) bool { return u.Name == git.BranchPrefix+string(branch) })
	}
	values := map[string]string{}
	for _, e := range entries {
		undo.Trunks = append(undo.Trunks, e.Trunks...)
		for _, m := range slices.Backward(e.Files) {
			if moves(m.Branch) || m.SwitchTo != "" && moves(m.SwitchTo) {
				undo.Files = append(undo.Files, m.Reverse())
			}
		}
		for _, c := range slices.Backward(e.Config) {
			now, changed := values[c.Key]
			if !changed {
				now = s.repo.Config.Get(c.Key)
			}
			if now == c.New { // or else the user has set it since
				values[c.Key] = c.Old
				undo.Config = append(undo.Config, git.ConfigChange{Key: c.Key, Old: c.New, New: c.Old})
			}
		}
	}
}

// checkNeverRewritten tells a branch with nothing to undo from one whose operations have left the log.
func (s *session) checkNeverRewritten(ctx context.Context) error {
	before, err := s.repo.TipBeforeOwnMove(ctx, s.repo.Branch)
	if err != nil || before == "" {
		return err
	}
	return failure.Failed.Errorf("the last operation on %s is no longer in the log, so it cannot be undone", s.repo.Branch).
		Hint("the reflog still shows it: git reflog %s --", phrase.Quote(s.repo.Branch)).
		Hint("to get the old history beside it, run: git branch before-rewrite-%s %s", before.Short(), before)
}

// reverseAll returns the updates that take back entries, which come newest first.
// Where a move is not taken back, it removes that of the files from the entry.
func (s *session) reverseAll(entries []oplog.Entry) (updates []git.RefUpdate, err error) {
	for n, e := range entries {
		for _, move := range e.Refs {
			i := slices.IndexFunc(updates, func(u git.RefUpdate) bool { return u.Name == move.Name })
			if i < 0 {
				at := s.refs[move.Name].ID
				i, updates = len(updates), append(updates, git.RefUpdate{Name: move.Name, Old: at, New: at})
			}
			if at := updates[i].New; at == move.New || at == move.Old {
				updates[i].New = move.Old
				continue
			}
			if err := s.leaveMove(updates[i], move, e); err != nil {
				return nil, err
			}
			entries[n].Files = slices.DeleteFunc(entries[n].Files, func(m oplog.FileMove) bool {
				return git.BranchPrefix+string(m.Branch) == move.Name && m.SwitchTo == ""
			})
		}
	}
	return slices.DeleteFunc(updates, func(u git.RefUpdate) bool { return u.Old == u.New }), nil
}

// leaveMove deals with one of e's moves whose ref has gone elsewhere since. soFar takes back the later ones.
func (s *session) leaveMove(soFar, move git.RefUpdate, e oplog.Entry) error {
	switch isTrunk := slices.Contains(e.Trunks, git.Name(move.Name)); {
	case soFar.New == "":
		s.warnf("%s has been deleted since, and stays so", shortName(move.Name))
	case isTrunk && soFar.New != soFar.Old:
		s.warnf("%s was moved between the operations, and goes back only to %s", shortName(move.Name), soFar.New.Short())
	case isTrunk:
		s.warnf("%s has moved on since, and stays as it is", shortName(move.Name))
	case strings.HasPrefix(move.Name, git.NotesPrefix):
		s.warnf("%s has changed since, and stays as it is; a rewrite removes no note", move.Name)
	default:
		moved := failure.Moved.Errorf("%s has moved since %s %s (%s), and undoing it would drop what was done since",
			shortName(move.Name), e.Command, e.ID.Short(), e.Summary)
		if move.Old == "" {
			return moved.Hint("to drop it all the same, run: git branch -D %s", phrase.Quote(shortName(move.Name)))
		}
		return moved.Hint("to get the old history beside it, run: git branch before-rewrite-%s %s", move.Old.Short(), move.Old)
	}
	return nil
}

// checkWorkTrees refuses to pull a branch away from under its files.
func (s *session) checkWorkTrees(ctx context.Context, undo oplog.Entry, undone []oplog.Entry) error {
	busy, err := s.repo.BusyBranches(ctx)
	if err != nil {
		return err
	}
	ranOn := undone[len(undone)-1].Branch
	tops, err := s.workTreeTops(ctx)
	if err != nil {
		return err
	}
	for _, u := range undo.Refs {
		name := shortName(u.Name)
		filesFollow := tops[name] != "" && slices.ContainsFunc(undo.Files, func(m oplog.FileMove) bool { return m.Branch == git.Name(name) && (u.New != "" || m.SwitchTo != "") })
		switch {
		case !busy[u.Name] || filesFollow:
		case u.Name != ranOn || shortName(u.Name) != s.repo.Branch:
			return failure.Failed.Errorf("the undo would move or delete %s, which is checked out", shortName(u.Name)).
				Hint("run it on %s, with no work tree on the other branches that it moves", shortName(ranOn))
		default:
			if err := s.checkOwnFiles(u, undone); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOwnFiles checks the move of the current branch. Its own operations keep
// its tree, but for absorbed hunks, which are then staged again. One that ran on
// a branch stacked above it may have folded other work into it.
func (s *session) checkOwnFiles(u git.RefUpdate, undone []oplog.Entry) error {
	i := slices.IndexFunc(undone, func(e oplog.Entry) bool { return e.Branch != u.Name })
	if i < 0 {
		return nil
	}
	tips, err := s.store.Commits([]object.ID{u.Old, u.New})
	if err != nil || tips[0].Tree == tips[1].Tree {
		return err
	}
	other := shortName(undone[i].Branch)
	return failure.Failed.Errorf("the undo would change the files of %s, which is checked out: a later rewrite of %s moved it", s.repo.Branch, other).
		Hint("undo that rewrite first, on %s; git zerg rewrite log --all lists it", other)
}
