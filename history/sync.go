package history

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// SyncOptions say how far a sync goes. The zero value fetches, and moves the current branch's stack.
type SyncOptions struct {
	// NoFetch works with the remote-tracking branches as they are.
	NoFetch bool `json:"noFetch,omitempty"`
	// Only keeps to the current branch, and All takes every stack.
	Only bool `json:"only,omitempty"`
	All  bool `json:"all,omitempty"`
	// Prune deletes the branches that have landed whole.
	Prune bool `json:"prune,omitempty"`
	// Tidy also tidies each branch.
	Tidy bool `json:"tidy,omitempty"`
}

// Sync catches up with the base: it fetches, takes in what others pushed, drops
// what has landed, and puts each branch of the stack on its parent's tip, as a
// straight line. Work trees follow, and keep their uncommitted changes.
//
// [Options.Base] names the trunk. Of the rest, it does not heed those for a plan:
// Interactive, Exec, SaveScript, ToBranch, UpdateRefs and Linear.
func Sync(ctx context.Context, opts Options, sync SyncOptions) (*Result, error) {
	if sync.Only && sync.All {
		return nil, failure.Usage.Errorf("a sync takes only this branch or all of them, but not both").Hint("drop --only or --all")
	}
	op := newOperation(CommandSync)
	op.Sync = &sync
	return runSync(ctx, op, opts.withoutPlanOptions())
}

// runSync starts again, for as long as it may wait, if another operation gets to
// one of the other branches first. Between tries it holds no lock, so that one can finish.
func runSync(ctx context.Context, op *operation, opts Options) (*Result, error) {
	for deadline := time.Now().Add(opts.Wait); ; {
		overtaken := false
		result, err := withSession(ctx, op, opts, func(s *session) error {
			k, err := s.planSync(ctx)
			if err == nil {
				err = k.finish(ctx)
				overtaken = errors.Is(err, ErrLocked) || errors.Is(err, ErrMoved)
			}
			return err
		})
		if opts.Wait = time.Until(deadline); !overtaken || opts.Wait <= 0 {
			return result, err
		}
		time.Sleep(rand.N(100 * time.Millisecond))
	}
}

func (s *session) planSync(ctx context.Context) (*restacker, error) {
	s.askForCommitter(ctx)
	if err := s.fetch(ctx); err != nil {
		return nil, err
	}
	s.progress("reading the stack", 0, 0)
	k, err := s.newRestacker(ctx, s.opts.Base, s.newChange())
	if err != nil {
		return nil, err
	}
	s.result.Base = k.forest.Trunk.Name
	moving, others := k.choose(*s.op.Sync)
	if err := k.findTheirsAndLanded(ctx, slices.Concat(moving, others), moving); err != nil {
		return nil, err
	}
	for _, b := range others {
		if k.landed[b], err = k.planner.HasLanded(ctx, b); err != nil {
			return nil, err
		}
		if k.landed[b] && !b.RemoteOnly {
			report := newBranchResult(b.Name, b.Trunk.Name, b.Tip)
			report.State = BranchLanded
			k.reports = append(k.reports, report.withLists())
		}
	}
	for i, b := range moving {
		s.progress("moving branches", i, len(moving))
		if err := k.catchUp(ctx, b, s.op.Sync.Tidy); err != nil {
			if current := k.forest.Branch(s.repo.Branch); current != nil && !slices.Contains(current.Stack(), b) {
				err = inOtherStack{err}
			}
			return nil, err
		}
	}
	for _, b := range moving {
		k.warnOfRemoteParents(b)
	}
	if err := k.forwardTrunks(ctx, moving); err != nil {
		return nil, err
	}
	if s.op.Sync.Prune {
		if err := k.prune(ctx); err != nil {
			return nil, err
		}
	}
	k.change.Summary = k.summary()
	if len(k.change.Refs) == 0 {
		return k, nil
	}
	return k, s.begin(ctx, stack.SyncReason(k.tookIn))
}

// choose returns the branches to move, parents first, and others of which it only matters whether they have landed.
func (k *restacker) choose(sync SyncOptions) (moving, others []*stack.Branch) {
	current := k.forest.Branch(k.repo.Branch)
	var all []*stack.Branch
	switch {
	case sync.All:
		all = slices.DeleteFunc(slices.Clone(k.forest.Branches), func(b *stack.Branch) bool { return b != current && !k.forest.ReachesTrunk(b) })
	case current != nil:
		all = current.Stack()
	}
	for _, b := range k.forest.Branches {
		switch {
		case slices.Contains(all, b) && !b.RemoteOnly && (!sync.Only || b == current):
			moving = append(moving, b)
			k.op.Branches = append(k.op.Branches, git.Name(b.Name))
		case slices.Contains(all, b) && (b.RemoteOnly || slices.Contains(b.AndAbove(), current)):
			others = append(others, b)
		case sync.Only:
		case sync.Prune && k.forest.ReachesTrunk(b), len(all) > 0 && k.wasBelow(b, all[0]):
			others = append(others, b)
		}
	}
	return moving, others
}

// wasBelow reports whether a branch that the trunk has merged was the parent of another.
func (k *restacker) wasBelow(b, above *stack.Branch) bool {
	return len(b.Commits) == 0 && b.Parent == nil && (above.Record.Base() == b.Name || b.HadCommits && slices.Contains(k.forest.Below(above), b.Tip))
}

// findTheirsAndLanded finds other people's commits on the branches that are to move, and what has landed of all.
func (k *restacker) findTheirsAndLanded(ctx context.Context, all, moving []*stack.Branch) error {
	for _, b := range moving {
		if len(b.Commits) > git.MaxRange {
			return git.RangeTooLong(b.Name, b.ParentName())
		}
		if !k.forest.ReachesTrunk(b) {
			return git.NoCommonHistory(b.Name, b.Trunk.Name)
		}
		k.planner.Incoming(ctx, b) // git reads them meanwhile
	}
	copies := k.remoteCopies(ctx, all)
	namesakes, err := k.planner.FindTheirs(ctx, k.forest, all, copies)
	if err != nil {
		return err
	}
	for _, b := range namesakes {
		if name := remoteName(copies[b].Ref); slices.Contains(moving, b) {
			k.warnf("%s shares no commit with %s, and is left out; if it is the same work, run: git branch --set-upstream-to=%s %s && git zerg sync",
				name, b.Name, phrase.Quote(name), phrase.Quote(b.Name))
		}
	}
	ordered := slices.DeleteFunc(slices.Clone(k.forest.Branches), func(b *stack.Branch) bool { return !slices.Contains(all, b) })
	return k.planner.FindLanded(ctx, ordered)
}

func (k *restacker) summary() string {
	count := map[BranchState]int{}
	for _, b := range k.reports {
		count[b.State]++
	}
	var parts []string
	if n := count[BranchMoved]; n > 0 {
		parts = append(parts, "moved "+phrase.Count(n, "branch"))
	}
	if n := count[BranchDeleted]; n > 0 {
		parts = append(parts, "deleted "+phrase.Count(n, "branch"))
	}
	for _, u := range k.change.Refs {
		if _, isTrunk := k.forest.Trunks[shortName(u.Name)]; isTrunk {
			parts = append(parts, "fast-forwarded "+shortName(u.Name))
		}
	}
	return strings.Join(parts, ", ")
}
