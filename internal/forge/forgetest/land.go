package forgetest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// order is a request to merge.
type order struct {
	pull            *Pull
	tip             string
	method, message string
}

var errConflict = errors.New("the merge has a conflict")

// land merges a pull request into its base. from, if set, is the commit after which its own begin.
func (s *Server) land(r *repo, o order, from string) error {
	p, head := o.pull, s.headRepo(r, o.pull)
	base := r.tip(p.Base)
	from = cmp.Or(from, r.git(head, "merge-base", base, p.headTip))
	tree := r.pick(base, from, p.headTip)
	mergeMessage := fmt.Sprintf("Merge pull request #%d from %s\n\n%s", p.Number, p.Head, p.Title)
	var tip string
	switch {
	case tree == "":
	case o.method == "squash":
		tip = r.git(
			r,
			"commit-tree",
			"-p",
			base,
			"-m",
			cmp.Or(o.message, fmt.Sprintf("%s (#%d)", p.Title, p.Number)),
			tree,
		)
		if s.isGitLab && !s.fastForwards(r) { // it squashes, and then merges that
			tip = r.git(r, "commit-tree", "-p", base, "-p", tip, "-m", mergeMessage, tree)
		}
	case s.fastForwards(r):
		tip = p.headTip
	case o.method == "rebase":
		tip = r.replay(base, from, p.headTip)
	default:
		tip = r.git(r, "commit-tree", "-p", base, "-p", p.headTip, "-m", cmp.Or(o.message, mergeMessage), tree)
	}
	if tip == "" {
		return errConflict
	}
	r.git(r, "update-ref", "refs/heads/"+p.Base, tip)
	p.Closed, p.MergedTip, p.mergeCommit = true, p.headTip, tip
	if r.merging.DeleteBranch && head == r {
		s.deleteMerged(r, p)
	}
	return nil
}

// deleteMerged deletes a merged branch as the server itself does: it first moves the children to the base.
func (s *Server) deleteMerged(r *repo, p *Pull) {
	const gitLabMoves = 4
	children := slices.DeleteFunc(slices.Clone(r.pulls), func(c *Pull) bool { return c.Closed || c.Base != p.Head })
	for i, child := range children {
		if !s.isGitLab || i < gitLabMoves {
			child.Base = p.Base
		}
	}
	r.git(r, "update-ref", "-d", "refs/heads/"+p.Head)
}

// pick returns the tree of onto with the change between two commits, or "" at a conflict.
func (r *repo) pick(onto, from, to string) string {
	ours := r.git(r, "commit-tree", "-p", from, "-m", "onto", onto+"^{tree}")
	return r.git(r, "merge-tree", "--write-tree", ours, to)
}

// replay makes the commits from..to anew on onto, and returns the last, or "" at a conflict.
func (r *repo) replay(onto, from, to string) string {
	for _, commit := range strings.Fields(r.git(r, "rev-list", "--reverse", "--no-merges", from+".."+to)) {
		fields := strings.SplitN(r.git(r, "log", "-1", "--format=%an%n%ae%n%B", commit)+"\n\n", "\n", 3)
		onto = r.git(r, "-c", "author.name="+fields[0], "-c", "author.email="+fields[1],
			"commit-tree", "-p", onto, "-m", strings.TrimSpace(fields[2]), r.pick(onto, commit+"^", commit))
	}
	return onto
}

// landLinked lands a pull request of one of GitHub's own stacks with all below it, and rebases the rest.
func (s *Server) landLinked(r *repo, o order) error {
	members := r.openMembers(o.pull.Stack)
	trunk, from, at := members[0].Base, "", slices.Index(members, o.pull)
	for _, p := range members[:at+1] {
		each := order{pull: p, method: o.method}
		if p == o.pull {
			each = o
		}
		p.Base = trunk
		if err := s.land(r, each, from); err != nil {
			return err
		}
		from = p.headTip
	}
	for _, p := range members[at+1:] {
		if p == members[at+1] {
			p.Base = trunk
		}
		r.git(r, "update-ref", "refs/heads/"+p.Head, r.replay(r.tip(p.Base), from, p.headTip))
		from = p.headTip
	}
	return nil
}

// openMembers returns the open pull requests of one of GitHub's own stacks, bottom first.
func (r *repo) openMembers(stack int) []*Pull {
	return slices.DeleteFunc(r.bottomFirst(stack), func(p *Pull) bool { return p.Closed })
}

func (r *repo) bottomFirst(stack int) []*Pull {
	left := slices.DeleteFunc(slices.Clone(r.pulls), func(p *Pull) bool { return p.Stack != stack })
	var members []*Pull
	for len(left) > 0 {
		bottom := max(0, slices.IndexFunc(left, func(p *Pull) bool {
			return !slices.ContainsFunc(left, func(below *Pull) bool { return below.Head == p.Base })
		}))
		members = append(members, left[bottom])
		left = slices.Delete(left, bottom, bottom+1)
	}
	return members
}

func (r *repo) isQueued(p *Pull) bool {
	return !p.Closed &&
		slices.ContainsFunc(r.queue, func(o order) bool { return o.pull.Number == p.Number && o.tip == p.headTip })
}

// RunQueue merges what waits in a repository's queue or train or, with drop, throws it out.
func (s *Server) RunQueue(repoName string, drop bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noticePushes()
	r := s.findRepo(repoName)
	for _, o := range r.queue {
		if o.pull = r.pulls[o.pull.Number-1]; !drop && r.isQueued(o.pull) {
			err = cmp.Or(err, s.landAny(r, o))
		}
	}
	r.queue = nil
	return err
}

func (s *Server) landAny(r *repo, o order) error {
	if o.pull.Stack != 0 {
		return s.landLinked(r, o)
	}
	return s.land(r, o, "")
}

// keepHead points the ref that the receiving repository has for a pull request at its head.
func (s *Server) keepHead(r *repo, p *Pull) {
	ref := fmt.Sprintf("refs/pull/%d/head", p.Number)
	if s.isGitLab {
		ref = fmt.Sprintf("refs/merge-requests/%d/head", p.Number)
	}
	if head := s.headRepo(r, p); head != r {
		r.git(
			r,
			"-c",
			"gc.auto=0",
			"-c",
			"maintenance.auto=false",
			"fetch",
			"-q",
			head.GitDir,
			"+refs/heads/"+p.Head+":"+ref,
		)
	} else {
		r.git(r, "update-ref", ref, p.headTip)
	}
}
