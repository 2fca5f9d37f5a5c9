package checkout

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// plan makes the branches that are missing, fast-forwards those that are behind, and switches to the target's.
func plan(ctx context.Context, t *txn.Txn, s stackOnServer, branches []branch) (p txn.Plan, err error) {
	busy, err := t.Repo.BusyBranches(ctx)
	if err != nil {
		return p, err
	}
	var tips []object.ID
	for _, b := range branches {
		tips = append(tips, b.tip)
	}
	base := t.Refs[git.RemotePrefix+s.remote+"/"+s.pulls[0].Base].ID
	isUnset := func(id object.ID) bool { return id == "" }
	graph, err := t.Repo.ReadGraph(ctx, tips, slices.DeleteFunc([]object.ID{base}, isUnset))
	if err != nil {
		return p, err
	}
	p.Change.Summary, p.Change.Reason = summary(s), reflog.Reason("checkout")
	for _, b := range branches {
		ref, isTarget := git.BranchPrefix+b.name, b.pull.Number == s.target.Number
		elsewhere := busy[ref] && b.name != t.Repo.Branch
		if elsewhere && isTarget {
			return p, failure.Failed.Errorf("%s is checked out in another work tree", b.name).
				Next("to see which", advice.Git("worktree", "list"))
		}
		record := recordOf(t, s, graph, b, branches)
		result, err := place(ctx, t, b, elsewhere)
		if err != nil {
			return p, err
		}
		result.Parent = b.pull.Base
		if result.OldTip != result.NewTip {
			from, to := object.ID(result.OldTip), object.ID(result.NewTip)
			p.Change.Refs = append(p.Change.Refs, git.RefUpdate{Name: ref, Old: from, New: to})
		}
		if isTarget {
			move := oplog.FileMove{Branch: git.Name(t.Repo.Branch), From: t.Tip, To: object.ID(result.NewTip)}
			if b.name != t.Repo.Branch {
				move.SwitchTo = git.Name(b.name)
			}
			p.Change.Files = append(p.Change.Files, move)
		}
		p.Change.Config = slices.Concat(p.Change.Config,
			record.Changes(t.Repo.Config, b.name),
			remoteSettings(t.Repo.Config, s, b))
		p.Account.Branches = append(p.Account.Branches, result)
	}
	p.Account.Base = s.target.Base
	warnOfLimits(t, s)
	return p, nil
}

// place says where a local branch ends. One that has commits of its own stays, since only a sync can join the two.
func place(ctx context.Context, t *txn.Txn, b branch, elsewhere bool) (report.BranchResult, error) {
	local, theirs := t.Refs[git.BranchPrefix+b.name].ID, b.tip
	result := report.NewBranchResult(b.name, "", local)
	if local == "" {
		result.State, result.NewTip = report.BranchCreated, string(theirs)
		return result, nil
	}
	if hasAll, err := t.Repo.Contains(ctx, []object.ID{local}, theirs); hasAll || err != nil {
		return result, err
	}
	behind, err := t.Repo.Contains(ctx, []object.ID{theirs}, local)
	switch {
	case behind && !elsewhere:
		result.State, result.NewTip = report.BranchMoved, string(theirs)
	case !behind && hasStoodAt(ctx, t.Repo, b.name, theirs): // it was rewritten here, and lacks nothing
	default:
		t.User.Notify(codeDiffers.Noticef("%s stays as it is here, and lacks commits that the server has", b.name).
			Next("to take them in", advice.Typed(ctx).Sync()))
	}
	return result, err
}

func hasStoodAt(ctx context.Context, repo *git.Repo, branch string, commit object.ID) bool {
	ref := git.BranchPrefix + branch
	logs, _ := repo.Reflogs(ctx, []string{ref}) // without one, the warning is given
	return slices.ContainsFunc(logs[ref], func(move git.ReflogEntry) bool { return move.ID == commit })
}

// recordOf notes the pull request, the parent, and that the branch is now the user's to move.
func recordOf(t *txn.Txn, s stackOnServer, graph *git.Graph, b branch, all []branch) stack.Record {
	config, usual := t.Repo.Config, s.conn.Repo.DefaultBranch
	record := stack.Recorded(config, b.name)
	if b.remote == s.remote && s.isTrunk(t, b.name) {
		return record // a trunk stays one, though it is offered to another
	}
	if b.detached && t.Refs[git.BranchPrefix+b.name].ID != "" {
		return record // which may be that of a later pull request
	}
	if record.PullBase = b.pull.Base; b.pull.Base == usual {
		record.PullBase = ""
	}
	if b.detached {
		return record
	}
	record.Whose, record.PullRequest = stack.SaidYours, b.pull.Number
	i := slices.IndexFunc(all, func(lower branch) bool {
		return lower.remote == s.remote && lower.pull.Head.Branch == b.pull.Base
	})
	if i < 0 || record.Parent == all[i].name { // a branch that was here already knows its own fork best
		return record
	}
	// If the parent has been rewritten since, only the body tells which commits were its.
	commits, ofParent := graph.Between(b.tip), graph.Reach(all[i].tip)
	fork := compose.ForkAmong(b.pull.Body, commits[:max(0, len(commits)-1)])
	for _, id := range commits {
		if ofParent[id] && graph.Compare(id, fork) > 0 {
			fork = id
		}
	}
	return record.On(all[i].name, fork, usual)
}

// remoteSettings make the branch track its pull request's head, and push there.
func remoteSettings(config git.Config, s stackOnServer, b branch) (changes []git.ConfigChange) {
	if b.detached {
		return nil
	}
	set := func(key, value string) {
		changes = append(changes, git.ConfigChange{Key: key, Old: config.Get(key), New: value})
	}
	if b.forkURL != "" {
		set("remote."+b.remote+".url", b.forkURL)
		// A pattern covers the fork's next pull request too, and git does not fail once a branch is deleted.
		set("remote."+b.remote+".fetch", "+"+git.BranchPrefix+"*:"+git.RemotePrefix+b.remote+"/*")
		// The fork may go at any time, and its tags are not the project's.
		set("remote."+b.remote+".skipFetchAll", "true")
		set("remote."+b.remote+".tagOpt", "--no-tags")
	}
	set("branch."+b.name+".remote", b.remote)
	set("branch."+b.name+".merge", git.BranchPrefix+b.pull.Head.Branch)
	if chosen := config.PushRemote(b.name); b.remote != s.remote || chosen != "" && chosen != b.remote {
		set("branch."+b.name+".pushRemote", b.remote)
	}
	return changes
}

func warnOfLimits(t *txn.Txn, s stackOnServer) {
	switch p := s.target; {
	case p.State == forge.Merged:
		t.User.Notify(codeNotOpen.Noticef("%s has been merged", s.conn.Ref(p.Pull)))
	case p.State == forge.Closed:
		t.User.Notify(codeNotOpen.Noticef("%s is closed", s.conn.Ref(p.Pull)))
	case !p.CanPush && !p.Head.Repo.Equal(s.conn.Repo.Name):
		t.User.Notify(codeCannotPush.Noticef("you may not push to %s, so only its author can update %s",
			p.Head.Repo, s.conn.Ref(p.Pull)))
	}
}
