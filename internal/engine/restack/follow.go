package restack

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// CodeTrunkElsewhere is the notice of a local trunk that stays behind in another work tree, which harms no stack.
const CodeTrunkElsewhere advice.Code = "trunkElsewhere"

// follow fast-forwards a local branch. It is followed even if that cannot be done, since stacks go onto the remote's.
func follow(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, trees workTrees, s slot, to Follow,
) (ending, error) {
	b, e := s.branch, s.unmoved()
	e.State = report.BranchFollowed
	if b.RemoteOnly || b.Tip == "" || b.Tip == to.Tip {
		return e, nil
	}
	behind, err := t.Repo.Contains(ctx, []object.ID{to.Tip}, b.Tip)
	if err != nil {
		return e, err
	}
	if !behind {
		notice := aheadNotice(b, to, b.Name == t.Repo.Branch)
		forcedOff, err := snapshot.LastForcedOff(ctx, git.RemotePrefix+to.Label, b.Tip)
		if forcedOff == b.Tip {
			notice = forcedOffNotice(b, to, b.Name == t.Repo.Branch)
		}
		t.User.Notify(notice)
		return e, err
	}
	o, err := trees.whyItStays(ctx, b.Name)
	if o == nil && err == nil {
		o, err = trees.whatIsInTheWay(ctx, b.Name, b.Tip, to.Tip)
	}
	if o == nil && err == nil {
		var free bool // many stacks share it, so a sync never waits for it
		if free, err = t.Locks.Try(ctx, b.Name); !free && err == nil {
			o = &obstacle{reason: "its feature is locked"}
		}
	}
	if _, isTrunk := snapshot.Trunks[b.Name]; isTrunk && o != nil && o.notAsked {
		// Once the work here has landed, the next step is to leave this work tree for that one.
		if current := snapshot.Branch(t.Repo.Branch); current == nil || !current.Landed.Whole {
			t.User.Notify(o.notice(CodeTrunkElsewhere, b.Name))
		}
		e.Reason = o.reason
		return e, err
	}
	if o != nil || err != nil {
		e.Reason = skip(t.User, e, o).Reason
		return e, err
	}
	e.NewTip = string(to.Tip)
	return e, nil
}

// forcedOffNotice leaves it to the user, since the local branch may be all that still has those commits.
func forcedOffNotice(b *stack.Branch, to Follow, isCurrent bool) advice.Notice {
	giveUp := advice.Git("branch", "-f", b.Name, to.Label)
	if isCurrent {
		giveUp = advice.Git("reset", "--keep", to.Label)
	}
	return advice.TrunkAhead.Noticef("%s still has commits that were forced off %s, so it stays as it is",
		b.Name, to.Label).
		Next("to give those up", giveUp)
}

func aheadNotice(b *stack.Branch, to Follow, isCurrent bool) advice.Notice {
	notice := advice.TrunkAhead.Noticef("%s has commits that %s lacks, so it stays as it is", b.Name, to.Label)
	if !isCurrent {
		return notice.With(advice.Remark("branches go onto %s", to.Label))
	}
	return notice.Next("to give them a branch of their own",
		advice.Git("switch", "-c", "from-"+b.Tip.Short()),
		advice.Git("branch", "-f", b.Name, to.Label),
		advice.Zerg("sync"))
}
