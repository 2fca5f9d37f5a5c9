package lock

import "github.com/git-zerg/git-zerg/internal/advice"

type (
	// Notice is a warning with a Code to branch on and a Message to show.
	Notice = advice.Notice
	// NoticeCode names a kind of notice.
	NoticeCode = advice.Code
	// Hint is a line of advice that comes with a notice, and its commands.
	Hint = advice.Hint
	// HintCommand is a call of git, as a list of arguments.
	HintCommand = advice.Command
)

// The codes of the notices that this package gives.
const (
	NoticeWaiting           NoticeCode = "lockWaiting"           // the feature is locked, and we wait for it
	NoticeTakenOver         NoticeCode = "lockTakenOver"         // a stale or corrupt marker was replaced
	NoticeNotShared         NoticeCode = "lockNotShared"         // ZERG will not see this lock
	NoticeNotExcluded       NoticeCode = "lockNotExcluded"       // git add may take the marker
	NoticeNotReleased       NoticeCode = "lockNotReleased"       // the marker may stay behind
	NoticeFeatureUnreadable NoticeCode = "featureFileUnreadable" // .gsd/.current-feature was ignored
)

// tell gives a notice to whichever of the callbacks are set.
func (o Options) tell(n Notice) {
	if o.Notify != nil {
		o.Notify(n)
	}
	if o.Warn != nil {
		o.Warn(n.String())
	}
}
