package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A base may be rewritten: a commit is forced off it, or all its history is filtered. What a
// branch has of the old base is then still not its own:
//
//	main ── M ── N              main, now
//	        └─ secret ── A      topic: only A is its own

// Withdrawn is what the bases have had and now lack.
type Withdrawn struct {
	// Commits are by the base's full ref, and Verdicts, which are the user's answers so far, by branch.
	Commits  map[string]git.CommitSet
	Verdicts map[string]past.Verdicts
}

// HasWithdrawn reports whether the branch, or one of yours below it, has commits that were forced off
// its base, and that the user has not claimed.
func (b *Branch) HasWithdrawn() bool {
	return len(b.Withdrawn)+len(b.maybeBases) > 0 || b.Parent != nil && b.Parent.Movable() && b.Parent.HasWithdrawn()
}

// followedRefs lists a branch's trunk and, if its parent is someone else's, the copy of that which counts.
func followedRefs(b *Branch) (refs []string) {
	if b.Trunk.Ref != "" {
		refs = append(refs, b.Trunk.Ref)
	}
	if p := b.Parent; p != nil && !p.Movable() && p.Published != "" {
		refs = append(refs, p.Published)
	}
	return refs
}

// leaveWithdrawn takes out of a branch's commits those that are only a base's old ones.
func (f *Facts) leaveWithdrawn(n *node) {
	b := n.Branch
	b.hadTrunk = b.Parent != nil && b.Parent.hadTrunk
	b.followed = followedRefs(b)
	for _, ref := range b.followed {
		if len(f.Withdrawn.Commits[ref]) == 0 {
			continue
		}
		gone := f.sortOutWithdrawn(n, ref)
		if len(gone) == 0 {
			continue
		}
		covered := git.CommitSet{}
		for _, id := range gone {
			for _, parent := range f.Graph.Parents(id) {
				covered[parent] = true
			}
		}
		tips := slices.DeleteFunc(slices.Clone(gone), func(id object.ID) bool { return covered[id] })
		b.Withdrawn, b.below = append(b.Withdrawn, gone...), slices.Concat(b.below, tips)
		if ref == b.Trunk.Ref {
			b.trunkTips, b.hadTrunk = slices.Concat(b.trunkTips, tips), true
		} else {
			b.Fork = tips[len(tips)-1]
		}
		b.Commits = f.Graph.Between(b.Tip, b.below...)
	}
}

// sortOutWithdrawn returns the commits of a branch that are only a base's old ones, and notes those that
// may as well be its work. These stay until the user has answered, as does all that stands on its work.
func (f *Facts) sortOutWithdrawn(n *node, base string) (gone []object.ID) {
	withdrawn, stays := f.Withdrawn.Commits[base], git.CommitSet{}
	own, mayBeOwn := f.workAmongWithdrawn(n, base)
	for _, id := range n.Commits {
		wanted, answered := f.Query.Answers[id]
		switch {
		case !withdrawn[id] || own[id] ||
			slices.ContainsFunc(f.Graph.Parents(id), func(p object.ID) bool { return own[p] }):
			own[id] = true
		case answered:
			own[id] = wanted
			n.noteAnswer(id, wanted)
		case f.Withdrawn.Verdicts[n.Name].Drops(id):
		case f.Withdrawn.Verdicts[n.Name][id]:
			own[id] = true
		case mayBeOwn[id] || slices.ContainsFunc(f.Graph.Parents(id), func(p object.ID) bool { return stays[p] }):
			// A branch that has nothing else was made, or kept, to hold them.
			if stays[id] = true; !withdrawn[n.Tip] {
				n.maybeBases = append(n.maybeBases, id)
			}
		}
		if !own[id] && !stays[id] {
			gone = append(gone, id)
		}
	}
	return gone
}

// workAmongWithdrawn finds the commits that a base had only by mistake. They are a branch's own if they
// were made on it, or moved to it before anyone saw them. If you only wrote them, they may be.
func (f *Facts) workAmongWithdrawn(n *node, base string) (own, mayBeOwn git.CommitSet) {
	own, mayBeOwn = git.CommitSet{}, git.CommitSet{}
	addYours := func(set git.CommitSet, tip object.ID) {
		for id := range f.Graph.Reach(tip) {
			set[id] = set[id] || f.isByUser(id)
		}
	}
	for i, move := range n.log {
		from, _ := move.CreatedFrom()
		switch {
		case reflog.IsCommit(move):
			own[move.ID] = true
		case !f.Withdrawn.Commits[base][move.ID]:
		case strings.HasSuffix(from, "/"+n.Name): // the base has merged it, and was taken back
			for id := range f.Graph.Reach(move.ID) {
				mayBeOwn[id] = true
			}
		case reflog.Made(move) && (slices.ContainsFunc(n.log[i:], reflog.IsCommit) || !reflog.HasStart(n.log)):
			addYours(mayBeOwn, move.ID)
		}
	}
	if !reflog.HasStart(n.log) && f.Withdrawn.Commits[base][n.Tip] {
		addYours(mayBeOwn, n.Tip)
	}
	log := f.Reflogs[base]
	for i := 1; i < len(log); i++ {
		from, back := log[i].ID, log[i-1]
		switch {
		case !back.IsPush() && !reflog.IsJump(back), !slices.Contains(f.Graph.Below(f.Graph.Between(from, back.ID)), back.ID):
		case back.IsPush():
			addYours(mayBeOwn, from)
		default:
			addYours(own, from)
		}
	}
	return own, mayBeOwn
}

// askOfWithdrawn fails if it is unclear whether some old commits of a branch's base are its work.
func askOfWithdrawn(b *Branch, again func(flags ...string) []advice.Command) error {
	if len(b.maybeBases) == 0 {
		return nil
	}
	var names, keep, drop []string
	for _, id := range b.maybeBases {
		names = append(names, id.Short())
		keep, drop = append(keep, "--keep", id.Short()), append(drop, "--drop", id.Short())
	}
	const text = "%s has %s, which was forced off %s, and may or may not be its own work; %w"
	return failure.Unclear.Errorf(text, b.Name, phrase.Some(names), b.ParentName(), failure.ErrUnchanged).
		Next("if it belongs on "+b.Name, again(keep...)...).Next("if it is to go", again(drop...)...)
}
