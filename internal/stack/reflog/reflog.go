// Package reflog tells what the entries of a reflog mean. Git words its reasons in English,
// whatever the user's language. Ours are written and read here.
package reflog

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

const (
	ourReason = "zerg "
	// syncReason starts the reason of a sync. The remote tips that it took in follow.
	syncReason = ourReason + "sync"
)

// Reason returns what the reflogs say of a command of `git zerg`, such as "stack edit".
func Reason(command string) string { return ourReason + command }

// RewriteReason returns what the reflogs say of a subcommand of `git zerg rewrite`.
func RewriteReason(command string) string { return Reason("rewrite " + command) }

// SyncReason returns what the reflogs say of a sync that took in these remote tips.
func SyncReason(tookIn []object.ID) string {
	reason := syncReason
	if len(tookIn) > 0 {
		reason += ": took in"
	}
	for _, id := range tookIn {
		reason += " " + string(id)
	}
	return reason
}

// CreatedReason returns what the reflog says of a new branch. These are git's own words, by
// which a snapshot knows that the branch did not make the commit that it starts on.
func CreatedReason(from string) string { return "branch: Created from " + from }

// IsOurMove reports whether one of our commands made a move.
func IsOurMove(e git.ReflogEntry) bool { return strings.HasPrefix(e.Message, ourReason) }

// IsSync reports whether a sync made a move.
func IsSync(e git.ReflogEntry) bool { return strings.HasPrefix(e.Message, syncReason) }

// TookIn returns the remote tips that [SyncReason] has put in an entry.
func TookIn(e git.ReflogEntry) (tips []object.ID) {
	if rest, isSync := strings.CutPrefix(e.Message, syncReason); isSync {
		for id := range strings.FieldsSeq(strings.TrimPrefix(rest, ": took in")) {
			tips = append(tips, object.ID(id))
		}
	}
	return tips
}

// Made reports whether a move made its commit, rather than went to one that was there.
func Made(m git.ReflogEntry) bool {
	return !IsJump(m) && !strings.HasPrefix(m.Message, "clone: ") &&
		!strings.HasSuffix(strings.ToLower(m.Message), "fast-forward")
}

// IsEmptyRebase reports whether a rebase had no commit to copy, and so only went to its base.
func IsEmptyRebase(m git.ReflogEntry) bool {
	return strings.HasSuffix(m.Message, " onto "+string(m.ID))
}

// IsJump reports whether a move went to a commit that the user named, as a reset does.
func IsJump(m git.ReflogEntry) bool {
	return strings.HasPrefix(m.Message, "branch: ") || strings.HasPrefix(m.Message, "reset: ")
}

// CameFromRemote reports whether a move brought a branch to its remote copy's commit.
func CameFromRemote(m git.ReflogEntry, branch string) bool {
	return IsPull(m) || strings.HasSuffix(m.Message, "/"+branch) || strings.Contains(m.Message, "/"+branch+": ")
}

// IsPull reports whether `git pull` made a move.
func IsPull(m git.ReflogEntry) bool { return strings.HasPrefix(m.Message, "pull") }

// IsCommit reports whether a move is a commit or a cherry-pick.
func IsCommit(e git.ReflogEntry) bool {
	return strings.HasPrefix(e.Message, "commit") || strings.HasPrefix(e.Message, "cherry-pick")
}

// IsCreation reports whether a move is the making of a branch.
func IsCreation(e git.ReflogEntry) bool {
	_, created := e.CreatedFrom()
	return created
}

// HasStart reports whether a reflog goes back to the making of its branch.
func HasStart(log []git.ReflogEntry) bool {
	if len(log) == 0 {
		return false
	}
	first := log[len(log)-1]
	_, created := first.CreatedFrom()
	return created || strings.HasPrefix(first.Message, "clone: ")
}
