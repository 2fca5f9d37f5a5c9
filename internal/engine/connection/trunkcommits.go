package connection

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// TrunkCommits are those of a trunk that a pull request into another base shows.
type TrunkCommits struct {
	Trunk string
	IDs   []object.ID // parents first
	// Shown is all that it shows, and Line is its first-parent line, newest first.
	Shown *git.Graph
	Line  []object.ID
	// OfBase lists the commits that the base has and the trunk lacks.
	OfBase []object.ID
}

// Any reports whether there are some.
func (t TrunkCommits) Any() bool { return len(t.IDs) > 0 }

// AreStoodOn is false if the branch has only merged them, which nobody does by accident.
func (t TrunkCommits) AreStoodOn() bool {
	return slices.ContainsFunc(t.IDs, func(id object.ID) bool { return slices.Contains(t.Line, id) })
}

// TrunkCommitsIn looks for those of the usual trunk, or else of the branch's own, between a base and a tip.
// inBase are further commits that count as the base's.
func (v View) TrunkCommitsIn(
	ctx context.Context, b *stack.Branch, tip object.ID, base string, inBase ...object.ID,
) (found TrunkCommits, err error) {
	trunks := slices.DeleteFunc(slices.Compact([]stack.Trunk{v.Snapshot.Trunk, b.Trunk}), func(t stack.Trunk) bool {
		return t.Name == base || t.Ref == ""
	})
	tips := v.Repo.Config.BranchBase(v.Refs, base).Tips
	if len(trunks) == 0 || len(tips) == 0 || b.Owner == stack.OwnerTrunk {
		return found, nil
	}
	tips = slices.Concat(tips, inBase, []object.ID{v.Route.BaseTip(v.Refs, base)})
	tips = slices.DeleteFunc(tips, func(id object.ID) bool { return id == "" })
	if found.Shown, err = v.Repo.ReadGraph(ctx, []object.ID{tip}, tips); err != nil {
		return found, err
	}
	for id := tip; found.Shown.Has(id); id = cmp.Or(found.Shown.Parents(id)...) {
		found.Line = append(found.Line, id)
	}
	for _, trunk := range trunks {
		above, err := v.Repo.ReadGraph(ctx, append(tips, tip), v.Repo.Config.BranchBase(v.Refs, trunk.Name).Tips)
		if err != nil {
			return found, err
		}
		found.Trunk, found.OfBase = trunk.Name, above.Between(tips[0])
		if found.IDs = slices.DeleteFunc(found.Shown.Between(tip), above.Has); found.Any() {
			break
		}
	}
	return found, nil
}

// CheckBase adds to the status of a branch's pull request what is known here to be wrong with its base.
func (v View) CheckBase(ctx context.Context, b *stack.Branch, status *forge.Status) error {
	p, pulls := status.Pull, v.PullsOf(b)
	if pulls.BelongsIn != "" && p.Base == v.Server.Repo.DefaultBranch {
		status.BelongsIn = pulls.BelongsIn
		return nil
	}
	// One into a branch of its own stack is judged in its turn.
	name, _ := v.NameHere(p.Base)
	if base := v.Snapshot.Branch(name); p.State != forge.Open || p.Commit() != b.Tip || base != nil && base.Movable() {
		return nil
	}
	found, err := v.TrunkCommitsIn(ctx, b, b.Tip, p.Base)
	if err != nil || !found.AreStoodOn() {
		return err
	}
	// The base may have gained them since the last fetch. The search for conflicts has downloaded its tip.
	baseTip, _ := object.ParseID(status.BaseTip)
	if baseTip = cmp.Or(baseTip, v.Server.baseTips[p.Base]); baseTip != "" {
		baseTip, _ = v.Repo.ResolveCommit(ctx, string(baseTip))
	}
	found, err = v.TrunkCommitsIn(ctx, b, b.Tip, p.Base, baseTip)
	// Merges alone bring no work. Among other commits they count, as they do on the server's page.
	if found.AreStoodOn() && slices.ContainsFunc(found.IDs, func(id object.ID) bool { return !found.Shown.IsMerge(id) }) {
		status.Borrowed = forge.Borrowed{From: found.Trunk, Commits: len(found.IDs)}
	}
	return err
}
