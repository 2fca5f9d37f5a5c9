package submit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

const (
	codeNothingToSend advice.Code = "nothingToSend"
	codeLeftStack     advice.Code = "leftStack"
)

// afterLanding is for a run that had nothing to send. It says why, and points to the branches that go on.
func (f Finisher) afterLanding(ctx context.Context, v View, plan Plan) {
	if !f.opts.Stack {
		if merged := plan.all[0].LandedBy; merged != nil {
			f.log.Warn(codeNothingToSend.Noticef(
				"%s was merged, and %s has no commits since; nothing was pushed or sent",
				v.Server.Ref(merged), f.branch))
		}
		return
	}
	children, err := formerChildren(ctx, v, plan.all)
	f.log.WarnOf(ctx, codeLeftStack, err)
	for _, child := range children {
		f.log.Warn(codeLeftStack.Noticef("%s has left this stack, and has no %s", child, v.Route.Dialect.Noun).
			Next("to open one", f.commands.On(child, advice.Zerg("pr", "--stack"))...))
	}
}

// formerChildren names the branches that once stood on the landed ones and have no pull request,
// as in a fork. Only their reflogs tell, which is too little to push them by.
func formerChildren(ctx context.Context, v View, landed []offer.Offer) (names []string, err error) {
	for _, b := range v.Snapshot.Branches {
		if b.Parent != nil || b.RemoteOnly || b.Record.PullRequest > 0 || len(b.Commits) == 0 ||
			slices.ContainsFunc(landed, func(o offer.Offer) bool { return o.Place == b }) {
			continue
		}
		tips := []object.ID{b.Tip}
		for _, entry := range v.Snapshot.Reflog(git.BranchPrefix + b.Name) {
			tips = append(tips, entry.ID)
		}
		once, err := v.Repo.ReadGraph(ctx, tips, []object.ID{b.Trunk.Tip})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(landed, func(o offer.Offer) bool { return once.Has(o.Tip) }) {
			names = append(names, b.Name)
		}
	}
	return names, nil
}
