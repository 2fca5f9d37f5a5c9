package txn

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeExcluded    advice.Code = "excluded"
	codeNotExcluded advice.Code = "notExcluded"
)

// exclude has git ignore what a change leaves untracked. The refs have moved, so a failure is a warning.
func exclude(t *Txn, paths []string) {
	if len(paths) == 0 {
		return
	}
	if err := t.Repo.Exclude(paths); err != nil {
		t.User.Notify(codeNotExcluded.Noticef("could not exclude %s, which your next commit may take again: %v",
			phrase.Some(paths), err))
		return
	}
	t.User.Notify(codeExcluded.Noticef("added %s to %s, so that no later commit takes it by accident",
		phrase.Some(paths), t.Repo.ExcludeFile()))
}
