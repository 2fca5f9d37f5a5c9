package classify

import (
	"slices"
	"strings"
)

// isMinor reports whether a commit with too few points to fold is probably a
// follow-up all the same. A mistake costs little here, so it can be bolder: only
// a pull request asks, and it merely lists such a commit less prominently.
func isMinor(f facts, points int) bool {
	if f.own == 0 {
		return false
	}
	standsAlone := slices.ContainsFunc(signals, func(s signal) bool { return s.points < 0 && s.holds(f) })
	return points >= followUpPoints/2 && !standsAlone || f.intent != adds && f.polishes()
}

// polishes recognises a commit that reworks the branch's own lines, however large
// or well explained it is. In a finished patch series, only a word of the review counts.
func (f facts) polishes() bool {
	prose := " " + strings.ToLower(f.message.Prose)
	if f.intent == answersReview || strings.Contains(prose, " review") || strings.Contains(prose, " feedback") {
		return true
	}
	reworks := f.removed > 0 && f.own > 1 && 4*f.own >= 3*f.places
	mends := f.intent != unstated && f.explained() && f.ownFiles == f.files
	return (reworks || mends) && (!f.explained() || !f.signedOff())
}
