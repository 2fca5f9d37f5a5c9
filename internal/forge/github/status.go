package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// The fields that a token may be refused without the status being of no use.
const (
	checksField   = "statusCheckRollup"
	workflowField = "workflowRun"
	threadsField  = "reviewThreads"
	baseField     = "baseRef"
	forkField     = "fork"
)

func optionalFields() []string {
	return []string{
		checksField,
		workflowField,
		threadsField,
		baseField,
		forkField,
		"headRepository",
		"parent",
		"viewer",
	}
}

const pullFields = `id number url title state isDraft author { login } baseRefName headRefName headRefOid
  headRepository { nameWithOwner } mergeCommit { oid }`

func threadCountFields(page string) string {
	return "reviewThreads(" + page + ") { " + pageInfo + " nodes { isResolved } }"
}

const firstPage, laterPage = "first: 100", "first: 100, after: $after"

func statusFragment(newer bool) string {
	queue, rules := "", ""
	if newer {
		queue = "mergeQueueEntry { state }"
		rules = `rules(first: 100) { nodes { parameters {
      ... on RequiredStatusChecksParameters { requiredStatusChecks { context } }
      ... on PullRequestParameters { requiredReviewThreadResolution } } } }`
	}
	return fmt.Sprintf(`
fragment status on PullRequest {
  %s body mergeable mergeStateStatus reviewDecision %s
  latestOpinionatedReviews(first: 100, writersOnly: true) { nodes { state body author { login } commit { oid } } }
  baseRef { target { oid } refUpdateRule { requiredStatusCheckContexts requiresConversationResolution } %s }
  %s
  %s
}`, pullFields, queue, rules, threadCountFields(firstPage), checkFields(firstPage))
}

type actor struct{ Login string }

type threadState struct{ IsResolved bool }

// pullNode is a pull request in GraphQL.
type pullNode struct {
	ID, URL, Title, Body, State          string
	Number                               int
	IsDraft                              bool
	Author                               actor
	BaseRefName, HeadRefName, HeadRefOid string
	HeadRepository                       struct{ NameWithOwner string }
	MergeCommit                          struct{ Oid string }

	Mergeable, MergeStateStatus, ReviewDecision string
	MergeQueueEntry                             *struct{}
	LatestOpinionatedReviews                    connection[commentNode]
	BaseRef                                     baseNode
	ReviewThreads                               connection[threadState]
	StatusCheckRollup                           struct{ Contexts connection[checkNode] }
}

// baseNode has the rules of a base branch, from its classic protection and from rulesets.
type baseNode struct {
	Target        struct{ Oid string }
	RefUpdateRule struct {
		RequiredStatusCheckContexts    []string
		RequiresConversationResolution bool
	}
	Rules connection[struct {
		Parameters struct {
			RequiredStatusChecks           []struct{ Context string }
			RequiredReviewThreadResolution bool
		}
	}]
}

func (b baseNode) demands() (checks []string, resolved bool) {
	checks, resolved = b.RefUpdateRule.RequiredStatusCheckContexts, b.RefUpdateRule.RequiresConversationResolution
	for _, rule := range b.Rules.Nodes {
		resolved = resolved || rule.Parameters.RequiredReviewThreadResolution
		for _, check := range rule.Parameters.RequiredStatusChecks {
			checks = append(checks, check.Context)
		}
	}
	return checks, resolved
}

// update returns p with what the node says of it.
func (a *adapter) update(p forge.Pull, n pullNode) *forge.Pull {
	p.Number, p.URL, p.Title, p.Body = n.Number, n.URL, n.Title, forge.ReceivedBody(n.Body)
	p.Base, p.Tip, p.Draft, p.Author = n.BaseRefName, n.HeadRefOid, n.IsDraft, n.Author.Login
	p.Head = forge.Head{Repo: forge.NameOrZero(n.HeadRepository.NameWithOwner), Branch: n.HeadRefName}
	p.State = map[string]forge.State{"MERGED": forge.Merged, "CLOSED": forge.Closed}[n.State]
	a.nodeIDs[pullPath(&p, "pulls", "")] = n.ID
	return &p
}

func (a *adapter) Status(ctx context.Context, p *forge.Pull) (*forge.Status, error) {
	text := func(newer bool) string { return pullQuery("Status", "", "...status") + statusFragment(newer) }
	reply, refused, err := queryAnyAge[onePull[pullNode]](ctx, a, text, pullVariables(p), optionalFields()...)
	if err != nil {
		return nil, err
	}
	node := reply.Repository.PullRequest
	if node.Number != p.Number {
		return nil, forge.Garbled("the reply names no pull request")
	}
	return a.status(ctx, a.update(*p, node), node, refused)
}

// branchesPerRequest keeps a request well inside GitHub's limits on nodes and on time.
const branchesPerRequest = 25

// Statuses takes one request, but for lists that are longer than a page.
func (a *adapter) Statuses(
	ctx context.Context,
	repo, headRepo forge.Name,
	branches []string,
) ([]forge.BranchStatus, error) {
	var all []forge.BranchStatus
	for batch := range slices.Chunk(branches, branchesPerRequest) {
		statuses, err := a.someStatuses(ctx, repo, headRepo, batch)
		if err != nil {
			return nil, err
		}
		all = append(all, statuses...)
	}
	return all, nil
}

func statusesQuery(branches int, newer bool) string {
	var declared, lists strings.Builder
	for i := range branches {
		fmt.Fprintf(&declared, ", $branch%d: String!", i)
		fmt.Fprintf(&lists, `
    open%[1]d: pullRequests(headRefName: $branch%[1]d, states: [OPEN], first: 5, %[2]s) { %[3]s nodes { ...status } }
    past%[1]d: pullRequests(headRefName: $branch%[1]d, states: [MERGED, CLOSED], first: 30, %[2]s)
      { nodes { ...past } }`,
			i, "orderBy: {field: CREATED_AT, direction: DESC}", pageInfo)
	}
	return fmt.Sprintf(`query Statuses($owner: String!, $name: String!, $forkOwner: String!, $forkName: String!%s) {
  viewer { login }
  target: repository(owner: $owner, name: $name) { ...repo }
  fork: repository(owner: $forkOwner, name: $forkName) { ...repo }
  repository(owner: $owner, name: $name) {%s
  }
}
fragment repo on Repository { nameWithOwner defaultBranchRef { name } parent { nameWithOwner } viewerPermission }
fragment past on PullRequest { %s }%s`, &declared, &lists, pullFields, statusFragment(newer))
}

type repoNode struct {
	NameWithOwner, ViewerPermission string
	DefaultBranchRef                struct{ Name string }
	Parent                          struct{ NameWithOwner string }
}

func (n repoNode) repo() forge.Repo {
	return forge.Repo{
		Name:          forge.NameOrZero(n.NameWithOwner),
		DefaultBranch: n.DefaultBranchRef.Name,
		Parent: forge.NameOrZero(
			n.Parent.NameWithOwner,
		),
		CanTriage: n.ViewerPermission != "" && n.ViewerPermission != "READ",
	}
}

type statusesReply struct {
	Viewer       actor
	Target, Fork repoNode
	Repository   map[string]connection[pullNode]
}

func (a *adapter) someStatuses(
	ctx context.Context,
	repo, headRepo forge.Name,
	branches []string,
) ([]forge.BranchStatus, error) {
	vars := variables{
		"owner":     repo.Owner(),
		"name":      repo.Repo(),
		"forkOwner": headRepo.Owner(),
		"forkName":  headRepo.Repo(),
	}
	for i, branch := range branches {
		vars[fmt.Sprint("branch", i)] = branch
	}
	text := func(newer bool) string { return statusesQuery(len(branches), newer) }
	reply, refused, err := queryAnyAge[statusesReply](ctx, a, text, vars, optionalFields()...)
	if err != nil {
		return nil, err
	}
	a.seenRepos = map[forge.Name]forge.Repo{headRepo: reply.Fork.repo(), repo: reply.Target.repo()}
	if a.viewer = &reply.Viewer.Login; strings.HasSuffix(*a.viewer, "[bot]") {
		a.viewer = new("") // an app is nobody, as in REST
	}
	if repo = forge.NameOrZero(reply.Target.NameWithOwner); repo.IsZero() || len(reply.Repository) != 2*len(branches) {
		return nil, forge.Garbled("the reply lacks what was asked for")
	}
	if renamed := forge.NameOrZero(reply.Fork.NameWithOwner); !renamed.IsZero() {
		headRepo = renamed
	}
	statuses := make([]forge.BranchStatus, len(branches))
	for i, branch := range branches {
		filter := forge.Filter{Head: forge.Head{Repo: headRepo, Branch: branch}}
		open, past := reply.Repository[fmt.Sprint("open", i)], reply.Repository[fmt.Sprint("past", i)]
		if statuses[i], err = a.branchStatus(ctx, repo, filter, open, past.Nodes, refused); err != nil {
			return nil, err
		}
	}
	return statuses, nil
}

// branchStatus picks one head's pull requests from those of all forks' branches of that name.
func (a *adapter) branchStatus(
	ctx context.Context,
	repo forge.Name,
	filter forge.Filter,
	open connection[pullNode],
	past []pullNode,
	refused []string,
) (b forge.BranchStatus, err error) {
	var pulls []*forge.Pull
	nodes := map[*forge.Pull]pullNode{}
	for _, node := range slices.Concat(open.Nodes, past) {
		p := a.update(forge.Pull{Repo: repo}, node)
		pulls, nodes[p] = append(pulls, p), node
	}
	b.Found = filter.Sort(pulls)
	if open.PageInfo.HasNextPage { // a name such as patch-1, in many forks; REST can ask for one fork's
		if pulls, err = a.OpenPulls(ctx, repo, filter); err != nil {
			return b, err
		}
		b.Open = filter.Sort(pulls).Open
	}
	b.Statuses = make([]*forge.Status, len(b.Open))
	for i, p := range b.Open {
		if node, known := nodes[p]; known {
			b.Statuses[i], err = a.status(ctx, p, node, refused)
		} else {
			b.Statuses[i], err = a.Status(ctx, p)
		}
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

func (a *adapter) status(ctx context.Context, p *forge.Pull, n pullNode, refused []string) (*forge.Status, error) {
	s := &forge.Status{Pull: p, MergeCommit: n.MergeCommit.Oid}
	if p.State != forge.Open {
		return s, nil
	}
	s.Queued, s.BaseTip = n.MergeQueueEntry != nil, n.BaseRef.Target.Oid
	s.Review, s.Objections = reviewOf(n)
	s.WantsApproval = n.ReviewDecision != ""
	s.Mergeability, s.Rule = mergeabilityOf(n)

	var required []string
	required, s.MustResolve = n.BaseRef.demands()
	if s.ChecksHidden = slices.Contains(refused, checksField); s.ChecksHidden {
		// What is hidden is not missing, and later pages would be refused too.
		s.Checks = checksOf(n.StatusCheckRollup.Contexts.Nodes, nil)
	} else {
		nodes, err := n.StatusCheckRollup.Contexts.all(func(cursor string) (connection[checkNode], error) {
			more, err := pullPage[pullNode](ctx, a, p, "MoreChecks", checkFields(laterPage), cursor)
			return more.StatusCheckRollup.Contexts, err
		})
		if err != nil {
			return nil, err
		}
		s.Checks = checksOf(nodes, required)
	}
	if slices.Contains(refused, threadsField) {
		return s, nil
	}
	threads, err := n.ReviewThreads.all(func(cursor string) (connection[threadState], error) {
		more, err := pullPage[pullNode](ctx, a, p, "MoreThreadStates", threadCountFields(laterPage), cursor)
		return more.ReviewThreads, err
	})
	s.OpenThreads = new(len(slices.DeleteFunc(threads, func(t threadState) bool { return t.IsResolved })))
	return s, err
}

// reviewOf does not go by the decision alone, which is null where no rule asks for a review.
func reviewOf(n pullNode) (state forge.ReviewState, objections []forge.Comment) {
	approved := false
	for _, review := range n.LatestOpinionatedReviews.Nodes {
		approved = approved || review.State == "APPROVED"
		if review.State == "CHANGES_REQUESTED" {
			objections = append(objections,
				forge.Comment{Author: review.Author.Login, Body: review.Body, Reviewed: review.Commit.Oid})
		}
	}
	switch {
	case len(objections) > 0 || n.ReviewDecision == "CHANGES_REQUESTED":
		return forge.ReviewChangesRequested, objections
	case n.ReviewDecision == "REVIEW_REQUIRED":
		return forge.ReviewRequired, nil
	case n.ReviewDecision != "APPROVED" && n.ReviewDecision != "":
		return forge.ReviewUnknown, nil
	case approved || n.ReviewDecision == "APPROVED":
		return forge.ReviewApproved, nil
	}
	return forge.ReviewNone, nil
}

func mergeabilityOf(n pullNode) (m forge.Mergeability, rule string) {
	switch state := n.MergeStateStatus; {
	case n.Mergeable == "CONFLICTING" || state == "DIRTY":
		return forge.Conflicts, ""
	case n.Mergeable != "MERGEABLE" || state == "UNKNOWN" || state == "":
		return forge.Unknown, ""
	case state == "BEHIND":
		return forge.Behind, ""
	case state == "CLEAN" || state == "HAS_HOOKS" || state == "UNSTABLE":
		return forge.Clean, ""
	}
	return forge.Clean, strings.ToLower(n.MergeStateStatus)
}
