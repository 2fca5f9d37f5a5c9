package stack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// namesOf lists a branch's name, and then its former ones that no other branch has taken.
// Once the reflog is gone, an upstream that is no other branch's still tells of a new name.
func (f *Facts) namesOf(branch string) []string {
	log, names := f.Reflogs[git.BranchPrefix+branch], []string{branch}
	former := git.FormerNames(log)
	if _, upstream := f.Config.Upstream(branch); upstream != "" && !reflog.HasStart(log) {
		former = append(former, upstream)
	}
	for _, name := range former {
		if !f.isLocal(name) && !f.isTrunk(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
