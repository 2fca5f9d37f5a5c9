// Package ranges writes one range of commits. It runs the script of a [Range]'s plan, makes the
// commits, and tells what became of each old one. It knows nothing of branches: where those end
// is for the package restack.
package ranges

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/tidy"
)

// Range is some commits, and what is to become of them.
//
// To restate a commit is to make its change again, in memory, on another parent.
// --linear, drop, move and sync first restate the range, and then plan on the
// restated commits as on any others. So there are three versions of it:
//
//	original    A ── m ── B ── typo    what the user has, and messages name
//	restated    A' ────── B' ─ typo'   in memory only; [object.Commit.KnownAs] leads back
//	written     A" ────── B"           what the plan made of those
type Range struct {
	// Original come parents first.
	Original []*object.Commit
	// Line is nil unless they have been restated. Planner is then of the restated commits.
	Line    *linear.Line
	Planner *planner.Planner
	Reasons Reasons
	// Input accounts for any change to the tree on which the range ends.
	Input Input
	// Flags are what a later command needs to see the same range.
	Flags []string

	failures map[object.ID]int // see [tidy.Options]
}

// Input is what the user has asked to change in a branch's code. The second opinion refuses
// any other change, but for what comes from the parent, the remote copy or a resolution.
type Input struct {
	// Gain are commits that are picked in, and Lose those that are left out.
	Gain, Lose []*object.Commit
	// Edits are changes that no commit holds, such as those that are staged.
	Edits []audit.Edit
	// Paths may change in any way.
	Paths []string
}

// Reasons say, in an operation's own words, why restating took a commit or some of its changes away.
type Reasons struct {
	// Named are the commits that were left out on purpose.
	Named map[object.ID]string
	// Moved is set if they go to another branch.
	Moved bool
	// Emptied is for a commit that has nothing left to change.
	Emptied string
}

// New returns a range whose plan leaves the commits as they are.
func New(maker linear.Maker, commits []*object.Commit) *Range {
	p := &planner.Planner{
		Plan: plan.New(commits), Repo: maker.Repo, Store: maker.Store, Merger: maker.Merger, Noise: maker.Noise,
	}
	return &Range{Original: commits, Planner: p}
}

// NewMaker returns what restates commits in the operation's store.
func NewMaker(t *txn.Txn) (linear.Maker, error) {
	noise, err := message.NewNoise(t.Repo.Config.Settings("noisePattern"))
	return linear.Maker{Repo: t.Repo, Store: t.Store, Merger: t.Merger, Noise: noise}, err
}

// Maker returns what restates the range's commits.
func (r *Range) Maker() linear.Maker {
	p := r.Planner
	return linear.Maker{Repo: p.Repo, Store: p.Store, Merger: p.Merger, Noise: p.Noise}
}

// Restate starts the plan again, on the commits of a line that was made from its own.
func (r *Range) Restate(line *linear.Line) {
	next := New(r.Maker(), line.Commits).Planner
	next.Stacked = map[object.ID]bool{}
	for id := range r.Planner.Stacked {
		next.Stacked[line.Places[id]] = true
	}
	if r.Line != nil {
		for old, place := range r.Line.Places {
			line.Places[old] = cmp.Or(line.Places[place], place)
		}
		line.Events = append(r.Line.Events, line.Events...)
	}
	r.Line, r.Planner = line, next
}

// HasMerges reports whether the commits that are planned on include a merge.
func (r *Range) HasMerges() bool {
	return slices.ContainsFunc(r.Planner.Commits, (*object.Commit).IsMerge)
}

// Untouched reports whether all of the commits stay as they are.
func (r *Range) Untouched() bool {
	return r.Planner.Untouched() && slices.Equal(r.Original, r.Planner.Commits)
}

// IDs returns the original commits.
func (r *Range) IDs() git.CommitSet {
	ids := git.CommitSet{}
	for _, c := range r.Original {
		ids[c.ID] = true
	}
	return ids
}

// Replaced returns the original commits that the new history will not have.
func (r *Range) Replaced() git.CommitSet {
	inPlan, replaced := r.Planner.Replaced(), git.CommitSet{}
	for _, c := range r.Original {
		if inPlan[c.ID] || r.Planner.Commit(c.ID) == nil {
			replaced[c.ID] = true
		}
	}
	return replaced
}

// InPlan returns the commit that stands in the plan for one of the user's, or nil.
func (r *Range) InPlan(id object.ID) *object.Commit {
	if c := r.Planner.Commit(id); c != nil || r.Line == nil {
		return c
	}
	if c := r.Planner.Commit(r.Line.Places[id]); c != nil && c.Restates == id {
		return c
	}
	return nil
}

// Tidy plans a tidy, as the options and the settings want it.
func Tidy(ctx context.Context, t *txn.Txn, p *planner.Planner) error {
	return tidyAfter(ctx, t, p, nil)
}

func tidyAfter(ctx context.Context, t *txn.Txn, p *planner.Planner, failures map[object.ID]int) error {
	followUps, err := t.Options.FollowUps.IsOnBySetting(t.Repo.Config, "followUps", true)
	if err != nil {
		return err
	}
	return tidy.Plan(ctx, p, tidy.Options{NoFollowUps: !followUps, Failures: failures})
}
