package edit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// todoOf returns the request for a list that the user has edited. A drop line of theirs removes the
// commit's change too. One that was proposed does not: that commit is undone or restated by other lines.
func todoOf(
	ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, text string, proposed script.Script,
) (request.Todo, error) {
	todo := request.Todo{For: t.Command, Script: text}
	parsed, err := parseScript(t, text)
	if err != nil || !keepsFinalTree(r) {
		return todo, err
	}
	drops := func(list script.Script) (commits []*object.Commit) {
		for _, line := range list.Lines {
			if line.Verb != script.Drop {
				continue
			}
			if c, err := s.lookUp(ctx, t, r, line.Commit); err == nil && r.Planner.Commit(c.ID) != nil {
				commits = append(commits, c)
			}
		}
		return commits
	}
	ours := drops(proposed)
	for _, c := range drops(parsed) {
		if !slices.Contains(ours, c) {
			todo.Dropped = append(todo.Dropped, string(c.KnownAs()))
		}
	}
	return todo, nil
}

// keepsFinalTree is false once an absorb has planned for another.
func keepsFinalTree(r *ranges.Range) bool {
	last := r.Planner.Stretches[len(r.Planner.Stretches)-1]
	return last.Tree == last.Tip().Tree
}

// loadTodo takes the dropped commits out of the range, and then makes the other lines its plan.
func loadTodo(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, todo request.Todo) error {
	if len(todo.Dropped) == 0 {
		return loadScript(ctx, t, s, r, todo.Script)
	}
	parsed, err := parseScript(t, todo.Script)
	if err != nil {
		return err
	}
	// The list is checked as it was typed, and its names are read while they still mean the same.
	lookUp := func(name string) (*object.Commit, error) { return s.lookUp(ctx, t, r, name) }
	if _, err := script.Load(parsed, r.Planner.Commits, lookUp); err != nil {
		return err
	}
	for i, line := range parsed.Lines {
		if line.Commit != "" {
			c, _ := lookUp(line.Commit) // Load has found it
			parsed.Lines[i].Commit = string(c.KnownAs())
		}
	}
	t.Checkpoint.Request, r.Planner.Plan = todo, plan.New(r.Planner.Commits)
	if err := dropFirst(ctx, t, s, r, todo.Dropped); err != nil || len(r.Planner.Commits) == 0 {
		return err
	}
	old := r.IDs()
	parsed.Lines = slices.DeleteFunc(parsed.Lines, func(line script.Line) bool {
		return old[object.ID(line.Commit)] && r.InPlan(object.ID(line.Commit)) == nil
	})
	return loadParsed(ctx, t, s, r, parsed)
}

// dropFirst is a drop, as the first step of another request.
func dropFirst(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, commits []string) error {
	if len(commits) == 0 {
		return nil
	}
	req := t.Checkpoint.Request
	err := drop(ctx, t, s, r, commits)
	t.Checkpoint.Request = req
	return err
}
