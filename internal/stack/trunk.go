package stack

import (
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

func trunkOf(config git.Config, refs git.Refs, base git.Base) Trunk {
	if ref := config.PreferredRef(refs, base); ref != "" {
		return Trunk{base.Branch, ref, refs[ref].ID}
	}
	return Trunk{Name: base.Name, Tip: base.Tips[0]}
}

// IsTrunk reports whether a branch is one that stacks stand on, for a caller that has no snapshot: the
// default branch, the one that zerg.base names, or one that is long-lived.
func IsTrunk(config git.Config, refs git.Refs, branch string) bool {
	configured := config.Setting("base")
	onRemote := func(remote string) bool { return configured == remote+"/"+branch }
	return branch == config.DefaultBase(refs) || IsLongLived(config, branch) ||
		branch == configured || slices.ContainsFunc(config.Subsections("remote"), onRemote)
}

// isTrunkName reports whether a branch is a trunk by its name, which is the weakest evidence:
// one that has a parent or a pull request on record is none.
func isTrunkName(config git.Config, branch string) bool {
	if !IsLongLived(config, branch) {
		return false
	}
	record := Recorded(config, branch)
	return record.Parent == "" && record.PullRequest == 0
}

// IsLongLived reports whether a branch is one that people share and never rebase,
// by its name, by zerg.trunks, or because it has had a backport. That last is a guess,
// which gives way once the user has checked the branch out as a pull request's.
func IsLongLived(config git.Config, branch string) bool {
	if config.Get(key(branch, longLivedKey)) == "true" && !Recorded(config, branch).IsCheckedOut() {
		return true
	}
	patterns := []string{
		"main", "master", "trunk", "develop", "development", "dev", "stable", "staging", "production", "gh-pages",
		"release", "release/*", "releases/*", "release-[0-9v]*", "stable/*", "stable-[0-9]*", "[0-9]*.x", "v[0-9]*.x",
	}
	if strings.Contains(branch, ".") && strings.Trim(strings.TrimPrefix(branch, "v"), "0123456789.") == "" { // 7.3
		return true
	}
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
	return last == "backup" || last == "bak" ||
		strings.HasPrefix(branch, "backup/") || strings.HasPrefix(branch, "before-rewrite-")
}
