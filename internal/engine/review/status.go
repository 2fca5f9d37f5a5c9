package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/listing"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/pause"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

const codeLocalOnly advice.Code = "offline"

// StatusOptions choose what [ReadStatus] shows.
type StatusOptions struct {
	Options
	// All covers every stack, and looks for conflicts between branches. Offline asks no server.
	All, Offline bool

	watching bool
}

// Status is the stacks with what the server knows. As JSON it has all keys of [report.Stacks].
type Status struct {
	Trunk    string        `json:"trunk"`
	OnTrunk  string        `json:"onTrunk,omitempty"`
	Branches []Branch      `json:"branches"`
	Paused   *report.Pause `json:"paused,omitempty"`
	// Online is false if only the local part is shown.
	Online bool `json:"online"`
	// Conflicts is nil unless all stacks were asked for.
	Conflicts []Conflict `json:"conflicts,omitzero"`

	Dialect forge.Dialect `json:"-"`
	// unreachable is why the server could not be asked.
	unreachable error
	// strays has the notice of commits on the current trunk that its remote lacks, if there are any.
	strays []advice.Notice
	// call and where are for the hints.
	call  advice.Call
	where advice.Whereabouts
}

// Branch is a branch and how its pull request stands.
type Branch struct {
	report.StackBranch
	URL    string            `json:"url,omitempty"`
	Checks forge.CheckState  `json:"checks"`
	Review forge.ReviewState `json:"review"`
	// OpenThreads is nil if that is unknown.
	OpenThreads *int            `json:"openThreads"`
	Blockers    []forge.Blocker `json:"blockers"`
	// Ready means that its own pull request could be merged as it is. Those below must land first.
	Ready bool `json:"ready"`

	// Failed and Pending name its checks in those states.
	Failed  []string `json:"-"`
	Pending []string `json:"-"`
	// AnsweredThreads are the open threads that cannot be resolved from here, and need no more from the author.
	AnsweredThreads int `json:"-"`
	// Movable is false for a branch that is only followed.
	Movable bool `json:"-"`

	// base is that of its open pull request.
	base string
	// wayOut is the next step if its base is a dead end.
	wayOut advice.Hint
	// waitsInFork is set if it can get no pull request yet, since a branch of a fork is no base.
	waitsInFork bool
	// pushRefused is set if only a sync can make the branch fit to push.
	pushRefused bool
	// awaitsChecks is set, in a watch, if it has no check yet, and was pushed only a moment ago.
	awaitsChecks bool
}

// The blockers that a pull request's status alone does not show.
const (
	BlockedByNoServer    forge.BlockerCode = "offline"
	BlockedByLanding     forge.BlockerCode = "landed"
	BlockedByNoPull      forge.BlockerCode = "noPullRequest"
	BlockedByClosing     forge.BlockerCode = "closed"
	BlockedByDeadEnd     forge.BlockerCode = "baseEnded"
	BlockedByUnpushed    forge.BlockerCode = "needsPush"
	BlockedByOtherCommit forge.BlockerCode = "remoteMoved"
	BlockedByWithdrawn   forge.BlockerCode = "withdrawn"
	BlockedByQueue       forge.BlockerCode = "queued"
	BlockedByUnjudged    forge.BlockerCode = "mergeabilityUnknown"
)

// Has reports whether a branch has a blocker of one of some kinds.
func (b Branch) Has(codes ...forge.BlockerCode) bool {
	return slices.ContainsFunc(
		b.Blockers,
		func(blocker forge.Blocker) bool { return slices.Contains(codes, blocker.Code) },
	)
}

// HasChecksBelow reports whether a branch that b stands on has checks. If b has none, they are likely
// to run only once it goes into the trunk.
func (s *Status) HasChecksBelow(b Branch) bool {
	for _, lower := range s.Branches {
		if lower.Name == b.Parent {
			return lower.Checks != forge.ChecksNone || s.HasChecksBelow(lower)
		}
	}
	return false
}

// Stacks returns the part that `stack` shows too.
func (s *Status) Stacks() *report.Stacks {
	stacks := &report.Stacks{Trunk: s.Trunk, OnTrunk: s.OnTrunk, Paused: s.Paused}
	for _, b := range s.Branches {
		stacks.Branches = append(stacks.Branches, b.StackBranch)
	}
	return stacks
}

// ReadStatus returns the status of the current stack or, on a trunk, of all.
// If the server cannot be asked, it returns the local part, and says so.
func ReadStatus(ctx context.Context, opts StatusOptions) (*Status, error) {
	s, err := readStatus(ctx, opts)
	if err != nil {
		return s, err
	}
	for _, notice := range s.strays {
		opts.notify(notice)
	}
	if s.unreachable != nil {
		notice := codeLocalOnly.Noticef("only the local part is shown: %v", s.unreachable)
		opts.notify(notice.With(withoutPRFlags(failure.Advice(s.unreachable))...))
	}
	return s, nil
}

func readStatus(ctx context.Context, opts StatusOptions) (*Status, error) {
	t, err := txn.Read(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	v, err := read(ctx, t, opts.Options, opts.All, !opts.Offline)
	if err != nil {
		return nil, err
	}
	s := &Status{Dialect: v.Route.Dialect, Branches: []Branch{}, call: advice.NewCall("status").AsTyped(ctx)}
	if s.where, err = v.Repo.Whereabouts(ctx); err != nil {
		return nil, err
	}
	var statuses map[string]*forge.Status
	if !opts.Offline {
		var asked view
		if asked, statuses, s.unreachable = v.askStatuses(ctx, opts); s.unreachable == nil {
			v, s.Online = asked, true
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	stacks, err := listing.Describe(ctx, t, v.Snapshot, "", opts.All)
	if err != nil {
		return nil, err
	}
	s.Trunk, s.OnTrunk, s.Paused = stacks.Trunk, stacks.OnTrunk, pause.Among(t.Repo, stacks.Branches)
	for _, shown := range stacks.Branches {
		b := v.Snapshot.Branch(shown.Name)
		if s.Online {
			judged := judge(shown, b, v.Pulls[b.Name], v.withChecksDue(ctx, b, statuses), s.Dialect)
			judged.pushRefused = b.Theirs.ToTake || b.Head() != b.Tip ||
				v.Snapshot.Merges() && v.Snapshot.LacksRemote(b)
			judged.awaitsChecks = opts.watching && statuses[b.Name] != nil && judged.Checks == forge.ChecksNone &&
				v.Server.ChecksMayStart(ctx, b)
			judged.waitsInFork = v.waitsInFork(b)
			if end, isDead := v.DeadEndBelow(b); isDead && !end.HasLanded() {
				judged.blockBy(end, end.WaysOut(b, s.where, s.call)[0])
			}
			s.Branches = append(s.Branches, judged)
		} else {
			s.Branches = append(s.Branches, unjudged(shown, b))
		}
	}
	if s.strays, err = v.aboutStrays(ctx); err == nil && opts.All {
		s.Conflicts, err = findConflicts(ctx, v, s.Branches)
	}
	return s, err
}

// aboutStrays tells of commits that were made on the current branch, if that is a trunk.
// Those that were forced off its remote copy are not the user's to give a branch.
func (v view) aboutStrays(ctx context.Context) ([]advice.Notice, error) {
	name := v.Repo.Branch
	trunk, tip := v.Snapshot.Trunks[name], v.Refs[git.BranchPrefix+name].ID
	if !strings.HasPrefix(trunk.Ref, git.RemotePrefix) || tip == "" || tip == trunk.Tip {
		return nil, nil
	}
	if pushed, err := v.Repo.Contains(ctx, []object.ID{trunk.Tip}, tip); pushed || err != nil {
		return nil, err
	}
	if forcedOff, err := v.Snapshot.LastForcedOff(ctx, trunk.Ref, tip); forcedOff == tip || err != nil {
		return nil, err
	}
	notice := advice.TrunkAhead.Noticef("%s has commits that %s lacks", name, trunk.Label())
	return []advice.Notice{notice.With(git.MoveOffTrunk(name, trunk.Label()))}, nil
}

func (v view) askStatuses(
	ctx context.Context,
	opts StatusOptions,
) (_ view, statuses map[string]*forge.Status, err error) {
	if v, err = v.ask(ctx, opts.Options, opts.All); err != nil {
		return v, nil, err
	}
	statuses = map[string]*forge.Status{}
	for name := range v.Pulls {
		if statuses[name], err = v.statusOf(ctx, name); err != nil {
			break
		}
	}
	return v, statuses, err
}

// withChecksDue returns a branch's status. If it was just pushed and has no check yet, those that a lower
// branch must pass are pending: it will need them too, though no rule guards its present base.
func (v view) withChecksDue(ctx context.Context, b *stack.Branch, statuses map[string]*forge.Status) *forge.Status {
	status := statuses[b.Name]
	hasName := func(c forge.Check) bool { return c.Name != connection.UnnamedCheck }
	if status == nil || slices.ContainsFunc(status.Checks, hasName) {
		return status
	}
	due := *status
	due.Checks = nil
	for _, lower := range b.Lower() {
		if below := statuses[lower.Name]; below != nil && len(due.Checks) == 0 {
			for _, c := range below.Checks {
				isDue := func(other forge.Check) bool { return other.Name == c.Name }
				if c.Required && !slices.ContainsFunc(due.Checks, isDue) {
					awaited := forge.Check{Name: c.Name, State: forge.ChecksPending, Missing: true}
					due.Checks = append(due.Checks, awaited)
				}
			}
		}
	}
	if len(due.Checks) == 0 || !v.Server.ChecksMayStart(ctx, b) {
		return status
	}
	return &due
}

// waitsInFork reports whether a branch stands on work that is only in a fork.
func (v view) waitsInFork(b *stack.Branch) bool {
	return slices.ContainsFunc(b.Lower(), func(lower *stack.Branch) bool {
		return v.IsInFork(lower) && lower.Pulls.Open != nil && v.Route.BaseTip(v.Refs, lower.Remote.Name) == ""
	})
}

func (b *Branch) blockBy(end connection.DeadEnd, wayOut advice.Hint) {
	blocker := forge.Blocker{Code: BlockedByDeadEnd, Message: "it is into " + end.Name + ", which leads to no trunk"}
	b.Blockers, b.Ready, b.wayOut = append(b.Blockers, blocker), false, wayOut
}

func unjudged(shown report.StackBranch, b *stack.Branch) Branch {
	return Branch{
		StackBranch: shown, Movable: b.Movable(), Checks: forge.ChecksUnknown, Review: forge.ReviewUnknown,
		Blockers: []forge.Blocker{{Code: BlockedByNoServer, Message: "the server was not asked, or did not answer"}},
	}
}

// judge joins what is known here with the status of the branch's open pull request, which may be nil.
func judge(
	shown report.StackBranch,
	b *stack.Branch,
	pulls connection.BranchPulls,
	s *forge.Status,
	d forge.Dialect,
) Branch {
	out := Branch{StackBranch: shown, Movable: b.Movable(), Blockers: []forge.Blocker{}}
	block := func(code forge.BlockerCode, format string, args ...any) {
		out.Blockers = append(out.Blockers, forge.Blocker{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if b.HasWithdrawn() {
		block(BlockedByWithdrawn, "it has commits that were forced off its base")
	}
	if s == nil {
		out.Checks, out.Review, out.OpenThreads, out.PullRequest = forge.ChecksNone, forge.ReviewNone, new(0), nil
		switch {
		case b.HasLanded():
			out.Landed, out.NeedsPush = true, false
			block(BlockedByLanding, "it has landed")
			if pulls.Merged != nil {
				out.PullRequest, out.URL = &pulls.Merged.Number, oneLine(pulls.Merged.URL, maxURL)
			}
		case pulls.WasClosed():
			out.PullRequest, out.URL = &pulls.Closed.Number, oneLine(pulls.Closed.URL, maxURL)
			block(BlockedByClosing, "its %s was closed", d.Noun)
		default:
			block(BlockedByNoPull, "it has no open %s", d.Noun)
		}
		return out
	}

	out.PullRequest, out.URL = &s.Pull.Number, oneLine(s.Pull.URL, maxURL)
	out.Checks, out.Review, out.OpenThreads = s.CheckState(), s.Review, s.OpenThreads
	out.AnsweredThreads, out.base = s.AnsweredThreads, s.Pull.Base
	out.Failed, out.Pending = names(s.ChecksIn(forge.ChecksFailed)), names(s.ChecksIn(forge.ChecksPending))
	switch head := s.Pull.Commit(); {
	case shown.Landed:
		block(BlockedByLanding, "it has landed")
	case head == b.Tip:
		out.NeedsPush = false
	case head == b.Remote.Tip && !b.Theirs.ToTake && b.Head() == b.Tip:
		block(BlockedByUnpushed, "the %s lacks what you have here", d.Noun)
	default:
		out.NeedsSync = true
		block(BlockedByOtherCommit, "the %s has commits that you lack", d.Noun)
	}
	if s.Queued {
		block(BlockedByQueue, "it is queued, and has not landed yet")
	} else {
		out.Blockers = append(out.Blockers, s.Blockers()...)
	}
	if out.Has(BlockedByUnpushed) && !out.NeedsSync { // the server speaks of a commit that a sync has replaced
		out.Blockers = slices.DeleteFunc(out.Blockers, func(blocker forge.Blocker) bool {
			return blocker.Code == forge.BlockedByConflict || blocker.Code == forge.BlockedByBeingBehind
		})
	}
	if len(out.Blockers) == 0 && s.Mergeability == forge.Unknown {
		block(BlockedByUnjudged, "the server has yet to tell whether it conflicts")
	}
	out.Ready = len(out.Blockers) == 0
	return out
}

func names(checks []forge.Check) (names []string) {
	for _, c := range checks {
		names = append(names, oneLine(c.Name, maxName))
	}
	return names
}

// withoutPRFlags leaves out the advice for a missing token that only `pr` can follow.
func withoutPRFlags(hints []advice.Hint) []advice.Hint {
	return slices.DeleteFunc(hints, func(h advice.Hint) bool { return h.Why == forge.HintWithoutToken })
}
