package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// isMinor reports whether a commit with too few points to fold is probably a
// follow-up all the same. A mistake costs little here, so it can be bolder: only
// a pull request asks, and it merely lists such a commit less prominently.
func isMinor(f facts, points int) bool {
	if f.own == 0 || f.intent == releases || f.isSquashedPullRequest() {
		return false
	}
	standsAlone := slices.ContainsFunc(signals, func(s signal) bool { return s.points < 0 && s.holds(f) })
	return points >= followUpPoints/2 && !standsAlone || f.intent != adds && f.polishes()
}

// stillReworks reports whether a commit that is not folded should be pointed out to its author.
func (f facts) stillReworks(minor bool) bool {
	if f.isSquashedPullRequest() || f.removed == 0 {
		return false
	}
	repairsOwnFiles := f.intent == repairs && f.ownFiles == f.files && !f.series && !f.signedOff()
	return minor || f.mendsOwnLines() || repairsOwnFiles || f.repeats ||
		f.intent == adds && !f.explained() && 2*f.own > max(f.places, 4)
}

// continuesEdit recognises one change that was made file by file in a forge's editor, which
// proposes "Update a.go" and then "Update b.go".
func (b *branch) continuesEdit(c Commit, m message.Message) bool {
	if b.last == None || m.Prose != "" || len(c.Changes) != 1 || !namesOnlyFile(c, m) {
		return false
	}
	before := b.commits[b.last]
	return namesOnlyFile(before, message.Parse(before.Message)) &&
		path.Ext(before.Changes[0].Path) == path.Ext(c.Changes[0].Path)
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

// onlyAccompanies recognises a commit that goes with the earlier ones, wherever its
// lines are: their changelog entry or lock file, "Update tests", a repair of their
// tests, or the revert of a part of them.
func (b *branch) onlyAccompanies(c Commit, m message.Message, w work) bool {
	if len(b.subjects) == 0 || len(c.Changes) == 0 {
		return false
	}
	subject := strings.ToLower(m.Subject)
	switch {
	case !slices.ContainsFunc(c.Changes, func(c Change) bool { return !isChangelog(c.Path) && KindOf(c.Path) != Lock }):
		return true
	case strings.HasPrefix(subject, "revert"):
		return w.ownFiles == w.files
	case !b.hasCode || touches(c, Code) || touches(c, Build) || touches(c, CI):
		return false
	}
	return strings.HasPrefix(subject, "fix") || len(strings.Fields(subject)) <= 2 && m.Prose == ""
}

func touches(c Commit, kind Kind) bool {
	return slices.ContainsFunc(c.Changes, func(c Change) bool { return KindOf(c.Path) == kind })
}

// isChangelog also knows the folders that hold one entry in each file.
func isChangelog(file string) bool {
	file = strings.ToLower(file)
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return KindOf(file) == Docs && slices.Contains([]string{"changelog", "changes", "release-notes"}, stem) ||
		isUnder(file, []string{".changeset", "changelog.d", "newsfragments"})
}
