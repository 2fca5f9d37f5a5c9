package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Base is what a branch is compared with.
type Base struct {
	// Name is the base as the user would say it.
	Name string
	// Branch is the base's name as a branch, without a remote; it is empty for
	// any other revision.
	Branch string
	// Remote is set if the base was named as a remote-tracking branch.
	Remote string
	// Tips are the commits whose history is outside the range: the local branch
	// and its remote-tracking copies, so that a stale one does no harm.
	Tips []object.ID
}

// ResolveBase finds the named base or, without a name, the one that zerg.base,
// a remote's default branch, main or master gives.
func (r *Repo) ResolveBase(ctx context.Context, refs Refs, name string) (Base, error) {
	name = cmp.Or(name, r.Config.Setting("base"), r.Config.DefaultBase(refs))
	if name == "" {
		return Base{}, failure.Usage.Errorf("cannot tell the base branch: "+
			"there is no remote default branch, main or master").
			Next("name it once and for all with", advice.Git("config", "zerg.base").Needing("REF"))
	}
	if base := r.Config.BranchBase(refs, name); len(base.Tips) > 0 {
		return base, nil
	}
	id, err := r.ResolveCommit(ctx, name)
	if err != nil {
		return Base{}, err
	}
	if id == "" {
		return Base{}, failure.Usage.Errorf("unknown base %q: it names no branch or commit here; %w",
			name, failure.ErrUnchanged).
			Next("to list the branches that --base can name", advice.Git("branch", "-a")).
			Next("if it is only on the server", r.FetchOf(name))
	}
	// Spellings such as @{-1} and heads/main name a branch too.
	full, _ := r.Output(ctx, "rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", name)
	if base := r.Config.BranchBase(refs, full); len(base.Tips) > 0 {
		base.Name = name
		return base, nil
	}
	return Base{Name: name, Tips: []object.ID{id}}, ctx.Err()
}

// PreferredRef returns the copy of a base branch that counts: the remote's if there
// is one, and otherwise the local branch. It returns "" for any other revision.
func (c Config) PreferredRef(refs Refs, base Base) (ref string) {
	local := BranchPrefix + base.Branch
	copies := []string{RemotePrefix + base.Remote + "/" + base.Branch}
	for _, remote := range c.BaseRemotes() {
		copies = append(copies, RemotePrefix+remote+"/"+base.Branch)
	}
	if upstream := refs[local].Upstream; strings.HasSuffix(upstream, "/"+base.Branch) {
		copies = append(copies, upstream)
	}
	copies = append(copies, local)
	for _, remote := range c.Subsections("remote") {
		copies = append(copies, RemotePrefix+remote+"/"+base.Branch)
	}
	if i := slices.IndexFunc(copies, func(name string) bool { return refs[name].ID != "" }); i >= 0 {
		return copies[i]
	}
	return ""
}

// DefaultBase names a remote's default branch, or else main or master, or nothing.
func (c Config) DefaultBase(refs Refs) string {
	for _, remote := range c.BaseRemotes() {
		prefix := RemotePrefix + remote + "/"
		if branch, ok := strings.CutPrefix(refs[prefix+"HEAD"].Target, prefix); ok {
			return branch
		}
	}
	for _, branch := range []string{"main", "master"} {
		if len(c.BranchBase(refs, branch).Tips) > 0 {
			return branch
		}
	}
	return ""
}

// BranchBase finds the copies of a branch. It has no tips if the name is no branch's.
func (c Config) BranchBase(refs Refs, name string) Base {
	base := Base{Name: name, Branch: strings.TrimPrefix(name, BranchPrefix)}
	add := func(ref string) {
		if id := refs[ref].ID; id != "" && !slices.Contains(base.Tips, id) {
			base.Tips = append(base.Tips, id)
		}
	}
	if name == "HEAD" {
		return base
	}
	local := BranchPrefix + base.Branch
	add(local)
	// A stacked base often tracks origin/main, which is harmless: it lies below.
	if upstream := refs[local].Upstream; strings.HasPrefix(upstream, RemotePrefix) {
		add(upstream)
	}
	for _, remote := range c.BaseRemotes() {
		add(RemotePrefix + remote + "/" + base.Branch)
	}
	if len(base.Tips) > 0 {
		return base
	}
	tracking := RemotePrefix + strings.TrimPrefix(name, RemotePrefix)
	tracking = cmp.Or(refs[tracking].Target, tracking)
	for _, remote := range append(c.Subsections("remote"), "origin") {
		if branch, ok := strings.CutPrefix(tracking, RemotePrefix+remote+"/"); ok {
			add(tracking)
			base.Branch, base.Remote = branch, remote
			return base
		}
	}
	for _, remote := range c.Subsections("remote") {
		add(RemotePrefix + remote + "/" + base.Branch)
	}
	return base
}
