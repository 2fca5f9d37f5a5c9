package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// fetch brings the refs up to date with the trunk's remote and the branch's. A
// dry run gets the commits, and moves no ref. A sync that goes on after a conflict
// works with what it saw at first, so that the answers still fit.
func (s *session) fetch(ctx context.Context) (err error) {
	for ref, id := range s.op.Seen {
		s.refs[string(ref)] = git.Ref{ID: id}
	}
	if s.op.Sync.NoFetch || s.op.resumed {
		return nil
	}
	base, _ := s.repo.ResolveBase(ctx, s.refs, s.opts.Base) // it may come with the fetch
	branches := []string{cmp.Or(base.Branch, s.opts.Base, "main")}
	for _, ref := range s.refs.Under(git.BranchPrefix) {
		_, upstream := s.repo.Config.Upstream(shortName(ref))
		branches = append(branches, shortName(ref), cmp.Or(upstream, branches[0]))
	}
	branches = slices.Compact(slices.Sorted(slices.Values(branches)))
	remotes := s.remotesToFetch(base)
	for _, remote := range remotes {
		s.progress("", 0, 0) // git may ask for a password
		var seen git.Refs
		if s.opts.DryRun {
			seen, err = s.repo.Peek(ctx, remote, branches)
		} else {
			err = s.repo.Fetch(ctx, remote, branches)
		}
		if err != nil {
			return fetchFailure(remote, err)
		}
		maps.Copy(s.refs, seen)
	}
	if len(remotes) > 0 && !s.opts.DryRun {
		if s.refs, err = s.repo.Refs(ctx); err == nil {
			s.tip, err = s.refs.Tip(s.repo.Branch)
		}
	}
	return err
}

func (s *session) remotesToFetch(base git.Base) (names []string) {
	all := s.repo.Config.Remotes()
	for _, remote := range all {
		name := remote.Name
		isTrunks := name == s.repo.Config.RemoteOf(s.repo.Authority(s.refs, base)) || name == "upstream" || len(all) == 1
		if isTrunks || slices.Contains(s.remotesOf(s.repo.Branch), name) || s.refs[git.RemotePrefix+name+"/"+s.repo.Branch].ID != "" {
			names = append(names, name)
		}
	}
	return names
}

// remotesOf lists the remotes that a branch may be pushed to, the likeliest first.
func (s *session) remotesOf(branch string) []string {
	config := s.repo.Config
	tracked, _ := config.Upstream(branch)
	return slices.DeleteFunc([]string{config.Get("branch." + branch + ".pushRemote"), config.Get("remote.pushDefault"), tracked, "origin"},
		func(name string) bool { return name == "" || name == "." })
}

func fetchFailure(remote string, err error) error {
	kind := failure.KindOf(err)
	if errors.Is(err, git.ErrDenied) {
		kind = failure.Auth
	}
	return kind.Errorf("cannot fetch from %s: %w", remote, err).Hint("to go on with what was fetched before, run: git zerg sync --no-fetch")
}

// remoteCopies finds each branch on the remote where the user put it.
func (k *restacker) remoteCopies(ctx context.Context, branches []*stack.Branch) map[*stack.Branch]catchup.Remote {
	copies := map[*stack.Branch]catchup.Remote{}
	k.op.Seen = map[git.Name]object.ID{}
	see := func(ref string) {
		if k.repo.Config.RemoteOf(ref) != "" {
			k.op.Seen[git.Name(ref)] = k.refs[ref].ID
		}
	}
	for _, b := range branches {
		see(b.Trunk.Ref)
		if remote, ok := k.remoteCopy(ctx, b); ok && !b.RemoteOnly {
			copies[b] = remote
			see(remote.Ref)
		}
	}
	return copies
}

func (k *restacker) remoteCopy(ctx context.Context, b *stack.Branch) (catchup.Remote, bool) {
	remotes := k.remotesOf(b.Name)
	for _, other := range k.repo.Config.Remotes() {
		if !slices.Contains(remotes, other.Name) && k.repo.WasPushedTo(ctx, k.refs, b.Name, other.Name, b.Name) {
			remotes = append(remotes, other.Name)
		}
	}
	for _, remote := range remotes {
		if len(k.refs.Under(git.RemotePrefix+remote+"/")) == 0 {
			continue
		}
		name := k.repo.RemoteBranch(ctx, k.refs, remote, b.Name).Name
		if _, isTrunk := k.forest.Trunks[name]; isTrunk || name == b.ParentName() {
			name = b.Name
		}
		if ref := git.RemotePrefix + remote + "/" + name; k.refs[ref].ID != "" {
			tracked := k.refs[git.BranchPrefix+b.Name].Upstream == ref || b.Record.PullRequest > 0
			return catchup.Remote{Ref: ref, Tip: k.refs[ref].ID, Tracked: tracked}, true
		}
	}
	return catchup.Remote{}, false
}

// warnOfRemoteParents names the branches below one that only a remote has, since a sync never moves those.
func (k *restacker) warnOfRemoteParents(b *stack.Branch) {
	if p := b.Parent; p != nil && p.RemoteOnly && !k.landed[p] && p.Parent != nil && k.tipOf(p.Parent) != p.Fork {
		ref := k.repo.Authority(k.refs, git.Base{Branch: p.Name})
		k.warnf("%s stays on %s, which is not a local branch; to move both, run: %s && git zerg sync", b.Name, remoteName(ref), branchCommand(p.Name, ref))
	}
	if k.tipOf(b) == b.Tip {
		return
	}
	var inside, commands []string
	for _, ref := range k.refs.Under(git.RemotePrefix) {
		id := k.refs[ref].ID
		if id == b.Tip || !slices.Contains(b.Commits, id) || slices.Contains(b.FormerTips, id) || k.refs[ref].Target != "" {
			continue
		}
		name := strings.TrimPrefix(remoteName(ref), k.repo.Config.RemoteOf(ref)+"/")
		if k.refs[git.BranchPrefix+name].ID == "" && k.op.Seen[git.Name(ref)] == "" && k.repo.Authority(k.refs, git.Base{Branch: name}) == ref {
			inside, commands = append(inside, remoteName(ref)), append(commands, branchCommand(name, ref))
		}
	}
	if len(inside) == 0 {
		return
	}
	if !k.opts.DryRun {
		commands = slices.Insert(commands, 0, "git zerg undo")
	}
	k.warnf("the commits of %s count as %s's own; if it is stacked on them, run: %s && git zerg sync", phrase.Some(inside), b.Name, strings.Join(commands, " && "))
}

func remoteName(ref string) string { return strings.TrimPrefix(ref, git.RemotePrefix) }

func branchCommand(name, ref string) string {
	return "git branch " + phrase.Quote(name) + " " + phrase.Quote(remoteName(ref))
}

// warnOfOverwritten names the commits that the next push would bring back.
func (k *restacker) warnOfOverwritten(b *stack.Branch, move *catchup.Move) {
	if len(move.Overwritten) == 0 {
		return
	}
	var labels []string
	drop := "git zerg rewrite drop"
	for _, c := range move.Overwritten {
		labels, drop = append(labels, c.Label()), drop+" "+c.ID.Short()
	}
	if drop = k.onBranch(b, drop); k.tipOf(b) != b.Tip && !k.opts.DryRun {
		drop = "git zerg undo && " + drop + " && git zerg sync"
	}
	k.warnf("someone's forced push has taken %s off %s; %s keeps that, and its next push brings it back; if it was meant to go, run: %s",
		phrase.Some(labels), move.From, b.Name, drop)
}
