package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// A plan with stops is first made in memory, and the range is restated as that. Each answer of the
// user's then restates it again, until the last plan only has to write what is there:
//
//	planned    A+fixup (stop) ── B
//	restated   A' ────────────── B'
//	edited     A" ── new ─────── B"
//
// Answers go by trees, so it does not matter that A' has another id in each run.

const codeWouldStop advice.Code = "wouldStop"

// planStop has the plan stop at one commit.
func planStop(ctx context.Context, t *txn.Txn, s *subject, revision string) error {
	c, err := s.resolve(ctx, t, revision)
	if err != nil {
		return err
	}
	if len(c.Parents) == 0 {
		return failure.Usage.Errorf("%s is a root commit, and those stay as they are", c.Label()).
			Hint("name another commit")
	}
	t.Checkpoint.Request = request.Edit{Commit: string(c.KnownAs())}
	s.Planner.StretchOf(c.ID).Group(c).Stop = true
	return nil
}

// passStops takes the range through the stops that the user has answered, and pauses at the next.
func passStops(ctx context.Context, t *txn.Txn, s *subject, req request.Request) error {
	first, groups := s.Planner.StopsFirst, plan.Groups(s.Planner.Stretches)
	stopping := slices.DeleteFunc(slices.Clone(groups), func(g *plan.Group) bool { return !g.Stop })
	if len(stopping) == 0 && !first {
		return nil
	}
	if t.DryRun {
		for _, g := range stopping {
			t.User.Notify(codeWouldStop.Noticef("without --dry-run, this stops at %s", g.Lead.Label()))
		}
		return tryFirstStop(ctx, t, s, stopping)
	}
	if err := beforeStops(ctx, t, s, req); err != nil {
		return err
	}
	exec := map[object.ID][]string{}
	for _, g := range groups {
		exec[g.Lead.KnownAs()], g.Exec = g.Exec, nil // they are to judge what comes of the edits
	}
	start := s.Planner.Stretches[0].Onto()
	made, err := restateAsPlanned(ctx, t, s)
	if err != nil {
		return err
	}
	var stops []object.ID
	if first {
		stops = append(stops, start)
	}
	for _, g := range stopping {
		stops = append(stops, made.CommitOf(g).ID)
	}
	if err := applyEdits(ctx, t, s, stops); err != nil {
		return err
	}
	keepAccount(s.Planner.Plan, groups, exec)
	return nil
}

// tryFirstStop fails where the first checkout would. A commit that the plan has yet to make cannot be tried.
func tryFirstStop(ctx context.Context, t *txn.Txn, s *subject, stopping []*plan.Group) (err error) {
	var stop txn.EditStop
	switch {
	case s.Planner.StopsFirst:
		if stop.At, err = t.Store.Commit(s.Planner.Stretches[0].Onto()); err != nil {
			return err
		}
	case t.Command == report.CommandEdit || s.Planner.Untouched():
		stop.At = stopping[0].Lead
	default:
		return nil
	}
	return stop.Try(ctx, t)
}

// beforeStops fills in what the next run needs, and asks the hook before the user has done any work.
func beforeStops(ctx context.Context, t *txn.Txn, s *subject, req request.Request) (err error) {
	s.takesStackAlong = true
	for _, b := range s.snapshot.Branches {
		if slices.Contains(b.Lower(), s.snapshot.Subject) && b.Movable() {
			t.Checkpoint.Branches = append(t.Checkpoint.Branches, b.Name)
		}
	}
	switch req.(type) {
	case request.Planned:
	case request.Edit:
	default:
		t.Checkpoint.Request, err = asPlanned(t, s)
	}
	if err != nil || t.Resumed {
		return err
	}
	return t.VerifyRebase(ctx, string(s.fork))
}

// restateAsPlanned runs the plan, and starts another on its commits. They are signed only at the end.
func restateAsPlanned(ctx context.Context, t *txn.Txn, s *subject) (*ranges.Written, error) {
	options := t.Options
	t.Options.Sign = request.Off
	w, err := ranges.Write(ctx, t, s.Range, nil)
	if t.Options, t.Options.SaveScript = options, ""; err != nil || s.Planner.Untouched() {
		return w, err
	}
	line := &linear.Line{Tip: w.Place(t.Tip), Places: map[object.ID]object.ID{}}
	for _, g := range plan.Groups(s.Planner.Stretches) {
		c := w.CommitOf(g)
		if c != g.Lead {
			c = standingFor(t, *c, g.Lead.KnownAs())
		}
		line.Commits, line.Final = append(line.Commits, c), c.Tree
	}
	for _, c := range s.Planner.Commits {
		line.Places[c.ID] = w.Place(c.ID)
	}
	for _, stretch := range s.Planner.Stretches {
		for _, d := range stretch.Drops {
			s.leaveOut(d.Commit, d.Reason)
		}
	}
	s.Restate(line)
	return w, nil
}

func standingFor(t *txn.Txn, c object.Commit, old object.ID) *object.Commit {
	c.Restates = old
	return t.Store.PutCommit(c)
}

func (s *subject) leaveOut(c *object.Commit, reason string) {
	if s.Reasons.Named == nil {
		s.Reasons.Named = map[object.ID]string{}
	}
	s.Reasons.Named[c.KnownAs()] = reason
}

// applyEdits takes the stops in order. Each is a commit of the plan, or the one that it starts on.
func applyEdits(ctx context.Context, t *txn.Txn, s *subject, stops []object.ID) error {
	for i := range stops {
		at, err := t.Store.Commit(stops[i])
		if err != nil {
			return err
		}
		floor := at.ID
		if own := s.Planner.Commit(at.ID); own != nil {
			at, floor = own, own.Parents[0]
		}
		if i == len(t.Edits) {
			return &txn.EditStop{At: at, Floor: floor}
		}
		line, err := lineWithEdit(ctx, t, s, at, floor, t.Edits[i])
		if err != nil {
			return err
		}
		if line == nil {
			continue
		}
		for later := i + 1; later < len(stops); later++ {
			stops[later] = cmp.Or(line.Places[stops[later]], stops[later])
		}
		s.Restate(line)
	}
	return nil
}

// keepAccount gives the last plan the folds and the commands of the first.
// A commit that the user has added gets the commands of the one before it.
func keepAccount(p *plan.Plan, first []*plan.Group, exec map[object.ID][]string) {
	folds := map[object.ID][]plan.Fold{}
	for _, g := range first {
		folds[g.Lead.KnownAs()] = g.Folds
	}
	var commands []string
	for _, g := range plan.Groups(p.Stretches) {
		if own, known := exec[g.Lead.KnownAs()]; known {
			commands = own
		}
		if g.Exec, g.Folds = commands, folds[g.Lead.KnownAs()]; len(g.Folds) > 0 {
			g.Picks = []*object.Commit{g.Lead}
			g.SetText(g.Lead.Text())
		}
	}
}

// keepUntracked has the files that an edit has untracked leave only the index, as the branch moves.
func keepUntracked(t *txn.Txn, change *txn.Change) error {
	var paths []string
	for _, edit := range t.Edits {
		for _, name := range edit.Untracked {
			paths = append(paths, string(name))
		}
	}
	i := slices.IndexFunc(change.Files, func(m oplog.FileMove) bool { return string(m.Branch) == t.Repo.Branch })
	if len(paths) == 0 || i < 0 {
		return nil
	}
	files, index := change.Files[i], change.Files[i]
	ends, err := t.Store.Commits([]object.ID{files.From, files.To})
	if err != nil {
		return err
	}
	back, err := t.Store.Diff(ends[1].Tree, ends[0].Tree)
	if err != nil {
		return err
	}
	back = slices.DeleteFunc(slices.Clone(back), func(c object.Change) bool {
		return c.Old.Exists() || !slices.Contains(paths, c.Path)
	})
	tree, err := t.Store.Edit(ends[1].Tree, back)
	if err != nil {
		return err
	}
	between := t.Store.Throwaway(tree, "with the files that stay", files.To).ID
	files.To, index.From, index.IndexOnly = between, between, true
	change.Files = slices.Replace(change.Files, i, i+1, files, index)
	return nil
}

// editSteps tells of the commits that the user has changed or added.
func editSteps(edited []*object.Commit, s *subject, w *ranges.Written) (steps []report.Step) {
	old := s.IDs()
	for _, c := range edited {
		step := report.NewStep(report.ActionEdit, c, "you added it")
		if step.Result = string(w.Holder(c.KnownAs())); old[c.KnownAs()] {
			step.Reason = "you changed it"
		}
		steps = append(steps, step)
	}
	return steps
}
