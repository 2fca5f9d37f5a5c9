package land

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

const codeBranchKept advice.Code = "remoteBranchKept"

// ClearAway moves the pull requests into a landed branch to where that went, and only then
// deletes it on the server: a forge would close them. It does what is still to do, if anything.
func (v View) ClearAway(ctx context.Context, landed Step) error {
	head := landed.Pull.Head
	if landed.Branch != nil && landed.Branch.Owner == stack.OwnerTrunk {
		return nil
	}
	if !v.isFromFork(landed.Pull) && !v.livesOn[landed.Name] {
		if err := v.retargetChildren(ctx, landed); err != nil {
			return err
		}
	}
	if b := landed.Branch; b == nil || !b.Movable() || b.Owner != stack.OwnerYou ||
		head.Branch == v.Server.Repo.DefaultBranch {
		return nil
	}
	if v.isFromFork(landed.Pull) && v.Server.IsOthers(ctx, landed.Pull) { // a contributor's fork is theirs to tidy
		return nil
	}
	if others := v.Pulls[landed.Name].Others; len(others) > 0 {
		v.opts.Notify(codeBranchKept.Noticef("%s stays on the server: %s, into %s, is still open",
			head.Branch, v.Server.Ref(others[0]), others[0].Base).
			Next("to work on that one", v.opts.Call.Beside("checkout").With(strconv.Itoa(others[0].Number))))
		return nil
	}
	remote := v.Route.Push
	if v.IsElsewhere(landed.Branch) {
		remote = v.Repo.Config.Remote(landed.Branch.Remote.Remote)
	}
	tips, err := v.Repo.RemoteTips(ctx, remote, head.Branch)
	switch tip := tips[head.Branch]; {
	case err != nil:
	case tip == "":
	case tip != landed.Pull.Commit():
		err = fmt.Errorf("it has gained commits since %s was merged", v.Ref(landed))
	default:
		err = v.Server.DeleteBranch(ctx, head)
	}
	if err != nil && ctx.Err() == nil {
		v.opts.Notify(codeBranchKept.Noticef("%s stays on the server: %v", head.Branch, err))
	}
	return ctx.Err()
}

// retargetChildren keeps to the run's own pull requests if the landed branch is not the user's. It may live on.
func (v View) retargetChildren(ctx context.Context, landed Step) error {
	children, err := v.Server.PullsInto(ctx, v.Server.Repo.Name, landed.Pull.Head.Branch)
	if err != nil {
		return err
	}
	base := v.livingBase(landed.Pull.Base)
	for _, child := range children {
		ours := slices.IndexFunc(v.Open, func(s Step) bool { return s.Pull.Number == child.Number })
		if ours < 0 && (landed.Branch == nil || !landed.Branch.Movable()) {
			continue
		}
		if ours >= 0 {
			if err := v.Server.NoteMove(ctx, v.Open[ours].Name, child); err != nil {
				return err
			}
		}
		if _, err := v.Server.Unlink(ctx, child); err != nil {
			return err
		}
		if err := v.Server.EditPull(ctx, child, forge.Edit{Base: base}); err != nil {
			// A server that moves the children itself may refuse the same move from us.
			if now, lookErr := v.Server.Pull(ctx, child.Repo, child.Number); lookErr != nil || now.Base != base {
				return err
			}
		}
		if ours >= 0 {
			v.Open[ours].Pull.Base = base
		}
	}
	return nil
}

// livingBase passes over the branches that have landed themselves.
func (v View) livingBase(base string) string {
	for range v.Landed {
		isBase := func(s Step) bool { return s.Pull.Head.Branch == base && !v.isFromFork(s.Pull) }
		if i := slices.IndexFunc(v.Landed, isBase); i >= 0 {
			base = v.Landed[i].Pull.Base
		}
	}
	return base
}

// HasOldCommits reports whether a pull request still has commits of a parent that has landed as other
// commits. So it is after a squash or a rebase, and only then does it need a push. It fetches the base.
func (v View) HasOldCommits(ctx context.Context, s Step) (bool, error) {
	if len(v.Landed) == 0 {
		return false, nil
	}
	base := v.livingBase(v.Landed[len(v.Landed)-1].Pull.Base)
	ref := git.RemotePrefix + v.Route.BaseRemote + "/" + base
	if err := v.Repo.FetchRefs(ctx, v.Route.BaseRemote, map[string]string{ref: git.BranchPrefix + base}); err != nil {
		return false, fmt.Errorf("cannot fetch %s: %w", base, err)
	}
	tip, err := v.Repo.ResolveCommit(ctx, ref)
	if err != nil {
		return false, err
	}
	return v.hasOldCommitsAbove(ctx, s, tip)
}

// WouldHaveOldCommits is [View.HasOldCommits] for a dry run, which moves no ref.
func (v View) WouldHaveOldCommits(ctx context.Context, s Step) (bool, error) {
	if len(v.Landed) == 0 {
		return false, nil
	}
	base, remote := v.livingBase(v.Landed[len(v.Landed)-1].Pull.Base), v.Route.BaseRemote
	tips, err := v.Repo.RemoteTips(ctx, git.Remote{Name: remote}, base)
	if err == nil {
		err = v.Repo.Download(ctx, remote, git.BranchPrefix+base)
	}
	if err != nil {
		return false, fmt.Errorf("cannot fetch %s: %w", base, err)
	}
	return v.hasOldCommitsAbove(ctx, s, tips[base])
}

func (v View) hasOldCommitsAbove(ctx context.Context, s Step, tip object.ID) (bool, error) {
	if known, _ := v.Repo.ResolveCommit(ctx, s.Pull.Tip); known == "" {
		return false, nil
	}
	offered, err := v.Repo.ReadGraph(ctx, []object.ID{s.Pull.Commit()}, []object.ID{tip})
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(v.Landed, func(landed Step) bool {
		return offered.Has(landed.Pull.Commit()) ||
			landed.Branch != nil && s.Branch.Parent == landed.Branch && offered.Has(s.Branch.Fork)
	}), nil
}

// RewritesCommits reports whether the branch above is sure to need a push after the merge.
// Whether a rebase keeps commits that are up to date is for the server to say.
func (m Merge) RewritesCommits() bool { return m.Method == forge.MethodSquash }
