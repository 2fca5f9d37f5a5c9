package txn

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeExcluded    advice.Code = "excluded"
	codeNotExcluded advice.Code = "notExcluded"
)

// exclude has git ignore what a change leaves untracked. The refs have moved, so a failure is a warning.
func exclude(t *Txn, names []git.Name) {
	if len(names) == 0 {
		return
	}
	paths := pathsOf(names)
	if err := t.Repo.Exclude(paths); err != nil {
		t.User.Notify(codeNotExcluded.Noticef("could not exclude %s, which your next commit may take again: %v",
			phrase.Some(paths), err))
		return
	}
	t.User.Notify(codeExcluded.Noticef("added %s to %s, so that no later commit takes it by accident",
		phrase.Some(paths), t.Repo.ExcludeFile()))
}

// unexclude takes that back, for an undo.
func unexclude(t *Txn, names []git.Name) {
	if len(names) == 0 {
		return
	}
	if err := t.Repo.Unexclude(pathsOf(names)); err != nil {
		t.User.Notify(codeNotExcluded.Noticef("%s still excludes %s: %v",
			t.Repo.ExcludeFile(), phrase.Some(pathsOf(names)), err))
	}
}

func pathsOf(names []git.Name) (paths []string) {
	for _, name := range names {
		paths = append(paths, string(name))
	}
	return paths
}
