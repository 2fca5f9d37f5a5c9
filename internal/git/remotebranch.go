package git

import (
	"context"
	"slices"
)

// RemoteBranch is where a local branch lives on a remote.
type RemoteBranch struct {
	Name string
	// Former means that the local branch had this name until it was renamed.
	Former bool
}

// RemoteBranch finds where the user put a branch: under the name that git's config
// gives, under the one that it was pushed as, or else under its own.
//
// An upstream alone proves nothing, since a branch that was started from
// origin/release tracks it too. The caller still has to rule out the branch's base.
func (r *Repo) RemoteBranch(ctx context.Context, refs Refs, remote, branch string) RemoteBranch {
	own := RemoteBranch{Name: r.Config.pushName(remote, branch)}
	upstreamRemote, upstream := r.Config.Upstream(branch)
	if upstreamRemote != remote {
		upstream = ""
	}
	if own.Name == upstream && refs[BranchPrefix+upstream].ID != "" {
		return RemoteBranch{Name: branch} // whatever push.default says, that is another branch's place
	}
	if own.Name != branch || upstream == branch || refs[BranchPrefix+branch].ID == "" {
		return own
	}
	moves := r.reflog(ctx, BranchPrefix+branch)
	former := formerNames(moves)
	for _, name := range slices.Concat([]string{upstream, branch}, former) {
		renamed := name != branch && slices.Contains(former, name)
		switch {
		case name == "" || name != branch && refs[BranchPrefix+name].ID != "": // another branch's name
		case name == branch && len(former) == 0:
			return own
		case renamed && name == upstream, r.pushedFrom(ctx, refs, RemotePrefix+remote+"/"+name, moves):
			return RemoteBranch{name, renamed}
		}
	}
	return own
}

// WasPushedTo reports whether this clone has pushed a tip of the branch to a remote's branch.
func (r *Repo) WasPushedTo(ctx context.Context, refs Refs, branch, remote, name string) bool {
	tracking := RemotePrefix + remote + "/" + name
	return refs[tracking].ID != "" && r.pushedFrom(ctx, refs, tracking, r.reflog(ctx, BranchPrefix+branch))
}

// pushedFrom reports whether a push moved a remote-tracking branch to one of the
// tips in a branch's reflog. The commit at which the branch was started does not
// count, unless it was started from HEAD: it may have been pushed as another branch.
func (r *Repo) pushedFrom(ctx context.Context, refs Refs, tracking string, moves []Move) bool {
	if refs[tracking].ID == "" {
		return false
	}
	pushes := slices.DeleteFunc(r.reflog(ctx, tracking), func(e Move) bool { return !e.IsPush() })
	if len(moves) > 0 {
		first := moves[len(moves)-1]
		if from, created := first.CreatedFrom(); created && from != "HEAD" {
			pushes = slices.DeleteFunc(pushes, func(e Move) bool { return e.ID == first.ID })
		}
	}
	return slices.ContainsFunc(pushes, func(push Move) bool {
		return slices.ContainsFunc(moves, func(move Move) bool { return move.ID == push.ID })
	})
}
