package stack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// reader works out which branch stands on which.
type reader struct {
	*Forest
	current string
	named   bool // the user named the trunk, which overrules any other
	nodes   map[string]*node
	order   []*node // by name
}

type node struct {
	*Branch
	isTrunk, isBackup bool
	has               git.CommitSet // its history
	owned             git.CommitSet // see ownTips
	parent            *node
}

// claim is a reason to think that a branch stands on a parent: it has a commit of the parent's.
//
//	main ── A ────── B ─────── C      top has a claim on lower, at A,
//	        lower    middle    top    and a better one on middle, at B
type claim struct {
	parent *node
	fork   object.ID
	// certain is unset if only the reflogs tell.
	certain bool
}

// link gives each branch its parent. The claim on the newest commit wins, so the
// graph wins over a record that it contradicts.
func (r *reader) link(logs map[string][]git.Move) {
	for _, n := range r.order {
		n.moves, n.has, n.owned = logs[git.BranchPrefix+n.Name], r.Graph.Reach(n.Tip), git.CommitSet{}
		n.FormerTips = ownTips(n.Name, n.moves, r.Graph)
		for _, id := range n.FormerTips {
			n.owned[id] = true
		}
		n.HadCommits = n.owned[n.Tip] && slices.ContainsFunc(n.moves, isCommit) || n.Record.PullRequest > 0 || n.RemoteOnly
	}
	for _, n := range r.order {
		n.isBackup = r.isBackup(n)
	}
	branches := slices.DeleteFunc(slices.Clone(r.order), func(n *node) bool { return n.isTrunk || n.isBackup })
	claims := map[*node][]claim{}
	for _, n := range branches {
		claims[n] = r.claims(n)
	}
	// Two branches may each have a commit that the other once had, so the certain claims go first.
	for _, certain := range []bool{true, false} {
		for _, n := range branches {
			if len(claims[n]) > 0 && claims[n][0].certain == certain {
				n.settle(claims[n])
			}
		}
	}
	for _, n := range branches {
		if n.Parent != nil {
			n.Parent.Children = append(n.Parent.Children, n.Branch)
		}
	}
	for _, n := range branches {
		if n.Parent == nil {
			r.Branches = append(r.Branches, n.AndAbove()...)
		}
	}
	for _, b := range r.Branches {
		r.findCommits(b)
	}
}

func isCommit(m git.Move) bool {
	return strings.HasPrefix(m.Message, "commit") || strings.HasPrefix(m.Message, "cherry-pick")
}

// settle takes the best claim that makes no circle.
func (n *node) settle(claims []claim) {
	for _, c := range claims {
		above := c.parent
		for above != nil && above != n {
			above = above.parent
		}
		switch {
		case above == n:
			continue
		case c.parent.isTrunk:
			n.Trunk = c.parent.Trunk
		default:
			n.parent, n.Parent, n.Fork = c.parent, c.parent.Branch, c.fork
		}
		return
	}
}

func (r *reader) findCommits(b *Branch) {
	switch {
	case b.Parent != nil:
		b.Trunk = b.Parent.Trunk
		b.below = append([]object.ID{b.Parent.Tip, b.Fork}, b.Parent.below...)
	case b.Record.Parent == b.Trunk.Name && r.nodes[b.Name].has[b.Record.Fork]:
		// Its pull request was moved to the trunk when its parent landed.
		b.Fork, b.below = b.Record.Fork, []object.ID{b.Trunk.Tip, b.Record.Fork}
	default:
		b.below = []object.ID{b.Trunk.Tip}
	}
	if b.Trunk != r.Trunk {
		// The graph lacks what the usual trunk has, so a branch of another trunk leaves that behind.
		b.below = append(b.below, r.Trunk.Tip)
	}
	b.Commits = r.Graph.Between(b.Tip, b.below...)
}

// claims lists the branches that n may stand on, the likeliest first.
func (r *reader) claims(n *node) (claims []claim) {
	for _, p := range r.order {
		if p == n || p.isBackup || p.isTrunk && r.named {
			continue
		}
		if c, ok := r.claimOn(n, p); ok {
			claims = append(claims, c)
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(r.Graph.Compare(b.fork, a.fork), prefer(n.Record.Base() == a.parent.Name, n.Record.Base() == b.parent.Name),
			prefer(a.parent.isTrunk, b.parent.isTrunk), r.rank(a.parent, b.parent, a.fork))
	})
	return claims
}

func (r *reader) claimOn(n, p *node) (c claim, ok bool) {
	recorded := n.Record.Base() == p.Name
	c = claim{parent: p, certain: true}
	switch {
	case p.isTrunk:
		// Only its own line counts: it may have merged this very branch to try it out.
		for c.fork = p.Tip; r.Graph.Has(c.fork) && !n.has[c.fork] && len(r.Graph.Parents(c.fork)) > 0; {
			c.fork = r.Graph.Parents(c.fork)[0]
		}
		return c, recorded || n.has[c.fork] && (c.fork != n.Tip || n.isNewOn(p))
	case p.Tip == n.Tip:
		c.fork = p.Tip
		return c, r.Graph.Has(p.Tip) && (recorded || p.Record.Base() != n.Name && r.rank(p, n, p.Tip) < 0)
	case p.has[n.Tip]:
		c.fork = n.Tip
		return c, recorded && n.Record.Fork == n.Tip // or else p stands on n
	case n.has[p.Tip]:
		c.fork = p.Tip // unless the parent has since dropped its last commits
	default:
		c.certain = recorded
	}
	for id := range n.has {
		once := p.owned[id] && id != n.Tip && (!p.has[id] || !n.wasCutAt(id, p))
		if (once || recorded && (p.has[id] || id == n.Record.Fork)) && r.Graph.Compare(id, c.fork) > 0 {
			c.fork = id
		}
	}
	// A recorded parent that has no commits of its own yet has none to share.
	return c, c.fork != "" || recorded && !r.Graph.Has(p.Tip) && !p.HadCommits
}

// isNewOn reports whether the branch was made while on another, or from its name, and has no commit yet.
func (n *node) isNewOn(other *node) bool {
	if n.HadCommits || len(n.moves) == 0 {
		return false
	}
	first := n.moves[len(n.moves)-1]
	_, created := first.CreatedFrom()
	return created && !n.wasCutAt(first.ID, other)
}

// wasCutAt reports whether the branch started in the middle of another. Once both
// have gone on from there, nothing tells which is the lower, so neither is.
func (n *node) wasCutAt(id object.ID, other *node) bool {
	if len(n.moves) == 0 {
		return false
	}
	first := n.moves[len(n.moves)-1]
	from, created := first.CreatedFrom()
	return created && first.ID == id && from != "HEAD" && from != "@" && from != other.Name && !strings.HasSuffix(from, "/"+other.Name)
}

// isBackup recognises a copy of a branch: one with no record, that stands where
// a likelier branch stands or once stood.
func (r *reader) isBackup(n *node) bool {
	if n.Name == r.current || n.isTrunk || r.isKnown(n) {
		return false
	}
	return n.looksLikeCopy() || r.Graph.Has(n.Tip) && slices.ContainsFunc(r.order, func(other *node) bool {
		switch {
		case other == n || other.isTrunk || other.looksLikeCopy() && other.Name != r.current:
			return false
		case other.Tip == n.Tip:
			return other.Name == r.current || r.rank(other, n, n.Tip) < 0
		}
		return other.owned[n.Tip] && !other.has[n.Tip] && !n.owned[n.Tip]
	})
}

// looksLikeCopy goes by the name, unless the branch has made commits of its own.
func (n *node) looksLikeCopy() bool { return isNamedAsBackup(n.Name) && !n.owned[n.Tip] }

// isKnown reports whether a branch has a record, or is named in one.
func (r *reader) isKnown(n *node) bool {
	return n.Record.Base() != "" || n.Record.PullRequest > 0 || slices.ContainsFunc(r.order, func(other *node) bool { return other.Record.Base() == n.Name })
}

// rank orders two branches that both have a claim to a commit, the likelier owner first.
func (r *reader) rank(a, b *node, commit object.ID) int {
	return cmp.Or(prefer(r.isKnown(a), r.isKnown(b)), prefer(a.owned[commit], b.owned[commit]),
		prefer(a.Name == r.current, b.Name == r.current), strings.Compare(a.Name, b.Name))
}

// prefer orders what has a quality before what lacks it.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
