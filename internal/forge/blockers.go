package forge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Blocker is something that keeps a pull request from landing. Its message may hold other people's text.
type Blocker struct {
	Code    BlockerCode `json:"code"`
	Message string      `json:"message"`
	// ByServer means that the server would refuse a merge, or has itself gone wrong.
	// Any other is only our own caution.
	ByServer bool `json:"-"`
}

// BlockerCode is the kind of a [Blocker].
type BlockerCode string

// The kinds.
const (
	BlockedByWrongBase     BlockerCode = "wrongBase"
	BlockedByBorrowing     BlockerCode = "showsTrunkCommits"
	BlockedByDraft         BlockerCode = "draft"
	BlockedByConflict      BlockerCode = "conflict"
	BlockedByFailedCheck   BlockerCode = "checksFailed"
	BlockedByNoCheck       BlockerCode = "checksNotRun"
	BlockedByObjection     BlockerCode = "changesRequested"
	BlockedByOpenThread    BlockerCode = "openThreads"
	BlockedByBeingBehind   BlockerCode = "behind"
	BlockedByPendingCheck  BlockerCode = "checksPending"
	BlockedByHiddenCheck   BlockerCode = "checksUnknown"
	BlockedByMissingReview BlockerCode = "reviewRequired"
	BlockedByRule          BlockerCode = "serverRule"
)

// MayPass reports whether waiting can help: whether the blocker is for a machine or a reviewer to lift.
func (b Blocker) MayPass() bool {
	return slices.Contains([]BlockerCode{BlockedByPendingCheck, BlockedByMissingReview, BlockedByRule}, b.Code)
}

// Blockers lists what keeps an open pull request from landing, those for its author first.
// It is ready if there is none.
func (s *Status) Blockers() (blockers []Blocker) {
	add := func(blocks bool, code BlockerCode, byServer bool, format string, args ...any) {
		if blocks {
			blockers = append(blockers, Blocker{code, fmt.Sprintf(format, args...), byServer})
		}
	}
	failed, pending := s.ChecksIn(ChecksFailed), s.ChecksIn(ChecksPending)
	isRequired := func(c Check) bool { return c.Required }
	threads := 0
	if s.OpenThreads != nil {
		threads = *s.OpenThreads
	}
	add(s.BelongsIn != "", BlockedByWrongBase, true,
		"it was moved to %s, though its base went into %s", s.Pull.Base, s.BelongsIn)
	add(s.Borrowed.Commits > 0, BlockedByBorrowing, false,
		"it would bring %s of %s into %s", phrase.Count(s.Borrowed.Commits, "commit"), s.Borrowed.From, s.Pull.Base)
	add(s.Pull.Draft, BlockedByDraft, true, "it is a draft")
	add(s.Mergeability == Conflicts, BlockedByConflict, true, "it conflicts with %s", s.Pull.Base)
	add(len(failed) > 0, BlockedByFailedCheck, slices.ContainsFunc(failed, isRequired), "%s failed", checkNames(failed))
	add(s.Unchecked, BlockedByNoCheck, false, "it was moved to %s, and its checks have not run", s.Pull.Base)
	objected, pushedSince := s.Review == ReviewChangesRequested, s.isPushedSinceObjections()
	add(objected && !pushedSince, BlockedByObjection, false, "changes are requested")
	add(s.MustResolve && threads > 0, BlockedByOpenThread, true,
		"%s must be resolved", phrase.Count(threads, "open thread"))
	add(s.Mergeability == Behind, BlockedByBeingBehind, true, "it is behind %s", s.Pull.Base)
	add(len(pending) > 0, BlockedByPendingCheck, slices.ContainsFunc(pending, isRequired),
		"%s still to pass", checkNames(pending))
	add(s.ChecksHidden, BlockedByHiddenCheck, false, "the token may not see its checks")
	add(s.Review == ReviewRequired, BlockedByMissingReview, true, "it needs an approval")
	add(objected && pushedSince, BlockedByMissingReview, false,
		"it needs another review, as changes were requested of an earlier commit")
	return s.orRule(blockers)
}

// ServerBlockers is [Status.Blockers] without our own caution. Leaving the refusal to the server
// would not do: some let an admin pass their rules unasked.
func (s *Status) ServerBlockers() []Blocker {
	return s.orRule(slices.DeleteFunc(s.Blockers(), func(b Blocker) bool { return !b.ByServer }))
}

// orRule gives the server's own word where no blocker accounts for it.
func (s *Status) orRule(blockers []Blocker) []Blocker {
	if s.Rule == "" || len(blockers) > 0 {
		return blockers
	}
	return []Blocker{{BlockedByRule, fmt.Sprintf("the server holds it back (%s)", s.Rule), true}}
}

// isPushedSinceObjections reports whether no reviewer who asks for changes has seen the head. It is their turn then.
func (s *Status) isPushedSinceObjections() bool {
	mayBeOfHead := func(c Comment) bool { return c.Reviewed == "" || c.Reviewed == s.Pull.Tip }
	return len(s.Objections) > 0 && !slices.ContainsFunc(s.Objections, mayBeOfHead)
}

func checkNames(checks []Check) string {
	const longest = 60
	names := make([]string, len(checks))
	for i, c := range checks {
		name := []rune(strings.Join(strings.Fields(c.Name), " "))
		names[i] = string(name[:min(len(name), longest)])
	}
	return phrase.Some(names)
}
