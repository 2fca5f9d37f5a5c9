package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// forwardTrunks reports what came in, and fast-forwards the local trunks where that is safe.
func (k *restacker) forwardTrunks(ctx context.Context, moving []*stack.Branch) error {
	trunk, onTrunk := k.forest.Trunks[k.repo.Branch]
	from := &stack.Branch{Tip: k.tip, Trunk: trunk}
	if !onTrunk {
		from = k.forest.Branch(k.repo.Branch)
	}
	incoming, err := k.planner.Incoming(ctx, from)()
	if err != nil {
		return err
	}
	k.result.Base = from.Trunk.Name
	k.result.Trunk = &Trunk{Name: from.Trunk.Label(), Tip: string(from.Trunk.Tip), Incoming: []Commit{}}
	for _, step := range incoming {
		k.result.Trunk.Incoming = append(k.result.Trunk.Incoming, Commit{string(step.ID), step.Subject})
	}
	trunks := []stack.Trunk{from.Trunk}
	for _, b := range moving {
		if !slices.Contains(trunks, b.Trunk) {
			trunks = append(trunks, b.Trunk)
		}
	}
	for _, trunk := range trunks {
		if err := k.forward(ctx, trunk); err != nil {
			return err
		}
	}
	return nil
}

func (k *restacker) forward(ctx context.Context, trunk stack.Trunk) error {
	ref := git.BranchPrefix + trunk.Name
	local := k.refs[ref].ID
	if local == "" || local == trunk.Tip {
		return nil
	}
	behind, err := k.repo.Contains(ctx, []object.ID{trunk.Tip}, local)
	if err != nil {
		return err
	}
	if !behind {
		advice := "branches go onto " + trunk.Label()
		if trunk.Name == k.repo.Branch {
			advice = fmt.Sprintf("to give them a branch of their own, run: git switch -c from-%.7s && git branch -f %s %s && git zerg sync",
				local, phrase.Quote(trunk.Name), phrase.Quote(trunk.Label()))
		}
		k.warnf("%s has commits that %s lacks, so it stays as it is; %s", trunk.Name, trunk.Label(), advice)
		return nil
	}
	reason, err := k.whyItStays(ctx, trunk.Name)
	if reason == "" && err == nil {
		reason, err = k.whatIsInTheWay(ctx, trunk.Name, local, trunk.Tip)
	}
	// Every stack shares the trunk, so a sync never waits for it.
	if reason == "" && err == nil && k.lock != nil {
		var taken map[string]error
		if taken, err = k.lock.TryExtend(ctx, []string{trunk.Name}, k.lockOptions()); taken[trunk.Name] != nil {
			reason = "its feature is locked"
		}
	}
	if reason != "" || err != nil {
		k.skip(&BranchResult{Name: trunk.Name, Reason: reason})
		return err
	}
	k.change.moveBranch(trunk.Name, local, trunk.Tip)
	if trunk.Name == k.repo.Branch {
		k.result.NewTip = string(trunk.Tip)
	} else {
		k.change.Trunks = append(k.change.Trunks, git.Name(ref))
	}
	return nil
}

// prune deletes the branches that have landed. If the current one is among them, its work tree goes to the trunk.
func (k *restacker) prune(ctx context.Context) error {
	for i := range k.reports {
		report := &k.reports[i]
		if report.State != BranchLanded {
			continue
		}
		b := k.forest.Branch(report.Name)
		if report.Reason = k.whyItIsKept(b); report.Reason != "" {
			k.warnf("%s has landed, and is not deleted, because %s%s", b.Name, report.Reason, k.howToFree(b))
			continue
		}
		if b.Name == k.repo.Branch {
			k.leaveFor(b.Trunk)
		}
		report.State, report.NewTip = BranchDeleted, ""
		k.change.Refs = append(k.change.Refs, git.RefUpdate{Name: git.BranchPrefix + b.Name, Old: b.Tip})
		k.change.Config = append(k.change.Config, k.repo.Config.Removal(b.Name)...)
	}
	return ctx.Err()
}

func (k *restacker) whyItIsKept(b *stack.Branch) string {
	switch {
	case b.Name != k.repo.Branch && k.busy[git.BranchPrefix+b.Name]:
		return "another work tree has it"
	case b.Name != k.repo.Branch:
		return ""
	case b.Trunk.Ref == "":
		return "you are on it, and the base is no branch to switch to"
	case k.busy[git.BranchPrefix+b.Trunk.Name]:
		return "you are on it, and another work tree has " + b.Trunk.Name
	}
	return ""
}

// howToFree ends the warning for a landed branch that a work tree holds on to.
func (k *restacker) howToFree(b *stack.Branch) string {
	prune, top, trunksTop := "git zerg sync --prune", k.tops[b.Name], k.tops[b.Trunk.Name]
	switch {
	case b.Name != k.repo.Branch && top != "":
		return "; to detach that one and delete it, run: git -C " + phrase.Quote(top) + " switch --detach && " + prune
	case b.Name == k.repo.Branch && trunksTop != "":
		return "; to leave it and delete it, run: git switch --detach " + phrase.Quote(b.Trunk.Label()) + " && git -C " + phrase.Quote(trunksTop) + " zerg sync --prune"
	}
	return ""
}

// leaveFor has the work tree switch to a trunk, and makes a local branch for it if there is none.
func (k *restacker) leaveFor(trunk stack.Trunk) {
	ref := git.BranchPrefix + trunk.Name
	tip := k.refs[ref].ID
	if i := slices.IndexFunc(k.change.Refs, func(u git.RefUpdate) bool { return u.Name == ref }); i >= 0 {
		tip = k.change.Refs[i].New
	} else if tip == "" {
		tip = trunk.Tip
		k.change.Refs = append(k.change.Refs, git.RefUpdate{Name: ref, New: tip})
	}
	k.change.Files = append(k.change.Files, oplog.FileMove{Branch: git.Name(k.repo.Branch), From: k.tip, To: tip, SwitchTo: git.Name(trunk.Name)})
}
