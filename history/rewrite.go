package history

import (
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
)

// rewrite takes the commits of one branch through a plan.
type rewrite struct {
	*session
	base git.Base
	// fork is the commit of the base on which the branch starts, and merged is the newest that it has.
	fork, merged object.ID
	// original is the range as the user has it. If it has been restated, line says
	// how, and the plan is of the restated commits.
	original []*object.Commit
	line     *linear.Line
	planner  *planner.Planner
	// reasons say why restating took commits or changes away.
	reasons restateReasons
	// holders gives the new commit that holds each of the user's, once they are written.
	holders map[object.ID]object.ID
	// published are the commits of the remote copy, in a sync.
	published []*object.Commit
	// files says what follows if the final tree changes.
	files   filesFollow
	stacked []stacked
	// movesAlong is set if the stacked branches move too. above names those that have commits on top of replaced ones.
	movesAlong bool
	above      []string
	// listsRemains is set if the user is to be told what still holds the old commits.
	listsRemains bool
	// These are asked of git early, and waited for late.
	unpushed func() (git.CommitSet, error)
	forks    func() ([]fork, error)
}

type filesFollow int

const (
	nothingFollows filesFollow = iota
	indexFollows
	allFollows
)

func run(ctx context.Context, command Command, opts Options, makePlan func(*rewrite) error) (*Result, error) {
	return runRewrite(ctx, newOperation(command), opts, makePlan)
}

// runRewrite is the pipeline: read the range, plan, run the script, check the
// tree, write the commits, move the refs.
func runRewrite(ctx context.Context, op *operation, opts Options, makePlan func(*rewrite) error) (*Result, error) {
	op.readsRange = true
	return withSession(ctx, op, opts, func(s *session) error {
		r := &rewrite{session: s}
		for _, step := range []func(context.Context) error{
			r.checkOptions,
			r.readRange,
			r.straightenIfAsked,
			func(context.Context) error { return makePlan(r) },
			r.editPlan,
			r.editMessages,
			r.carryOut,
		} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// carryOut does what the plan says.
func (r *rewrite) carryOut(ctx context.Context) error {
	for _, g := range plan.Groups(r.planner.OwnStretches()) {
		g.Exec = append(g.Exec, r.opts.Exec...)
	}
	if r.untouched() {
		r.committer = nobody
	} else {
		r.askForTags(ctx)
		if err := r.warnIfPushed(); err != nil {
			return err
		}
		if err := r.verifyRebase(ctx, string(r.fork)); err != nil {
			return err
		}
	}
	r.forks = r.findForks(ctx)
	written, err := r.write(ctx)
	if err != nil {
		return err
	}
	report := r.describe(written)
	r.result.Before, r.result.After, r.result.Steps, r.result.Left = report.Before, report.After, report.Steps, report.Left
	if r.result.Command == CommandTidy && r.hasMerges() {
		r.result.MergesHint = r.commandLine(plan.Rewrite("--linear"), nil)
	}
	return r.moveBranches(ctx, written)
}

// write runs the plan, and makes the commits for the trees that it gives.
func (r *rewrite) write(ctx context.Context) (*commits.History, error) {
	if err := r.verifyMessages(ctx); err != nil {
		return nil, err
	}
	if err := r.saveScript(); err != nil {
		return nil, err
	}
	trees, err := r.replay(ctx)
	if _, conflicts := errors.AsType[*merge.Conflict](err); conflicts {
		if err = r.settle(ctx); err == nil {
			trees, err = r.replay(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	r.progress("writing commits", 0, 0)
	writer, err := r.writer(ctx)
	if err != nil {
		return nil, err
	}
	writer.Published = r.published
	return writer.Write(r.planner.Plan, trees)
}

// moveBranches moves the branch, and those that go along with it, to the new commits.
func (r *rewrite) moveBranches(ctx context.Context, written *commits.History) error {
	tip := r.newPlace(written, r.tip)
	if err := r.checkRestated(tip); err != nil {
		return err
	}
	r.result.NewTip = string(tip)
	if r.result.Command == CommandDrop {
		ends, err := r.store.Commits([]object.ID{r.tip, tip})
		if err != nil {
			return err
		}
		r.result.SameTree = ends[0].Tree == ends[1].Tree
	}
	branch := git.RefUpdate{Name: git.BranchPrefix + r.repo.Branch, Old: r.tip, New: tip}
	c := &change{Entry: oplog.Entry{Branch: branch.Name, Summary: r.result.summary()}, rewritten: r.pairs(written)}
	c.replace(r.replaced())
	if r.opts.ToBranch != "" {
		branch.Name, branch.Old = git.BranchPrefix+r.opts.ToBranch, ""
	} else if r.files != nothingFollows {
		c.Files = []oplog.FileMove{{Branch: git.Name(r.repo.Branch), From: r.tip, To: tip}}
	}
	if branch.Old == branch.New {
		return nil
	}
	stacked, err := r.moveStacked(ctx, written)
	if err != nil {
		return err
	}
	c.Refs = append([]git.RefUpdate{branch}, stacked...)
	r.warnIfEmptied(written, c.Refs)
	if err := r.carryForks(ctx, c); err != nil {
		return err
	}
	for i := range c.Files { // those of the carried branches too
		c.Files[i].IndexOnly = r.files == indexFollows
	}
	if r.listsRemains {
		if err := r.findRemains(ctx, c, written); err != nil {
			return err
		}
	}
	return r.publish(ctx, c)
}
