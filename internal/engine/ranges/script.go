package ranges

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/replay"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// runScripts runs the script of each stretch that changes, and returns its trees.
func runScripts(ctx context.Context, t *txn.Txn, r *Range) (map[*plan.Stretch][]object.ID, error) {
	p := r.Planner.Plan
	runner, err := chooseRunner(t, p)
	if err != nil {
		return nil, err
	}
	trees := map[*plan.Stretch][]object.ID{}
	changed := map[object.ID]object.ID{} // the new tree of each stretch's tip, where that differs
	for _, s := range p.Stretches {
		if err := checkOtherParents(p, s, changed); err != nil {
			return nil, err
		}
		start := changed[s.Onto()]
		if start == "" && keepsTrees(s) {
			continue
		}
		var end object.ID
		if trees[s], end, err = runStretch(ctx, t, runner, s, start); err != nil {
			return nil, err
		}
		if s.Tree != "" && end != s.Tree {
			return nil, explainOtherTree(t.Store, r, s, end)
		}
		if t.Command == report.CommandAbsorb {
			if trees[s], err = dropEmptied(t.Store, s, start, trees[s]); err != nil {
				return nil, err
			}
		}
		if end != s.Tip().Tree {
			changed[s.Tip().ID] = end
		}
	}
	return trees, nil
}

// dropEmptied drops the commits of a stretch whose whole change an absorb has taken back, and returns the
// trees of the others. After a conflict, only a run shows which they are.
func dropEmptied(store *odb.Store, s *plan.Stretch, start object.ID, trees []object.ID) (kept []object.ID, err error) {
	if start == "" {
		if start, err = store.ParentTree(s.Commits[0]); err != nil {
			return nil, err
		}
	}
	var groups []*plan.Group
	for i, g := range s.Groups {
		parent, err := store.ParentTree(g.Lead)
		if err != nil {
			return nil, err
		}
		if trees[i] != start || s.Fixed || parent == g.Lead.Tree {
			groups, kept, start = append(groups, g), append(kept, trees[i]), trees[i]
			continue
		}
		for _, c := range g.Sources() {
			s.Drops = append(s.Drops, plan.Drop{Commit: c, Reason: "undone by what was staged"})
		}
	}
	s.Groups = groups
	return kept, nil
}

// keepsTrees reports whether a stretch needs no run, if its parent keeps its tree.
func keepsTrees(s *plan.Stretch) bool {
	if s.Tree != "" && s.Tree != s.Tip().Tree {
		return false
	}
	return s.Untouched() || s.Fixed && slices.Equal(s.Groups[0].Applied(), s.Commits)
}

// checkOtherParents refuses to change the code of a commit that a side branch
// merged in. A merge follows only its first parent, and would undo the change.
func checkOtherParents(p *plan.Plan, s *plan.Stretch, changed map[object.ID]object.ID) error {
	for n, parent := range s.Commits[0].Parents {
		if n > 0 && changed[parent] != "" && (!s.Own || p.StretchOf(parent).Own) {
			return script.CrossesMerge(p.Commit(parent))
		}
	}
	return nil
}

func chooseRunner(t *txn.Txn, p *plan.Plan) (replay.Runner, error) {
	engine := cmp.Or(t.Options.Engine, request.Engine(t.Repo.Config.Setting("engine")))
	if slices.ContainsFunc(plan.Groups(p.Stretches), func(g *plan.Group) bool { return len(g.Exec) > 0 }) {
		if t.Options.Engine == request.EngineMemory {
			return nil, failure.Usage.Errorf("the memory engine has no checkout to execute commands in").
				Hint("drop --engine memory")
		}
		engine = request.EngineGit
	}
	// The git runner writes to the repository, which a dry run may not.
	if engine == request.EngineGit && !t.DryRun {
		t.User.Progress("running git rebase", 0, 0)
		_, err := t.Committer.Ident() // our words for a missing one are shorter than git's
		return &replay.Git{Repo: t.Repo, Store: t.Store, Space: t.Space, Output: t.User.Output()}, err
	}
	progress := func(done, total int) { t.User.Progress("applying commits", done, total) }
	return replay.Memory{Store: t.Store, Merger: t.Merger, Progress: progress}, nil
}

// runStretch runs a stretch on its parent or, if start is set, on that tree.
func runStretch(
	ctx context.Context, t *txn.Txn, runner replay.Runner, s *plan.Stretch, start object.ID,
) (trees []object.ID, end object.ID, err error) {
	onto, err := t.Store.Commit(s.Onto())
	if err == nil && start != "" {
		onto, err = startFrom(t.Store, s, onto, start)
	}
	if err != nil {
		return nil, "", err
	}
	file, err := writeScript(t, s)
	if err != nil {
		return nil, "", err
	}
	if trees, err = runner.Run(ctx, file, onto); err != nil {
		return nil, "", err
	}
	if len(trees) != len(s.Groups) {
		return nil, "", fmt.Errorf("the script made %d commits where the plan has %d", len(trees), len(s.Groups))
	}
	if end = onto.Tree; len(trees) > 0 {
		end = trees[len(trees)-1]
	}
	return trees, end, nil
}

// startFrom returns a stand-in for a stretch's parent, with another tree. A side
// branch must then end on its old tree with the same difference.
func startFrom(store *odb.Store, s *plan.Stretch, parent *object.Commit, tree object.ID) (*object.Commit, error) {
	if !s.Own {
		changes, err := store.Diff(parent.Tree, tree)
		if err == nil {
			s.Tree, err = store.Edit(s.Tree, changes)
		}
		if err != nil {
			return nil, err
		}
	}
	return store.Throwaway(tree, "base"), nil
}

// writeScript puts the script of a stretch in a private temporary file, from which both runners read it.
func writeScript(t *txn.Txn, s *plan.Stretch) (*script.File, error) {
	todo, err := script.CompileStretch(t.Store, s, script.Exact)
	if err != nil {
		return nil, err
	}
	for i, line := range todo.Lines {
		if line.Verb == script.Exec {
			todo.Lines[i].Rest = replay.Guard(line.Rest)
		}
	}
	kind := "rebase"
	if t.Command == report.CommandReorder {
		kind = "reorder"
	}
	f, err := t.Space.File(kind)
	if err != nil {
		return nil, err
	}
	return script.Write(f, todo)
}

// PortableScript returns the script of a whole range, for use after this operation.
// Its helper commits are in it, for us, and in the repository, for git.
func PortableScript(store *odb.Store, r *Range) (string, error) {
	p := r.Planner.Plan
	whole := script.Compile(store, p, script.Portable)
	if r.Line != nil && len(p.Commits) > 0 { // a straight line starts on another commit than the branch does
		reset := script.Line{Verb: script.Reset, Rest: string(p.Stretches[0].Onto())}
		whole.Lines = slices.Insert(whole.Lines, 0, reset)
	}
	if err := whole.Embed(store); err != nil {
		return "", err
	}
	if err := store.Write(whole.Commits()); err != nil {
		return "", err
	}
	return whole.Render()
}

func saveScript(t *txn.Txn, r *Range) error {
	if t.Options.SaveScript == "" {
		return nil
	}
	text, err := PortableScript(t.Store, r)
	if err != nil {
		return err
	}
	if err := textfile.Write(t.Options.SaveScript, text, script.Mode); err != nil {
		return failure.Failed.Errorf("cannot save the script: %w", err).
			Hint("give --save-script a file that you can write")
	}
	return nil
}
