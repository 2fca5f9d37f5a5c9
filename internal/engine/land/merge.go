package land

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// Merge is a merge that is ready to be sent.
type Merge struct {
	Method Method
	// Queue means that it goes through a merge queue or train.
	Queue bool

	step    Step
	request forge.Merge
}

// Merged is what came of a merge.
type Merged struct {
	// Queued means that it has not landed yet.
	Queued bool
	// Commit is what it became on its base, if the server says.
	Commit string
}

// AsOne returns the steps that one merge lands. That is all of them in a stack of the forge's
// own, which the server then merges from the bottom. Otherwise it is the lowest.
func (v View) AsOne() []Step {
	if !slices.ContainsFunc(v.Open, func(s Step) bool { return !s.Pull.Linked }) {
		return v.Open
	}
	return v.Open[:1]
}

// Prepare settles the method and the message for the top one of some steps, after [View.CheckUnlanded].
func (v View) Prepare(ctx context.Context, steps []Step) (Merge, error) {
	if err := v.checkWithdrawn(ctx, steps); err != nil {
		return Merge{}, err
	}
	top, bottom := steps[len(steps)-1], *steps[0].Pull
	bottom.Base = v.livingBase(cmp.Or(v.Open[0].Pull.Base, bottom.Base)) // whose rules count, once it is its turn
	rules, err := v.Server.MergeRules(ctx, &bottom)
	if err != nil {
		return Merge{}, err
	}
	method := cmp.Or(v.opts.Method, rules.Default)
	if !slices.Contains(rules.Allowed, method) {
		return Merge{}, v.refuseMethod(method, rules)
	}
	m := Merge{method, rules.Queue, top, forge.Merge{Tip: top.Branch.Tip, Method: method, Queue: rules.Queue}}
	if method != forge.MethodSquash || len(steps) > 1 {
		return m, nil
	}
	noise, err := message.NewNoise(v.Repo.Config.Settings("noisePattern"))
	if err != nil {
		return m, err
	}
	base := top.Branch.BaseInto(top.Pull.Base, v.lowestCarried(top))
	offered, err := v.Repo.RangeOf(ctx, top.Name, top.Branch.Tip, base)
	if err != nil {
		return m, err
	}
	commits, err := v.Repo.Commits(ctx, offered.IDs)
	m.request.Title, m.request.Message = compose.Squash(v.Server.Dialect, top.Pull, commits, noise)
	return m, err
}

func (v View) refuseMethod(method Method, rules forge.MergeRules) error {
	if len(rules.Allowed) == 0 {
		return failure.NeedsWork.Errorf("%s allows no way to merge", v.Server.Repo.Name).
			Hint("ask someone who can change its settings")
	}
	return failure.Usage.Errorf("%s does not allow the method %s here", v.Server.Repo.Name, method).
		Next("to use its own", v.opts.Call.With("--method", string(rules.Default)))
}

// Send merges, once. The server refuses if the pull request is no longer at the commit that is named.
func (v View) Send(ctx context.Context, m Merge, call advice.Call) (Merged, error) {
	result, err := v.Server.Merge(ctx, m.step.Pull, m.request)
	if err != nil {
		err = v.withNextStep(ctx, m, call, err)
	}
	return Merged{Queued: result.State == forge.Queued, Commit: result.Commit}, err
}

// withNextStep says what to do about a merge that the server has refused, going by how things stand now.
func (v View) withNextStep(ctx context.Context, m Merge, call advice.Call, refusal error) error {
	kind, refused := failure.KindOf(refusal), failure.Wrap(refusal)
	switch {
	case kind == failure.Interrupted || len(failure.Advice(refusal)) > 0:
		return refusal
	case kind == failure.Moved:
		return refused.Next("to take in what was pushed", call.Sync())
	}
	if now, err := v.Judge(ctx, m.step); err == nil && !now.MayPass() {
		return refused.With(now.Remedy(m.step, v.Snapshot.Subject.Name, call))
	}
	// A rule that wants the branch up to date may be hidden from us.
	pull := m.step.Pull
	if state, _ := v.Server.Mergeability(ctx, pull, pull.Tip); state == forge.Behind || state == forge.Conflicts {
		return refused.Next("to catch up with "+pull.Base, call.Sync())
	}
	return refused.Next("to see how it stands", call.Beside("status").With())
}
