package forgetest

import (
	"fmt"
	"strings"
)

// noticePushes does what a forge does after a push: a pull request whose base has gained
// its head is merged for good, and one that has lost either branch is closed. A push to a
// local path passes the server by, so this runs before each look at the pull requests.
func (s *Server) noticePushes() {
	s.noticeBranches()
	for _, r := range s.repos {
		if s.finishMerges(r) {
			s.noticeBranches()
		}
	}
}

func (s *Server) noticeBranches() {
	branches := map[*repo]map[string]string{}
	tip := func(r *repo, branch string) string {
		if r != nil && branches[r] == nil {
			branches[r] = r.branches()
		}
		return branches[r][branch]
	}
	for _, r := range s.repos {
		for _, p := range r.pulls {
			if p.Closed {
				continue
			}
			base, head := tip(r, p.Base), tip(s.findRepo(p.HeadRepo), p.Head)
			switch {
			case p.headTip == "" || p.baseTip == "" || base == p.baseTip && head == p.headTip:
			case base == "" || head == "":
				p.Closed = true
				continue
			case s.contains(r, p, base, head):
				p.Closed, p.MergedTip = true, head
			}
			moved := head != "" && head != p.headTip
			if p.baseTip, p.headTip = base, head; moved {
				s.keepHead(r, p)
			}
		}
	}
}

func (r *repo) branches() map[string]string {
	tips := map[string]string{}
	branches := r.git(r, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
	for line := range strings.Lines(branches) {
		name, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[name] = id
	}
	return tips
}

// headRepo returns the repository that has p's commits.
func (s *Server) headRepo(r *repo, p *Pull) *repo {
	if head := s.findRepo(p.HeadRepo); head != nil {
		return head
	}
	return r
}

// contains reports whether the history of one of p's commits has another.
func (s *Server) contains(r *repo, p *Pull, tip, commit string) bool {
	return commit != "" && r.git(s.headRepo(r, p), "merge-base", tip, commit) == commit
}

func (s *Server) mergedTree(r *repo, p *Pull) string {
	return r.git(s.headRepo(r, p), "merge-tree", "--write-tree", r.tip(p.Base), p.headTip)
}

func (s *Server) conflicts(r *repo, p *Pull) bool { return p.headTip != "" && s.mergedTree(r, p) == "" }

// Squash merges a pull request that is not from a fork as one commit. With deleteBranch it
// then does as the web site does: it moves the children to the base, and deletes the branch.
func (s *Server) Squash(repoName string, number int, deleteBranch bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noticePushes()
	r := s.findRepo(repoName)
	p := r.pulls[number-1]
	subject := fmt.Sprintf("%s (#%d)", p.Title, number)
	commit := r.git(r, "commit-tree", "-p", r.tip(p.Base), "-m", subject, s.mergedTree(r, p))
	if p.Closed || commit == "" || p.HeadRepo != r.Name {
		return fmt.Errorf("pull request %d cannot be merged", number)
	}
	r.git(r, "update-ref", "refs/heads/"+p.Base, commit)
	p.Closed, p.MergedTip = true, p.headTip
	if p.mergeCommit = commit; deleteBranch {
		s.deleteMerged(r, p)
	}
	return nil
}
