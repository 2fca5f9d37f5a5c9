package forgetest

import (
	"slices"
)

// Protection is the rules of one branch.
type Protection struct {
	Branch string
	// Checks must pass. GitLab has no names for that, and asks for a pipeline that passes.
	Checks    []string
	Approvals int
	// UpToDate wants the base's tip in the branch, and Resolved no open thread.
	UpToDate, Resolved bool
	// Ruleset makes it a ruleset on GitHub, in place of a classic rule. Only that can narrow the Methods.
	Ruleset bool
	Methods []string
	// Queue is a merge queue or train.
	Queue bool
}

// Merging is how a repository merges.
type Merging struct {
	// Methods are those allowed of merge, squash and rebase, with the default first. Empty means all.
	// GitLab allows rebase, which is its fast-forward, only without merge.
	Methods []string
	// DeleteBranch deletes a branch once it is merged, and moves its children to its base.
	DeleteBranch bool
	// Older is a GitHub without the asynchronous merge. Oldest also lacks queues and rulesets.
	Older, Oldest bool
	// Slow is how many requests pass before an asynchronous merge is done.
	Slow int
}

// Protect sets the rules of a branch.
func (s *Server) Protect(repoName string, rules Protection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.findRepo(repoName).protections[rules.Branch] = rules
}

// SetMerging sets how a repository merges.
func (s *Server) SetMerging(repoName string, m Merging) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.findRepo(repoName).merging = m
}

func (m Merging) allows(method string) bool {
	return len(m.Methods) == 0 || slices.Contains(m.Methods, method)
}

func (m Merging) usual() string { return append(slices.Clone(m.Methods), "merge")[0] }

// obstacle is what keeps a pull request from being merged, under GitLab's name for it.
type obstacle string

const (
	noObstacle  obstacle = "mergeable"
	notOpen     obstacle = "not_open"
	isDraft     obstacle = "draft_status"
	hasConflict obstacle = "conflict"
	isBehind    obstacle = "need_rebase"
	ciRunning   obstacle = "ci_still_running"
	ciMustPass  obstacle = "ci_must_pass"
	objected    obstacle = "requested_changes"
	notApproved obstacle = "not_approved"
	unresolved  obstacle = "discussions_not_resolved"
)

// obstacleTo judges a pull request by the rules of a branch.
func (s *Server) obstacleTo(r *repo, p *Pull, branch string) obstacle {
	rules, checks := r.protections[branch], r.latestRuns(p.headTip)
	missing := len(rules.Checks) > 0 && len(checks) == 0
	if !s.isGitLab {
		checks = slices.DeleteFunc(checks, func(c Check) bool { return !slices.Contains(rules.Checks, c.Name) })
		missing = slices.ContainsFunc(rules.Checks, func(name string) bool {
			return !slices.ContainsFunc(checks, func(c Check) bool { return c.Name == name })
		})
	}
	switch {
	case p.Closed:
		return notOpen
	case p.Draft:
		return isDraft
	case p.Mergeable == "dirty" || p.Mergeable != "clean" && s.conflicts(r, p):
		return hasConflict
	case (rules.UpToDate || s.fastForwards(r)) && !s.contains(r, p, p.headTip, r.tip(p.Base)):
		return isBehind
	case len(rules.Checks) > 0 && overall(checks) == Pending:
		return ciRunning
	case missing || len(rules.Checks) > 0 && overall(checks) == Failed:
		return ciMustPass
	case rules.Approvals > 0 && len(r.standing(p, Changes)) > 0:
		return objected
	case len(r.standing(p, Approve)) < rules.Approvals:
		return notApproved
	case rules.Resolved && r.hasOpenThreads(p):
		return unresolved
	}
	return noObstacle
}

func (s *Server) fastForwards(r *repo) bool {
	return s.isGitLab && r.merging.allows("rebase") && !r.merging.allows("merge")
}
