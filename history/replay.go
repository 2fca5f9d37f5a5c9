package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/replay"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// replay runs the script of each stretch that changes, and returns its trees.
func (r *rewrite) replay(ctx context.Context) (map[*plan.Stretch][]object.ID, error) {
	engine, err := r.runner()
	if err != nil {
		return nil, err
	}
	trees := map[*plan.Stretch][]object.ID{}
	changed := map[object.ID]object.ID{} // the new tree of each stretch's tip, where that differs
	for _, s := range r.planner.Stretches {
		if err := r.checkOtherParents(s, changed); err != nil {
			return nil, err
		}
		start := changed[s.Onto()]
		if start == "" && keepsTrees(s) {
			continue
		}
		var end object.ID
		if trees[s], end, err = r.replayStretch(ctx, engine, s, start); err != nil {
			return nil, err
		}
		if end != s.Tip().Tree {
			changed[s.Tip().ID] = end
		}
	}
	return trees, nil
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
func (r *rewrite) checkOtherParents(s *plan.Stretch, changed map[object.ID]object.ID) error {
	for n, parent := range s.Commits[0].Parents {
		if n > 0 && changed[parent] != "" && (!s.Own || r.planner.StretchOf(parent).Own) {
			return script.CrossesMerge(r.planner.Commit(parent))
		}
	}
	return nil
}

func (r *rewrite) runner() (replay.Runner, error) {
	engine := cmp.Or(r.opts.Engine, Engine(r.repo.Config.Setting("engine")))
	if slices.ContainsFunc(plan.Groups(r.planner.Stretches), func(g *plan.Group) bool { return len(g.Exec) > 0 }) {
		if r.opts.Engine == EngineMemory {
			return nil, failure.Usage.Errorf("the memory engine has no checkout to execute commands in").Hint("drop --engine memory")
		}
		engine = EngineGit
	}
	// The git runner writes to the repository, which a dry run may not.
	if engine == EngineGit && !r.opts.DryRun {
		r.progress("running git rebase", 0, 0)
		_, err := r.committer() // our words for a missing one are shorter than git's
		return &replay.Git{Repo: r.repo, Store: r.store, Space: r.space, Output: r.opts.Output}, err
	}
	progress := func(done, total int) { r.progress("applying commits", done, total) }
	return replay.Memory{Store: r.store, Merger: r.planner.Merger, Progress: progress}, nil
}

// replayStretch runs a stretch on its parent or, if start is set, on that tree.
func (r *rewrite) replayStretch(ctx context.Context, engine replay.Runner, s *plan.Stretch, start object.ID) (trees []object.ID, end object.ID, err error) {
	onto, err := r.store.Commit(s.Onto())
	if err == nil && start != "" {
		onto, err = r.startFrom(s, onto, start)
	}
	if err != nil {
		return nil, "", err
	}
	file, err := r.writeScript(s)
	if err != nil {
		return nil, "", err
	}
	if trees, err = engine.Run(ctx, file, onto); err != nil {
		return nil, "", err
	}
	if len(trees) != len(s.Groups) {
		return nil, "", fmt.Errorf("the script made %d commits where the plan has %d", len(trees), len(s.Groups))
	}
	if end = onto.Tree; len(trees) > 0 {
		end = trees[len(trees)-1]
	}
	if s.Tree != "" && end != s.Tree {
		return nil, "", r.explainOtherTree(s, end)
	}
	return trees, end, nil
}

// startFrom returns a stand-in for a stretch's parent, with another tree. A side
// branch must then end on its old tree with the same difference.
func (r *rewrite) startFrom(s *plan.Stretch, parent *object.Commit, tree object.ID) (*object.Commit, error) {
	if !s.Own {
		changes, err := r.store.Diff(parent.Tree, tree)
		if err == nil {
			s.Tree, err = r.store.Edit(s.Tree, changes)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.store.Throwaway(tree, "base"), nil
}

func (r *rewrite) writeScript(s *plan.Stretch) (*script.File, error) {
	todo, err := script.CompileStretch(r.store, s, script.Exact)
	if err != nil {
		return nil, err
	}
	for i, line := range todo.Lines {
		if line.Verb == script.Exec {
			todo.Lines[i].Rest = replay.Guard(line.Rest)
		}
	}
	f, err := r.space.File(r.scriptKind())
	if err != nil {
		return nil, err
	}
	return script.Write(f, todo)
}

func (r *rewrite) scriptKind() string {
	if r.result.Command == CommandReorder {
		return "reorder"
	}
	return "rebase"
}

// portableScript returns the script of the whole plan, for use after this
// operation. Its helper commits are in it, for us, and in the repository, for git.
func (r *rewrite) portableScript() (script.Script, error) {
	whole := script.Compile(r.store, r.planner.Plan, script.Portable)
	if r.line != nil && len(r.planner.Commits) > 0 { // a straight line starts on another commit than the branch does
		whole.Lines = slices.Insert(whole.Lines, 0, script.Line{Verb: script.Reset, Rest: string(r.planner.Stretches[0].Onto())})
	}
	if err := whole.Embed(r.store); err != nil {
		return whole, err
	}
	return whole, r.store.Write(whole.Commits())
}

func (r *rewrite) saveScript() error {
	if r.opts.SaveScript == "" {
		return nil
	}
	whole, err := r.portableScript()
	if err != nil {
		return err
	}
	text, err := whole.Render()
	if err == nil {
		err = textfile.Write(r.opts.SaveScript, text, script.Mode)
	}
	if err != nil {
		return failure.Failed.Errorf("cannot save the script: %w", err).Hint("give --save-script a file that you can write")
	}
	r.result.ScriptPath = r.opts.SaveScript
	return nil
}
