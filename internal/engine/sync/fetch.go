package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// fetch brings t.Refs up to date with the remotes that the snapshot will use.
// A dry run gets the commits, and moves no ref. The caller has to call wait, even after an error.
func fetch(ctx context.Context, t *txn.Txn, query stack.Query) (wait func(), err error) {
	config, before := t.Repo.Config, t.Refs
	remotes, branches := stack.RemotesToFetch(config, t.Refs, query), wantedBranches(config, t.Refs, query)
	home := config.BaseRemote() // whose default branch is the usual trunk
	if config.Setting("base") != "" || !slices.Contains(remotes, home) {
		home = ""
	}
	t.User.LendTerminal() // git may ask for a password
	listings := map[string]*git.Listing{}
	for i := 0; err == nil && i < len(remotes); i++ {
		listings[remotes[i]], err = fetchRemote(ctx, t, remotes[i], branches, remotes[i] == home)
	}
	if err == nil && len(remotes) > 0 {
		err = rereadRefs(ctx, t)
	}
	if err == nil && home != "" {
		err = followDefault(ctx, t, home, listings[home], before)
	}
	for i := 0; err == nil && !t.DryRun && i < len(remotes); i++ {
		err = addUnstored(ctx, t, remotes[i], listings[remotes[i]], branches)
	}
	if home == "" || t.DryRun {
		return func() {}, err
	}
	deleted := git.Go(func() (struct{}, error) {
		return struct{}{}, t.Repo.DeleteRefs(context.WithoutCancel(ctx), []string{git.ServerHead(home)})
	})
	return func() { _, _ = deleted() }, err // one that stays does no harm, and the next sync deletes it
}

// wantedBranches names what even a clone that follows only one branch has to fetch.
func wantedBranches(config git.Config, refs git.Refs, query stack.Query) []string {
	names := []string{cmp.Or(config.DefaultBase(refs), "main")}
	for _, base := range []string{query.Onto, config.Setting("base")} {
		names = append(names, config.BranchBase(refs, base).Branch)
	}
	for _, ref := range refs.Under(git.BranchPrefix) {
		name := strings.TrimPrefix(ref, git.BranchPrefix)
		_, upstream := config.Upstream(name)
		names = append(names, name, upstream, stack.Recorded(config, name).Base())
	}
	names = slices.DeleteFunc(names, func(name string) bool { return git.CheckBranchName(name) != nil })
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// fetchRemote fetches from one remote. It returns a listing if the tracking branches do not
// tell where the remote's are: in a dry run, and if git could not move them all.
func fetchRemote(ctx context.Context, t *txn.Txn, remote string, branches []string, head bool) (*git.Listing, error) {
	if !t.DryRun {
		err := t.Repo.Fetch(ctx, remote, branches, head)
		if !errors.Is(err, git.ErrSomeRefs) {
			return nil, explainFetch(t, remote, err)
		}
		t.User.Notify(partlyFetched(remote, err))
		listing, err := t.Repo.List(ctx, remote)
		return &listing, explainFetch(t, remote, err)
	}
	listing, err := t.Repo.List(ctx, remote)
	if err != nil {
		return nil, explainFetch(t, remote, err)
	}
	seen, err := t.Repo.Peek(ctx, remote, listing, branches)
	if errors.Is(err, git.ErrSomeRefs) {
		t.User.Notify(partlyFetched(remote, err))
		err = nil
	}
	t.Refs = maps.Clone(t.Refs)
	maps.Copy(t.Refs, seen)
	return &listing, explainFetch(t, remote, err)
}

func partlyFetched(remote string, err error) advice.Notice {
	notice := codePartlyFetched.Noticef("in the fetch from %s, %v", remote, err)
	// As when fix has made way for fix/login. Newer gits do not name the ref in full.
	if strings.Contains(err.Error(), git.RemotePrefix) || strings.Contains(err.Error(), "unable to update local ref") {
		return notice.Next("to clear away the branches that it no longer has", advice.Git("remote", "prune", remote))
	}
	return notice
}

// addUnstored goes by the listing for those of our branches whose tracking branch git could not move.
// Their commits have arrived all the same, unless the remote has moved on since.
func addUnstored(ctx context.Context, t *txn.Txn, remote string, listing *git.Listing, branches []string) error {
	for i := 0; listing != nil && i < len(branches); i++ {
		ref, tip := git.RemotePrefix+remote+"/"+branches[i], listing.Tips[branches[i]]
		if tip == "" || t.Refs[ref].ID == tip {
			continue
		}
		if found, err := t.Repo.ResolveCommit(ctx, string(tip)); found == "" {
			return explainFetch(t, remote, cmp.Or(err, fmt.Errorf("%s did not arrive", branches[i])))
		}
		t.Refs[ref] = git.Ref{ID: tip}
	}
	return nil
}

func rereadRefs(ctx context.Context, t *txn.Txn) (err error) {
	if t.DryRun {
		return nil
	}
	if t.Refs, err = t.Repo.Refs(ctx); err == nil {
		t.Tip, err = t.Refs.Tip(t.Repo.Branch)
	}
	return err
}

func explainFetch(t *txn.Txn, remote string, err error) error {
	if err == nil {
		return nil
	}
	kind := failure.KindOf(err)
	if errors.Is(err, git.ErrDenied) {
		kind = failure.Auth
	}
	return kind.Errorf("cannot fetch from %s: %w", remote, err).
		Next("to go on with what was fetched before", t.CatchUp.With("--no-fetch"))
}

// followDefault takes up the default branch of the remote that receives pull requests, if it is no
// longer the one that this clone goes by. listing is nil unless the remote has been listed already.
func followDefault(ctx context.Context, t *txn.Txn, remote string, listing *git.Listing, before git.Refs) error {
	prefix, known := git.RemotePrefix+remote+"/", t.Repo.Config.DefaultBase(t.Refs)
	if listing == nil {
		// As a rule the fetch shows the remote's HEAD on our trunk, or that trunk still in use, and nobody need ask.
		head, tip := t.Refs[git.ServerHead(remote)].ID, t.Refs[prefix+known].ID
		if head == "" || head == tip || before[prefix+known].ID != "" && before[prefix+known].ID != tip {
			return nil
		}
		asked, err := t.Repo.List(ctx, remote)
		if err != nil {
			return explainFetch(t, remote, err)
		}
		listing = &asked
	}
	name := listing.Default
	if name == "" || name == known || listing.Tips[name] == "" || listing.Tips[name] == t.Refs[prefix+known].ID {
		return nil
	}
	if t.Refs[prefix+name].ID == "" { // a clone that follows only some branches
		if _, err := fetchRemote(ctx, t, remote, []string{name}, false); err != nil {
			return err
		}
	}
	if chosen, err := wasChosen(ctx, t, prefix, known, *listing); chosen || err != nil {
		return err
	}
	if t.DryRun {
		t.Refs[prefix+"HEAD"] = git.Ref{ID: listing.Tips[name], Target: prefix + name}
	} else if err := t.Repo.SetDefaultBranch(ctx, remote, name); err != nil {
		return err
	}
	if known != "" {
		const text = "the default branch of %s is %s, so it takes the place of %s"
		t.User.Notify(codeDefaultBranch.Noticef(text, remote, name, known))
	}
	if listing.Tips[known] == "" {
		if err := forgetRenamed(ctx, t, prefix+known, listing.Tips[name]); err != nil {
			return err
		}
	}
	return rereadRefs(ctx, t)
}

// forgetRenamed deletes the tracking branch of a default that the remote no longer has, if the new one has
// all of it. That is how a snapshot knows that what was started on the old one belongs on the new.
func forgetRenamed(ctx context.Context, t *txn.Txn, ref string, newTip object.ID) error {
	if t.Refs[ref].ID == "" {
		return nil
	}
	if has, err := t.Repo.Contains(ctx, []object.ID{newTip}, t.Refs[ref].ID); !has || err != nil {
		return err
	}
	if t.DryRun {
		delete(t.Refs, ref)
		return nil
	}
	return t.Repo.DeleteRefs(ctx, []string{ref})
}

// wasChosen reports whether the user seems to have made a branch the remote's default here, with
// `git remote set-head`: the remote still has it, and it is not just left behind by the real default.
func wasChosen(ctx context.Context, t *txn.Txn, prefix, known string, listing git.Listing) (bool, error) {
	if t.Refs[prefix+"HEAD"].Target != prefix+known || listing.Tips[known] == "" {
		return false, nil
	}
	leftBehind, err := t.Repo.Contains(ctx, []object.ID{listing.Tips[listing.Default]}, listing.Tips[known])
	return !leftBehind, err
}
