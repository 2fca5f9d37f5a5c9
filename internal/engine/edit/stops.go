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
func planStop(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, revision string) error {
	c, err := s.resolve(ctx, t, r, revision)
	if err != nil {
		return err
	}
	if len(c.Parents) == 0 {
		return failure.Usage.Errorf("%s is a root commit, and those stay as they are", c.Label()).
			Hint("name another commit")
	}
	t.Checkpoint.Request = request.Edit{Commit: string(c.KnownAs())}
	r.Planner.StretchOf(c.ID).Group(c).Stop = true
	return nil
}

// passedStops is what has come of a plan's stops.
type passedStops struct {
	// stopped is set if there were any. The branches in and above the range then go along, unless the user says not.
	stopped bool
	// changed is set if the user has changed the range at one, and edited are the commits that they made.
	changed bool
	edited  []*object.Commit
}

// passStops takes the range through the stops that the user has answered, and pauses at the next.
func passStops(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, req request.Request) (passedStops, error) {
	first, groups := r.Planner.StopsFirst, plan.Groups(r.Planner.Stretches)
	stopping := slices.DeleteFunc(slices.Clone(groups), func(g *plan.Group) bool { return !g.Stop })
	if len(stopping) == 0 && !first {
		return passedStops{}, nil
	}
	if t.DryRun {
		for _, g := range stopping {
			t.User.Notify(codeWouldStop.Noticef("without --dry-run, this stops at %s", g.Lead.Label()))
		}
		return passedStops{}, tryFirstStop(ctx, t, r, stopping)
	}
	if err := beforeStops(ctx, t, s, r, req); err != nil {
		return passedStops{}, err
	}
	exec := map[object.ID][]string{}
	for _, g := range groups {
		exec[g.Lead.KnownAs()], g.Exec = g.Exec, nil // they are to judge what comes of the edits
	}
	start := r.Planner.Stretches[0].Onto()
	made, err := restateAsPlanned(ctx, t, r)
	if err != nil {
		return passedStops{}, err
	}
	var stops []object.ID
	if first {
		stops = append(stops, start)
	}
	for _, g := range stopping {
		stops = append(stops, made.CommitOf(g).ID)
	}
	passed, err := applyEdits(ctx, t, r, stops)
	if err != nil {
		return passedStops{}, err
	}
	keepAccount(r.Planner.Plan, groups, exec)
	return passed, nil
}

// tryFirstStop fails where the first checkout would. A commit that the plan has yet to make cannot be tried.
func tryFirstStop(ctx context.Context, t *txn.Txn, r *ranges.Range, stopping []*plan.Group) (err error) {
	var stop txn.EditStop
	switch {
	case r.Planner.StopsFirst:
		if stop.At, err = t.Store.Commit(r.Planner.Stretches[0].Onto()); err != nil {
			return err
		}
	case t.Command == report.CommandEdit || r.Planner.Untouched():
		stop.At = stopping[0].Lead
	default:
		return nil
	}
	return stop.Try(ctx, t)
}

// beforeStops fills in what the next run needs, and asks the hook before the user has done any work.
func beforeStops(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, req request.Request) (err error) {
	for _, b := range s.snapshot.Branches {
		if slices.Contains(b.Lower(), s.snapshot.Subject) && b.Movable() {
			t.Checkpoint.Branches = append(t.Checkpoint.Branches, b.Name)
		}
	}
	switch req.(type) {
	case request.Planned:
	case request.Edit:
	default:
		t.Checkpoint.Request, err = asPlanned(t, r)
	}
	if err != nil || t.Resumed {
		return err
	}
	return t.VerifyRebase(ctx, string(s.fork))
}

// restateAsPlanned runs the plan, and starts another on its commits. They are signed only at the end.
func restateAsPlanned(ctx context.Context, t *txn.Txn, r *ranges.Range) (*ranges.Written, error) {
	options := t.Options
	t.Options.Sign = request.Off
	w, err := ranges.Write(ctx, t, r, nil)
	if t.Options, t.Options.SaveScript = options, ""; err != nil || r.Planner.Untouched() {
		return w, err
	}
	line := &linear.Line{Tip: w.Place(t.Tip), Places: map[object.ID]object.ID{}}
	for _, g := range plan.Groups(r.Planner.Stretches) {
		c := w.CommitOf(g)
		if c != g.Lead {
			c = standingFor(t, *c, g.Lead.KnownAs())
		}
		line.Commits, line.Final = append(line.Commits, c), c.Tree
	}
	for _, c := range r.Planner.Commits {
		line.Places[c.ID] = w.Place(c.ID)
	}
	for _, stretch := range r.Planner.Stretches {
		for _, d := range stretch.Drops {
			leaveOut(r, d.Commit, d.Reason)
		}
	}
	r.Restate(line)
	return w, nil
}

func standingFor(t *txn.Txn, c object.Commit, old object.ID) *object.Commit {
	c.Restates = old
	return t.Store.PutCommit(c)
}

func leaveOut(r *ranges.Range, c *object.Commit, reason string) {
	if r.Reasons.Named == nil {
		r.Reasons.Named = map[object.ID]string{}
	}
	r.Reasons.Named[c.KnownAs()] = reason
}

// applyEdits takes the stops in order. Each is a commit of the plan, or the one that it starts on.
func applyEdits(ctx context.Context, t *txn.Txn, r *ranges.Range, stops []object.ID) (passedStops, error) {
	passed := passedStops{stopped: true}
	for i := range stops {
		at, err := t.Store.Commit(stops[i])
		if err != nil {
			return passed, err
		}
		floor := at.ID
		if own := r.Planner.Commit(at.ID); own != nil {
			at, floor = own, own.Parents[0]
		}
		if i == len(t.Edits) {
			return passed, &txn.EditStop{At: at, Floor: floor}
		}
		edit := t.Edits[i]
		if slices.Equal(edit.Commits, []object.ID{edit.At}) || len(edit.Commits) == 0 && floor == at.ID {
			continue // the user has changed nothing
		}
		g, err := graftOf(t, r, at, floor, edit)
		if err != nil {
			return passed, err
		}
		line, err := g.into(ctx, t, r)
		if err != nil {
			return passed, err
		}
		passed.changed, passed.edited = true, append(passed.edited, g.edited...)
		for later := i + 1; later < len(stops); later++ {
			stops[later] = cmp.Or(line.Places[stops[later]], stops[later])
		}
		r.Restate(line)
	}
	return passed, nil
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
func editSteps(edited []*object.Commit, w *ranges.Written) (steps []report.Step) {
	old := w.IDs()
	for _, c := range edited {
		step := report.NewStep(report.ActionEdit, c, "you added it")
		if step.Result = string(w.Holder(c.KnownAs())); old[c.KnownAs()] {
			step.Reason = "you changed it"
		}
		steps = append(steps, step)
	}
	return steps
}
