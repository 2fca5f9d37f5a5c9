package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// restacker moves the branches of a stack, parents first, and gathers all the moves in one change.
type restacker struct {
	*session
	forest  *stack.Forest
	planner *catchup.Planner
	change  *change
	// usual is the base that needs no record.
	usual string
	// tips holds the new tip of each branch that has moved.
	tips    map[*stack.Branch]object.ID
	grounds map[*stack.Branch]object.ID // see [catchup.Place]
	landed  map[*stack.Branch]bool
	reports []BranchResult
	tookIn  []object.ID
	// busy holds the branches that work trees have, by full name, and tops says where.
	busy map[string]bool
	tops map[string]string
}

func (s *session) newRestacker(ctx context.Context, trunk string, c *change) (*restacker, error) {
	k := &restacker{session: s, change: c, tips: map[*stack.Branch]object.ID{}, grounds: map[*stack.Branch]object.ID{}, landed: map[*stack.Branch]bool{}}
	maker, err := s.lineMaker()
	if err != nil {
		return nil, err
	}
	if k.forest, err = stack.Read(ctx, s.repo, s.refs, s.repo.Branch, trunk); err != nil {
		return nil, err
	}
	k.planner = catchup.New(maker, k.forest)
	usual, _ := s.repo.ResolveBase(ctx, s.refs, "") // if there is none, every base is recorded
	k.usual = usual.Branch
	if k.tops, err = s.workTreeTops(ctx); err == nil && s.repo.HasLinkedWorkTrees() {
		k.busy, err = s.repo.BusyBranches(ctx)
	}
	return k, err
}

func (k *restacker) tipOf(b *stack.Branch) object.ID { return cmp.Or(k.tips[b], b.Tip) }

// parentOf returns where a branch belongs: on the nearest branch below it that has not landed, or on its trunk.
func (k *restacker) parentOf(b *stack.Branch) (name string, place catchup.Place) {
	for below := b.Parent; below != nil; below = below.Parent {
		if !k.landed[below] {
			return below.Name, catchup.Place{Tip: k.tipOf(below), Name: below.Name, Ground: cmp.Or(k.grounds[below], below.Tip)}
		}
	}
	return b.Trunk.Name, catchup.Place{Tip: b.Trunk.Tip, Name: b.Trunk.Label(), Ground: b.Trunk.Tip}
}

// catchUp puts a branch on its parent's tip, unless it has landed or has to stay.
func (k *restacker) catchUp(ctx context.Context, b *stack.Branch, tidy bool) error {
	parent, place := k.parentOf(b)
	report := newBranchResult(b.Name, parent, b.Tip)
	defer func() { k.reports = append(k.reports, report.withLists()) }()
	landed, err := k.planner.HasLanded(ctx, b)
	if err != nil {
		return err
	}
	if !landed && (tidy || !k.forest.StandsOn(b, place.Tip) || k.planner.HasTheirs(b)) {
		if report.Reason, err = k.whyItStays(ctx, b.Name); report.Reason != "" || err != nil {
			k.skip(&report)
			return err
		}
	}
	move, err := k.planner.Move(ctx, b, place)
	if ahead, ok := errors.AsType[*catchup.Ahead](err); ok {
		k.skipAhead(b, ahead, &report)
		return nil
	}
	if err != nil {
		return err
	}
	reasons := restateReasons{named: dropReasons(move, b.Trunk, place.Name)}
	if move.Line == nil {
		k.landed[b], report.State = true, BranchLanded
		report.Before, report.Steps = exportAll(move.Before), takenSteps(move, nil, reasons)
		for _, c := range move.Before {
			report.Steps = append(report.Steps, newStep(ActionDrop, c, reasons.named[c.ID]))
		}
		return nil
	}
	if report.Reason, err = k.whatIsInTheWay(ctx, b.Name, b.Tip, move.Line.Tip); report.Reason != "" || err != nil {
		k.skip(&report)
		return err
	}
	r := &rewrite{session: k.session, original: move.Before, reasons: reasons, published: move.Published}
	if err := k.rebuild(ctx, r, b, move.Line, tidy, &report); err != nil {
		return err
	}
	k.grounds[b] = place.Ground
	k.warnOfOverwritten(b, move)
	report.Steps = append(takenSteps(move, r.holders, reasons), report.Steps...)
	for _, c := range move.DroppedByParent {
		report.Steps = append(report.Steps, newStep(ActionDrop, c, "an old commit of "+b.Parent.Name+", which no longer has it"))
	}
	if move.TookIn != "" {
		k.tookIn = append(k.tookIn, move.TookIn)
	}
	switch record := b.Record.On(parent, place.Tip, k.usual); {
	case parent != b.Trunk.Name:
		k.record(b.Name, record)
	case b.Trunk.Ref != "": // any other revision is a base for this once
		record.Fork, record.OnTrunk = "", parent != k.usual
		k.record(b.Name, record)
	}
	return nil
}

func (k *restacker) record(branch string, record stack.Record) {
	k.change.Config = append(k.change.Config, record.Changes(k.repo.Config, branch)...)
}

func (k *restacker) skip(report *BranchResult) {
	if report.State = BranchSkipped; report.Reason != "" {
		k.warnf("%s stays as it is, because %s; a later sync will catch it up", report.Name, report.Reason)
	}
}

// skipAhead leaves a branch that has merged more of a trunk than its parent has.
func (k *restacker) skipAhead(b *stack.Branch, ahead *catchup.Ahead, report *BranchResult) {
	report.State, report.Reason = BranchSkipped, ahead.Error()+" that "+report.Parent+" lacks"
	next := "a sync that also moves " + report.Parent + " will catch it up"
	if ahead.Trunk != b.Trunk {
		next = "to make them its own, run: " + k.onBranch(b, "git zerg sync --base "+phrase.Quote(b.Trunk.Name))
	}
	k.warnf("%s stays as it is, because %s; %s", b.Name, report.Reason, next)
}

// rebuild writes the commits of a branch that has been restated, and adds its move to the change.
func (k *restacker) rebuild(ctx context.Context, r *rewrite, b *stack.Branch, line *linear.Line, tidy bool, report *BranchResult) error {
	if err := r.restate(line); err != nil {
		return err
	}
	if tidy {
		if err := r.planTidy(ctx); err != nil {
			return err
		}
		r.planner.FollowTargets()
	}
	if r.untouched() && line.Tip == b.Tip {
		report.Before, report.After = exportAll(r.original), exportAll(r.original)
		report.Left = k.leftOn(b, r.describeLeft(nil))
		return nil
	}
	k.askForTags(ctx)
	if err := k.verifyRebase(ctx, k.rebaseArgs(b)...); err != nil {
		return err
	}
	written, err := r.write(ctx)
	if err != nil {
		return err
	}
	described := r.describe(written)
	k.tips[b] = cmp.Or(written.Places[line.Tip], line.Tip)
	if err := r.checkRestated(k.tips[b]); err != nil {
		return err
	}
	report.Before, report.After, report.Steps, report.Left = described.Before, described.After, described.Steps, k.leftOn(b, described.Left)
	report.State, report.NewTip = BranchMoved, string(k.tips[b])
	k.change.moveBranch(b.Name, b.Tip, k.tips[b])
	k.change.rewritten = append(k.change.rewritten, r.pairs(written)...)
	k.change.replace(r.replaced())
	return nil
}

// rebaseArgs are what git gives the pre-rebase hook: the upstream and, unless it is the current one, the branch.
func (k *restacker) rebaseArgs(b *stack.Branch) []string {
	_, place := k.parentOf(b)
	if b.Name != k.repo.Branch {
		return []string{place.Name, b.Name}
	}
	return []string{place.Name}
}

// lockMoved locks every branch that the change moves.
func (k *restacker) lockMoved(ctx context.Context) error {
	return k.lockBranches(ctx, k.otherBranchesIn(k.change.Refs))
}

// finish reports the branches, and makes the change.
func (k *restacker) finish(ctx context.Context) error {
	k.result.Branches = k.reports
	if i := slices.IndexFunc(k.reports, func(b BranchResult) bool { return b.Name == k.repo.Branch }); i >= 0 {
		b := k.reports[i]
		k.result.Base, k.result.NewTip = b.Parent, b.NewTip
		k.result.Before, k.result.After, k.result.Steps, k.result.Left = b.Before, b.After, b.Steps, b.Left
	}
	if len(k.change.Refs) == 0 {
		if k.opts.DryRun {
			return nil
		}
		return k.repo.ChangeConfig(ctx, k.change.Config...)
	}
	if err := k.lockMoved(ctx); err != nil {
		return err
	}
	return k.publish(ctx, k.change)
}
