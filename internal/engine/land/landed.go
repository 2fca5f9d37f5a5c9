package land

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// counts reports whether an open pull request may be the one to land. A branch can have one for each base, and
// the end of one must not bring up the next: neither in a later round, nor in the rerun of a run that was cut short.
func (o Options) counts(b *stack.Branch, open, merged *forge.Pull) bool {
	if number, chosen := o.Chosen[b.Name]; chosen {
		return open.Number == number
	}
	return merged == nil || merged.Number != b.Stored.PullRequest || merged.Commit() != b.Tip ||
		merged.Base == open.Base
}

// landed lists the branches, up to the subject, that a merged pull request has taken whole. Pull requests are moved
// off these, so the server's tip decides, and not the last fetch. Only the subject is listed though it lives on.
func (v View) landed(ctx context.Context) (landed []Step, _ error) {
	upper, subject := above(v.Snapshot), v.Snapshot.Subject
	var heads []string
	for _, name := range slices.Sorted(maps.Keys(v.Pulls)) {
		p, b := v.Pulls[name], v.Branch(name)
		isGone := b == nil && p.Open == nil && p.Merged != nil
		if isGone || b != nil && b.WasMerged() && !slices.Contains(upper, b) {
			landed, heads = append(landed, Step{name, b, p.Merged}), append(heads, p.Merged.Head.Branch)
		}
	}
	if len(landed) == 0 {
		return nil, nil
	}
	tips, err := v.Repo.RemoteTips(ctx, git.Remote{Name: cmp.Or(v.Route.BaseRemote, v.Route.Push.Name)}, heads...)
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether %s has gone on since it was merged: %w", heads[0], err)
	}
	landed = slices.DeleteFunc(landed, func(s Step) bool {
		tip := tips[s.Pull.Head.Branch]
		v.livesOn[s.Name] = tip != "" && !v.isFromFork(s.Pull) && (tip != s.Pull.Commit() || v.OutlivesPulls(s.Name))
		return v.livesOn[s.Name] && s.Branch != subject
	})
	slices.SortStableFunc(landed, func(a, b Step) int { return cmp.Compare(a.Pull.Number, b.Pull.Number) })
	return landed, nil
}

// inStepAbove finds [View.Above] and [View.Parted], once the subject has landed.
func (v View) inStepAbove() (steps []Step, parted bool) {
	subject := v.Snapshot.Subject
	inStep := map[*stack.Branch]bool{nil: true, subject: true}
	// These are the bases by which a pull request goes the way that the subject has gone.
	bases := []string{v.livingBase(v.Pulls[subject.Name].Merged.Base)}
	for _, s := range v.Landed {
		if !v.livesOn[s.Name] {
			bases = append(bases, s.Pull.Head.Branch)
		}
	}
	for _, b := range above(v.Snapshot) {
		pulls := v.Pulls[b.Name]
		switch open := pulls.Open; {
		case open == nil:
		case !slices.Contains(bases, cmp.Or(pulls.BelongsIn, open.Base)):
			parted = true
			continue
		case inStep[b.Parent] && b.Movable() && v.isOnlySynced(Step{b.Name, b, open}):
			inStep[b], steps = true, append(steps, Step{b.Name, b, open})
		}
		bases = append(bases, pulls.Head)
	}
	return steps, parted
}
