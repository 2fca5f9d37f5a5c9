package stack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// claim is a reason to think that a branch stands on a parent: it has a commit of the parent's.
//
//	main ── A ────── B ─────── C      top has a claim on lower, at A,
//	        lower    middle    top    and a better one on middle, at B
type claim struct {
	parent *node
	fork   object.ID
	// certain is unset if only the reflogs tell.
	certain bool
	// doubtful is set if the parent may as well be a side line: see [Unclear].
	doubtful bool
}

// linker works out which branch stands on which.
type linker struct {
	graph  *git.Graph
	trunks []*node
	byName map[string]*node
	// at holds, for each commit, the nodes that stand on it, have stood there or were cut there.
	at map[object.ID][]*node
	// known holds the names of the branches that have a record, or are named in one.
	known map[string]bool
}

// link gives each branch its parent, and returns the branches parents first. The claim on
// the newest commit wins, so the graph wins over a record that it contradicts.
func link(graph *git.Graph, nodes []*node) []*node {
	l := newLinker(graph, nodes)
	for _, n := range nodes {
		n.isBackup = n.isBackup || l.isBackup(n)
	}
	branches := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.isTrunk || n.isBackup })
	claims := map[*node][]claim{}
	for _, n := range branches {
		claims[n] = l.claims(n)
	}
	// Two branches may each have a commit that the other once had, so the certain claims go first.
	for _, certain := range []bool{true, false} {
		for _, n := range branches {
			if len(claims[n]) > 0 && claims[n][0].certain == certain {
				n.takeBest(claims[n])
			}
		}
	}
	return l.inOrder(withoutUnusedRemotes(branches))
}

func newLinker(graph *git.Graph, nodes []*node) *linker {
	l := &linker{graph: graph, byName: map[string]*node{}, at: map[object.ID][]*node{}, known: map[string]bool{}}
	for _, n := range nodes {
		if l.byName[n.Name] = n; n.isTrunk {
			l.trunks = append(l.trunks, n)
			continue
		}
		if base := n.Record.Base(); base != "" || n.Record.PullRequest > 0 {
			l.known[n.Name], l.known[base] = true, true
		}
		for _, id := range slices.Concat([]object.ID{n.Tip, n.cutAt()}, n.FormerTips, n.remoteTips) {
			if graph.Has(id) && !slices.Contains(l.at[id], n) {
				l.at[id] = append(l.at[id], n)
			}
		}
	}
	return l
}

// withoutUnusedRemotes leaves out the remote branches on which no local one stands.
func withoutUnusedRemotes(branches []*node) []*node {
	used := map[*node]bool{}
	for _, n := range branches {
		for below := n; below != nil && (!n.RemoteOnly || n.isSubject || n.Pinned); below = below.parent {
			used[below] = true
		}
	}
	return slices.DeleteFunc(branches, func(n *node) bool { return !used[n] })
}

func (l *linker) inOrder(branches []*node) (ordered []*node) {
	for _, n := range branches {
		if n.Parent != nil {
			n.Parent.Children = append(n.Parent.Children, n.Branch)
		}
	}
	for _, n := range branches {
		if n.Parent == nil {
			for _, b := range n.AndAbove() {
				ordered = append(ordered, l.byName[b.Name])
			}
		}
	}
	return ordered
}

// takeBest takes the best claim that makes no circle.
func (n *node) takeBest(claims []claim) {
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
			n.parent, n.Parent, n.Fork, n.doubtful = c.parent, c.parent.Branch, c.fork, c.doubtful
		}
		return
	}
}

// claims lists the branches that n may stand on, the likeliest first.
func (l *linker) claims(n *node) (claims []claim) {
	candidates := append(slices.Clone(l.trunks), l.byName[n.Record.Base()])
	for id := range n.has {
		candidates = append(candidates, l.at[id]...)
	}
	// Whoever still has a deleted parent's commits, such as its remote copy, does not take its place.
	seen, left := map[*node]bool{nil: true, n: true}, l.graph.Reach(n.onTrunkFrom)
	for _, p := range candidates {
		if seen[p] || p.isBackup {
			continue
		}
		seen[p] = true
		if c, ok := l.claimOn(n, p); ok && (p.isTrunk || !left[c.fork]) {
			claims = append(claims, c)
		}
	}
	if p := l.byName[n.copied.Name]; p != nil && !p.isBackup {
		claims = append(claims, claim{parent: p, fork: n.copied.Last, certain: true})
	}
	claims = l.withoutSecondParents(n, claims)
	recorded := func(c claim) bool { return n.Record.Base() == c.parent.Name }
	slices.SortFunc(claims, func(a, b claim) int {
		return cmp.Or(l.graph.Compare(b.fork, a.fork),
			prefer(recorded(a), recorded(b)),
			prefer(!a.doubtful, !b.doubtful),
			prefer(a.parent.isTrunk, b.parent.isTrunk),
			l.rank(a.parent, b.parent, a.fork))
	})
	return claims
}

func (l *linker) claimOn(n, p *node) (c claim, ok bool) {
	recorded := n.Record.Base() == p.Name
	c = claim{parent: p, certain: true}
	switch {
	case p.isTrunk:
		// Only its own line counts: it may have merged this very branch to try it out.
		line := l.graph.FirstParents(p.Tip)
		c.fork = line[len(line)-1]
		if i := slices.IndexFunc(line, func(id object.ID) bool { return n.has[id] }); i >= 0 {
			c.fork = line[i]
		}
		return c, recorded || n.has[c.fork] && (c.fork != n.Tip || n.isNew())
	case p.RemoteOnly && !recorded:
		c.fork = p.Tip
		return c, l.liesInside(p, n)
	case p.Tip == n.Tip:
		c.fork = p.Tip
		if !l.graph.Has(p.Tip) { // neither has a commit yet, or both were merged
			return c, recorded && !p.HadCommits && !n.HadCommits
		}
		return c, recorded || p.Record.Base() != n.Name && l.rank(p, n, p.Tip) < 0
	case p.has[n.Tip]:
		c.fork = n.Tip
		return c, recorded && (n.Record.Fork == n.Tip || n.Record.startedAt == n.Tip) // or else p stands on n
	case !recorded && n.has[p.Tip] && l.isOnlyMergedIn(p, n):
		return c, false
	case n.has[p.Tip]:
		c.fork = p.Tip // unless the parent has since dropped its last commits
	case !recorded && n.wasCutFrom(p):
		return c, false
	case !recorded && p.wasCutFrom(n):
		return claim{parent: p, fork: p.cutAt(), doubtful: true}, !p.Record.Apart && p.Record.Base() != n.Name
	default:
		c.certain = recorded
	}
	handed := l.handedUp(p)
	for id := range n.has {
		once := (p.owned[id] || p.hasStoodAt(id) && !n.hasStoodAt(id)) && id != n.Tip
		onRecord := recorded && (p.has[id] || id == n.Record.Fork || id == n.Record.startedAt)
		if (once || onRecord) && !handed[id] && l.graph.Compare(id, c.fork) > 0 {
			c.fork = id
		}
	}
	// A recorded parent that has no commits of its own yet has none to share.
	return c, c.fork != "" || recorded && (!l.graph.Has(p.Tip) && !p.HadCommits || l.beganTogether(n, p))
}

// beganTogether reports whether n was put on p before that had a commit, and still stands there.
func (l *linker) beganTogether(n, p *node) bool {
	fork := n.Record.Fork
	return l.graph.Has(p.Tip) && !l.graph.Has(fork) &&
		(n.Tip == fork || slices.Contains(l.graph.Below(l.graph.Between(n.Tip)), fork)) &&
		slices.ContainsFunc(p.log, func(e git.ReflogEntry) bool { return e.ID == fork })
}

// isOnlyMergedIn recognises a branch that n has merged without standing on it: another
// project's history, or a copy of n's own earlier work that has gone on by itself.
func (l *linker) isOnlyMergedIn(p, n *node) bool {
	line := l.graph.FirstParents(n.Tip)
	if !l.graph.Has(p.Tip) || slices.Contains(line, p.Tip) {
		return false
	}
	beganOnN := len(p.log) > 0 && n.owned[p.log[len(p.log)-1].ID]
	if slices.ContainsFunc(line, func(id object.ID) bool { return p.has[id] }) {
		// A side line, unless it was cut from n's middle, or n stands on a commit that p made.
		return beganOnN && p.cutAt() == "" && !slices.ContainsFunc(line, func(id object.ID) bool { return p.owned[id] })
	}
	return beganOnN || len(l.graph.Below(l.graph.Between(p.Tip))) == 0
}

// liesInside reports whether a remote branch is a lower part of n, as in a clone that has only
// the top of a stack. An earlier state of n's own work, under whatever name, is none.
func (l *linker) liesInside(remote, n *node) bool {
	intoTrunk := n.Record.PullRequest > 0 && n.Record.Base() == ""
	if remote.Tip == n.Tip || n.owned[remote.Tip] || (intoTrunk || n.Record.OnTrunk) && remote.Pulls.Open == nil {
		return false
	}
	return n.has[remote.Tip] && slices.Contains(l.graph.FirstParents(n.Tip), remote.Tip)
}

// isNew reports whether the branch was made from a branch, and has no commit yet.
func (n *node) isNew() bool {
	if n.HadCommits || len(n.log) == 0 {
		return false
	}
	from, created := n.log[len(n.log)-1].CreatedFrom()
	return created && n.cutAt() == "" && !strings.HasSuffix(from, "/"+n.Name)
}

// cutAt returns the commit at which the branch was made, if the user named a commit and not a branch.
func (n *node) cutAt() object.ID {
	if len(n.log) == 0 || n.cutFromOldTrunk {
		return ""
	}
	first := n.log[len(n.log)-1]
	from, created := first.CreatedFrom()
	if created && (strings.ContainsAny(from, "~^:") || len(from) >= 4 && strings.HasPrefix(string(first.ID), from)) {
		return first.ID
	}
	return ""
}

// wasCutFrom reports whether the branch was cut from the middle of another, and both still have that commit.
func (n *node) wasCutFrom(other *node) bool {
	at := n.cutAt()
	return n.has[at] && other.has[at] && other.cutAt() != at
}

// isBackup recognises a copy of a branch: one with no record, that stands where
// a likelier branch stands or once stood.
func (l *linker) isBackup(n *node) bool {
	if n.isSubject || n.isTrunk || n.Pinned || n.RemoteOnly || l.known[n.Name] {
		return false
	}
	return n.looksLikeCopy() || slices.ContainsFunc(l.at[n.Tip], func(other *node) bool {
		switch {
		case other == n || other.RemoteOnly || other.looksLikeCopy() && !other.isSubject:
			return false
		case other.Tip == n.Tip:
			return other.isSubject && !n.owned[n.Tip] || l.rank(other, n, n.Tip) < 0
		}
		return other.owned[n.Tip] && !other.has[n.Tip] && !n.owned[n.Tip]
	})
}

// looksLikeCopy goes by the name, unless the branch has made commits of its own.
func (n *node) looksLikeCopy() bool { return isNamedAsBackup(n.Name) && !n.owned[n.Tip] }

// rank orders two branches that both have a claim to a commit, the likelier owner first.
func (l *linker) rank(a, b *node, commit object.ID) int {
	return cmp.Or(prefer(!a.inferred, !b.inferred), prefer(l.known[a.Name], l.known[b.Name]),
		prefer(a.owned[commit], b.owned[commit]), prefer(a.isSubject, b.isSubject),
		strings.Compare(a.Name, b.Name))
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
