package stack

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Trunk is a branch that stacks stand on, and that never moves along with one.
type Trunk struct {
	// Name is the branch's name without a remote, or any other revision as the user gave it.
	Name string
	// Ref is the copy that counts, a remote's if there is one, and Tip is its commit.
	Ref string
	Tip object.ID
}

// Label names the copy that counts, such as origin/main.
func (t Trunk) Label() string {
	if name, remote := strings.CutPrefix(t.Ref, git.RemotePrefix); remote {
		return name
	}
	return t.Name
}

// IsTrunk returns a test for the names of trunks: the usual one, and those that are
// long-lived or were named as a base, unless they have a parent or a pull request themselves.
func IsTrunk(repo *git.Repo, refs git.Refs) func(branch string) bool {
	usual, named := repo.DefaultBase(refs), map[string]bool{}
	for _, branch := range repo.Config.Subsections("branch") {
		if record := Recorded(repo.Config, branch); record.OnTrunk {
			named[record.Parent] = true
		}
	}
	return func(branch string) bool {
		record := Recorded(repo.Config, branch)
		return branch == usual || (named[branch] || IsLongLived(repo.Config, branch)) && record.Parent == "" && record.PullRequest == 0
	}
}

// TrunkBelow finds the trunk of a branch's stack. Where there are several, it also reads the graph.
func TrunkBelow(ctx context.Context, repo *git.Repo, refs git.Refs, branch string) (git.Base, error) {
	base, err := TrunkOf(ctx, repo, refs, branch)
	isTrunk := IsTrunk(repo, refs)
	isAnother := func(ref string) bool {
		name := strings.TrimPrefix(ref, git.BranchPrefix)
		return name != base.Branch && isTrunk(name)
	}
	if err != nil || base.Branch != repo.DefaultBase(refs) || !slices.ContainsFunc(refs.Under(git.BranchPrefix), isAnother) {
		return base, err
	}
	forest, err := Read(ctx, repo, refs, branch, "")
	if err != nil || forest.Branch(branch) == nil {
		return base, err
	}
	return repo.ResolveBase(ctx, refs, forest.Branch(branch).Trunk.Name)
}

// TrunkOf follows the recorded parents of a branch down to its trunk.
func TrunkOf(ctx context.Context, repo *git.Repo, refs git.Refs, branch string) (git.Base, error) {
	for seen := map[string]bool{"": true}; !seen[branch]; {
		record := Recorded(repo.Config, branch)
		if seen[branch], branch = true, record.Base(); record.OnTrunk || IsLongLived(repo.Config, branch) {
			if base, err := repo.ResolveBase(ctx, refs, branch); err == nil {
				return base, nil
			}
		}
	}
	return repo.ResolveBase(ctx, refs, "")
}

func trunkOf(repo *git.Repo, refs git.Refs, base git.Base) Trunk {
	if ref := repo.Authority(refs, base); ref != "" {
		return Trunk{base.Branch, ref, refs[ref].ID}
	}
	return Trunk{Name: base.Name, Tip: base.Tips[0]}
}

// IsLongLived reports whether a branch is one that people share and never rebase,
// by its name or by zerg.trunks.
func IsLongLived(config git.Config, branch string) bool {
	patterns := []string{"main", "master", "trunk", "develop", "development", "dev", "stable", "staging", "production", "gh-pages",
		"release", "release/*", "releases/*", "release-[0-9v]*", "stable/*", "stable-[0-9]*", "[0-9]*.x", "v[0-9]*.x"}
	for _, value := range config.Settings("trunks") {
		patterns = append(patterns, strings.Fields(value)...)
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		match, _ := path.Match(pattern, branch) // a malformed pattern matches nothing
		return match
	})
}

// isNamedAsBackup recognises the names that people, and our own hints, give to a copy of a branch.
func isNamedAsBackup(branch string) bool {
	name := strings.TrimRight(strings.ToLower(branch), "0123456789-_")
	last := name[strings.LastIndexAny(name, "/-_.")+1:]
	return last == "backup" || last == "bak" || strings.HasPrefix(branch, "backup/") || strings.HasPrefix(branch, "before-rewrite-")
}
