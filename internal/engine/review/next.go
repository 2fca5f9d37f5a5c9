package review

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
)

// Next returns the one thing to do next, if the server was asked and there is one. It is about the
// current branch's stack or, from elsewhere, about the first stack that has something to do.
// Last comes deleting what has landed in another stack.
func (s *Status) Next() []advice.Hint {
	stacks := s.byStack()
	if i := slices.IndexFunc(
		stacks,
		func(stack []Branch) bool { return slices.ContainsFunc(stack, isCurrent) },
	); i >= 0 {
		stacks = stacks[i : i+1]
	}
	// One sync deletes what has landed in any stack.
	canPrune := slices.ContainsFunc(s.Branches, func(b Branch) bool { return b.Movable && b.Has(BlockedByLanding) })
	prune := advice.Next(toPrune, s.call.Sync("--prune"))
	for _, stack := range stacks {
		hint, ok := s.nextIn(stack)
		if canPrune && hint.CommandLine() == s.call.Sync().String() {
			hint = prune
		}
		if ok {
			return []advice.Hint{hint}
		}
	}
	if canPrune {
		return []advice.Hint{prune}
	}
	return nil
}

const toPrune = "to catch up, and delete what has landed"

func isCurrent(b Branch) bool { return b.Current }

// byStack groups the user's own branches by the lowest that they stand on.
func (s *Status) byStack() (stacks [][]Branch) {
	in := map[string]int{}
	for _, b := range s.Branches {
		if !b.Movable {
			continue
		}
		i, hasParent := in[b.Parent]
		if !hasParent {
			i, stacks = len(stacks), append(stacks, nil)
		}
		in[b.Name], stacks[i] = i, append(stacks[i], b)
	}
	return stacks
}

// nextIn puts first what the rest waits for: the server must have what is here before its word counts.
// Then comes what only the author can mend, then landing, and last waiting.
func (s *Status) nextIn(stack []Branch) (advice.Hint, bool) {
	first := func(is func(Branch) bool) *Branch {
		if i := slices.IndexFunc(stack, is); i >= 0 {
			return &stack[i]
		}
		return nil
	}
	with := func(codes ...forge.BlockerCode) *Branch { return first(func(b Branch) bool { return b.Has(codes...) }) }
	// on is for a command that acts on one branch, and within for one that can act on the stack.
	on := func(b *Branch, why string, run advice.Command) (advice.Hint, bool) {
		return advice.Next(why, s.where.On(b.Name, run)...), true
	}
	within := func(b *Branch, why string, run advice.Command) (advice.Hint, bool) {
		if first(isCurrent) == nil {
			return on(b, why, run)
		}
		return advice.Next(why, run), true
	}
	review, push := s.call.Beside("review").With(), s.call.Beside("pr").With()
	if len(stack) > 1 {
		review, push = review.With("--stack"), push.With("--stack")
	}

	if b := with(BlockedByLanding); b != nil {
		return within(b, toPrune, s.call.Sync("--prune"))
	}
	if b := with(BlockedByWithdrawn); b != nil {
		return within(b, "to leave behind what was forced off the base", s.call.Sync())
	}
	if b := with(BlockedByOtherCommit); b != nil {
		return within(b, "to take in what was pushed", s.call.Sync())
	}
	if b := with(BlockedByDeadEnd); b != nil {
		return b.wayOut, true
	}
	unsent := first(func(b Branch) bool {
		return b.Has(BlockedByUnpushed) || b.Has(BlockedByNoPull) && b.Commits > 0 && !b.waitsInFork
	})
	// Merely being behind the trunk is no reason for a push, which restarts the checks.
	// So a bottom branch that the server has as it is stays there, while those above it are mended.
	if b := first(func(b Branch) bool { return b.NeedsSync }); b != nil && unsent != nil {
		if !stack[0].mayStay() || first(func(b Branch) bool { return b.pushRefused }) != nil {
			return within(b, "to catch up", s.call.Sync())
		}
		if b := first(func(b Branch) bool { return b.NeedsRestack }); b != nil {
			return within(b, "to put each branch back on its parent", s.call.Sync("--restack"))
		}
	}
	if unsent != nil {
		return within(unsent, "to push, and open or update the "+s.Dialect.Noun+"s", push)
	}
	if b := with(forge.BlockedByWrongBase); b != nil {
		return within(b, "to move it to its base", push)
	}
	if b := with(forge.BlockedByBorrowing); b != nil {
		return on(b, "to leave those commits behind", advice.Zerg("onto", b.base))
	}
	if b := with(forge.BlockedByConflict, forge.BlockedByBeingBehind); b != nil {
		return within(b, "to catch up", s.call.Sync())
	}
	if b := with(forge.BlockedByNoCheck); b != nil {
		return advice.Next("to start the checks, by a push", s.where.On(b.Name, s.call.Sync(), push)...), true
	}
	if b := with(forge.BlockedByFailedCheck); b != nil {
		return within(b, "to see what failed", review.With("--logs"))
	}
	if b := with(forge.BlockedByObjection, forge.BlockedByOpenThread); b != nil {
		return within(b, "to read the review", review)
	}
	if top := highestReady(stack); top != nil && top.Name == stack[0].Name {
		return on(top, "to land "+top.Name, s.call.Beside("land").With())
	} else if top != nil {
		return on(top, "to land all up to "+top.Name, s.call.Beside("land").With("--stack"))
	}
	if b := first(func(b Branch) bool { return b.OpenThreads != nil && *b.OpenThreads > b.AnsweredThreads }); b != nil {
		return within(b, "to read the review", review)
	}
	if b := first(Branch.isChanging); b != nil {
		return advice.Next("to wait for the server", s.call.Beside("status").With("--watch")), true
	}
	if b := with(forge.BlockedByDraft); b != nil {
		return on(b, "to mark "+b.Name+" ready for review", s.call.Beside("pr").With("--ready"))
	}
	return advice.Hint{}, false
}

// mayStay reports whether the branch's pull request has its tip, and nothing asks for a newer base.
func (b Branch) mayStay() bool {
	return !b.Has(BlockedByNoPull, BlockedByClosing, BlockedByUnpushed,
		forge.BlockedByConflict, forge.BlockedByBeingBehind)
}

// highestReady returns the top of the line of ready branches that starts at the bottom of a stack, or nil.
func highestReady(stack []Branch) (top *Branch) {
	for i, b := range stack {
		if b.Ready && (i == 0 || top != nil && b.Parent == top.Name) {
			top = &stack[i]
		}
	}
	return top
}
