package restack

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// askSecondOpinion has the auditor account for each branch whose code changes, or that is said to have landed.
func askSecondOpinion(ctx context.Context, t *txn.Txn, p Plan, ended endings, carried []report.BranchResult) error {
	s := secondOpinion{
		store: t.Store, merger: t.Merger, snapshot: p.Snapshot, ended: ended,
		auditor: audit.New(t.Repo, t.Store), checked: git.CommitSet{},
	}
	if p.Written != nil {
		if err := s.checkRange(ctx, t.Repo.Branch, t.Tip, p.Written); err != nil {
			return err
		}
	}
	entries := slices.Clone(p.Entries)
	for _, b := range carried {
		entries = append(entries, Entry{Name: b.Name, End: CatchUp{}})
	}
	for _, entry := range entries {
		if _, at := entry.End.(At); at && p.Written != nil {
			continue // it is a part of the range
		}
		if err := s.checkBranch(ctx, entry); err != nil {
			return err
		}
	}
	return nil
}

// secondOpinion tells the auditor what went into a plan and what came out, and nothing of the way between.
type secondOpinion struct {
	store    *odb.Store
	merger   *merge.Merger // for the conflicts that were resolved
	snapshot *stack.Snapshot
	ended    endings

	auditor *audit.Auditor
	checked git.CommitSet // the steps of a trunk whose landings are accounted for
}

// checkRange accounts for the difference between the old and the new end of a range that stays on its base.
func (s secondOpinion) checkRange(ctx context.Context, branch string, tip object.ID, w *ranges.Written) error {
	ends, err := s.store.Commits([]object.ID{tip, w.Place(tip)})
	if err != nil || ends[0].Tree == ends[1].Tree {
		return err
	}
	return s.check(ctx, branch, audit.Move{Parent: ends[0].Tree, Result: ends[1].Tree}, w.Input)
}

func (s secondOpinion) checkBranch(ctx context.Context, entry Entry) error {
	e, b := s.ended[entry.Name], s.snapshot.Branch(entry.Name)
	if b == nil {
		b = &stack.Branch{Name: entry.Name, Trunk: s.snapshot.Subject.Trunk}
	}
	hasLanded := e.State == report.BranchLanded && b.Head() == b.Tip
	if !hasLanded && e.State != report.BranchMoved && e.State != report.BranchCreated {
		return nil
	}
	if at, ok := entry.End.(At); ok {
		if b.Tip == "" && at.Commit == at.Fork { // it starts with no code of its own
			return nil
		}
		if old, err := s.isOldCode(e.tip()); old || err != nil {
			return err
		}
	}
	_, onto := s.ended.parentOf(s.snapshot, b, entry.Parent)
	result := e.tip()
	if assemble, ok := entry.End.(Assemble); ok && assemble.On != "" {
		onto.Tip = assemble.On
	}
	switch {
	case hasLanded:
		result = onto.Tip
	case e.written != nil && e.written.Line == nil: // it was tidied in place, and has merged its parent
	case e.written != nil && len(e.written.Line.Commits) > 0:
		onto.Tip = e.written.Line.Commits[0].Parents[0]
	case e.written != nil:
		onto.Tip = result
	}
	m, input, err := s.moveOf(b, entry, onto.Tip, result)
	if err == nil {
		err = s.checkLandings(ctx, b.Name, m.Commits)
	}
	if err != nil || hasLanded && len(m.Landed) == len(m.Commits) {
		return err
	}
	return s.check(ctx, b.Name, m, input)
}

// isOldCode reports whether a commit was there before, or has the tree of a branch.
func (s secondOpinion) isOldCode(id object.ID) (bool, error) {
	ids := []object.ID{id}
	for _, b := range s.snapshot.Subject.Stack() {
		ids = append(ids, b.Tip, b.Trunk.Tip)
	}
	if s.snapshot.Graph.Has(id) {
		return true, nil
	}
	commits, err := s.store.Commits(ids)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(commits[1:], func(c *object.Commit) bool { return c.Tree == commits[0].Tree }), nil
}

// moveOf gathers the commits that a branch had or took in, and what it was asked to change.
func (s secondOpinion) moveOf(
	b *stack.Branch, entry Entry, parent, result object.ID,
) (audit.Move, ranges.Input, error) {
	read, err := s.store.Commits(append([]object.ID{parent, result}, b.Commits...))
	if err != nil {
		return audit.Move{}, ranges.Input{}, err
	}
	m := audit.Move{Parent: read[0].Tree, Result: read[1].Tree, Commits: read[2:], Landed: git.CommitSet{}}
	input := entry.Input
	if pick, ok := entry.End.(Pick); ok {
		input = pick.input(m.Commits, input)
	} else if assemble, ok := entry.End.(Assemble); ok {
		input = Pick{Commits: assemble.commits()}.input(m.Commits, input)
	} else if b.Theirs.ToTake {
		if m, err = s.withTheirs(m, b); err != nil {
			return m, input, err
		}
	}
	input.Lose = slices.Concat(input.Lose, b.Landed.Superseded, b.Theirs.Unwanted)
	for _, c := range m.Commits {
		if s.snapshot.LandedWhole(c.ID) || s.snapshot.LandedBy(c.ID) != "" {
			m.Landed[c.ID] = true
		}
	}
	return m, input, nil
}

// input adds the commits that come to a branch, or go from it.
func (p Pick) input(own []*object.Commit, in ranges.Input) ranges.Input {
	in.Gain = slices.Concat(in.Gain, object.Without(p.Commits, own))
	in.Lose = slices.Concat(in.Lose, object.Without(own, p.Commits))
	return in
}

// withTheirs adds other people's commits, and all that either side has done since they parted:
// an amend is in no commit's change.
func (s secondOpinion) withTheirs(m audit.Move, b *stack.Branch) (audit.Move, error) {
	ids := []object.ID{b.Tip, cmp.Or(b.Remote.Tip, b.Tip)} // a copy that is gone has only lost commits
	if b.Theirs.Since != "" {
		ids = append(ids, b.Theirs.Since)
	}
	ends, err := s.store.Commits(ids)
	if err != nil {
		return m, err
	}
	for _, since := range ends[2:] {
		m.Edits = []audit.Edit{{From: since.Tree, To: ends[0].Tree}, {From: since.Tree, To: ends[1].Tree}}
	}
	m.Before, m.Commits = ends[0].Tree, slices.Concat(m.Commits, b.Theirs.Commits)
	m.Dropped = map[object.ID]bool{}
	for id, wanted := range s.snapshot.Past(b).Verdicts() {
		if !wanted && !b.Theirs.Answered[id] && !slices.Contains(b.Commits, id) { // which the user wants back
			m.Dropped[id] = true
		}
	}
	return m, nil
}

// checkLandings accounts for each step of a trunk that is said to have landed one of some commits.
func (s secondOpinion) checkLandings(ctx context.Context, branch string, commits []*object.Commit) error {
	steps := git.CommitSet{}
	for _, c := range commits {
		if step := s.snapshot.LandedBy(c.ID); step != "" && !s.checked[step] {
			steps[step], s.checked[step] = true, true
		}
	}
	for _, step := range slices.Sorted(maps.Keys(steps)) {
		read, err := s.store.Commits(append([]object.ID{step}, s.snapshot.LandedWith(step)...))
		if err != nil {
			return err
		}
		findings, err := s.auditor.CheckLanding(ctx, read[1:], read[0])
		if err != nil {
			return err
		}
		if findings.Any() {
			return refusal(branch, findings)
		}
	}
	return nil
}

func (s secondOpinion) check(ctx context.Context, branch string, m audit.Move, in ranges.Input) error {
	m.Commits, m.Edits = slices.Concat(m.Commits, in.Gain), slices.Concat(m.Edits, in.Edits)
	m.Paths = slices.Concat(in.Paths, s.merger.Reused)
	for _, c := range in.Lose {
		before, err := s.store.ParentTree(c)
		if err != nil {
			return err
		}
		m.Edits = append(m.Edits, audit.Edit{From: c.Tree, To: before})
	}
	for _, r := range s.merger.Resolutions {
		answer := audit.Resolution{Base: r.Base, Ours: r.Ours, Theirs: r.Theirs, Tree: r.Tree}
		m.Resolutions = append(m.Resolutions, answer)
	}
	findings, err := s.auditor.Check(ctx, m)
	if err == nil && findings.Any() {
		return refusal(branch, findings)
	}
	return err
}

func refusal(branch string, f audit.Findings) error {
	var faults []string
	add := func(text string, paths []string) {
		if len(paths) > 0 {
			faults = append(faults, text+phrase.Some(paths))
		}
	}
	add("have changes that nobody made, in ", f.Foreign)
	add("lose its changes to ", f.Lost)
	add("get back what you dropped, in ", f.Back)
	const problem = "the second opinion refuses the result: %s would %s"
	return failure.Failed.Errorf(problem, branch, strings.Join(faults, ", and ")).
		Hint("that is a fault in git-zerg; please report it")
}
