package txn

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeCleanupFailed     advice.Code = "cleanupFailed"
	codeHookFailed        advice.Code = "hookFailed"
	codeSignaturesDropped advice.Code = "signaturesDropped"
	codeTagsStay          advice.Code = "tagsStay"
	codeNotesStay         advice.Code = "notesStay"
	codeRerere            advice.Code = "resolvedByRerere"
	codeDriver            advice.Code = "resolvedByDriver"
	codeAwaitsPause       advice.Code = "waitingForPause"
	codeChangesWait       advice.Code = "changesWait"
	codeStillPaused       advice.Code = "stillPaused"
	codeNotRecorded       advice.Code = "parentsNotRecorded"
	codeFilesBehind       advice.Code = "filesBehind"
	codeFilesKept         advice.Code = "filesKept"
	codeFinished          advice.Code = "finishedInterrupted"
)

func warnIfSigned(ctx context.Context, t *Txn, rewritten []commits.Rewritten) error {
	if len(rewritten) == 0 {
		return nil
	}
	signs, err := t.Options.Sign.IsOn(t.Repo.Config, "commit.gpgSign")
	signed := git.CommitSet{}
	for _, pair := range rewritten {
		if old, err := t.Store.Commit(pair.Old); err == nil && old.Signed {
			signed[pair.Old] = true
		}
	}
	if !signs && len(signed) > 0 && !signsAgain(ctx, t) {
		why := "no key is set up to sign again with, such as user.signingKey"
		if t.Options.Sign == request.Off {
			why = "signing is turned off for this command"
		}
		t.User.Notify(codeSignaturesDropped.Noticef("this removes the signature from %s: %s",
			phrase.Count(len(signed), "commit"), why))
	}
	return err
}

// AskForTags starts the git that lists the tags, so that the user hears of those on replaced commits.
func (t *Txn) AskForTags(ctx context.Context) {
	if repo := t.Repo; t.tags == nil && t.Options.ToBranch == "" {
		t.tags = git.Go(func() (map[object.ID][]string, error) { return repo.Tags(ctx) })
	}
}

// warnOfTags names the tags on commits that are replaced. As in git, a tag never moves.
func warnOfTags(t *Txn, replaced git.CommitSet) {
	if t.tags == nil {
		return
	}
	tags, _ := t.tags() // a broken tag is no reason to refuse
	var names []string
	for id := range replaced {
		names = append(names, tags[id]...)
	}
	if len(names) > 0 {
		slices.Sort(names)
		t.User.Notify(codeTagsStay.Noticef("these tags stay on the old commits: %s", phrase.Some(names)))
	}
}
