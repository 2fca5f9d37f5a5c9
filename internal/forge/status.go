package forge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// StatusReader is the part of a [Forge] that tells how far pull requests are from landing.
type StatusReader interface {
	// Statuses returns what there is for each branch of headRepo, in their order. It follows
	// a rename of either repository.
	Statuses(ctx context.Context, repo, headRepo Name, branches []string) ([]BranchStatus, error)
	// Status reads a pull request anew.
	Status(context.Context, *Pull) (*Status, error)
	// HasHadChecks reports whether checks have run in a repository, by what a request or two can tell.
	HasHadChecks(context.Context, Repo) (bool, error)
	// Log returns the end of a check's log, or an error that wraps [errors.ErrUnsupported].
	Log(context.Context, *Pull, Check) (string, error)
}

// BranchStatus is the pull requests from one branch. They are for showing: one that is
// to be edited or merged comes from [Client.FindPulls] or [Client.Pull].
type BranchStatus struct {
	Found
	// Statuses has one for each of Open.
	Statuses []*Status
}

// Status is what a server knows of a pull request. Its text is raw. Of one that is
// not open, only Pull and MergeCommit are set.
type Status struct {
	// Pull is as the server has it now. The rest is about its Tip.
	Pull *Pull
	// MergeCommit is what a merged one became on its base, if the server says.
	MergeCommit string

	// Checks include those that a rule requires and that have not started.
	Checks []Check
	// ChecksHidden means that there may be more checks, which the token may not see.
	ChecksHidden bool
	// Unchecked means that the repository has CI, which has not run on it, and that it has been moved to its base.
	Unchecked bool

	Review ReviewState
	// WantsApproval means that a rule of its base asks for one, whether or not it has been given.
	WantsApproval bool
	// Objections are the reviews that ask for changes, and still stand.
	Objections []Comment

	// OpenThreads is nil if the server did not tell.
	OpenThreads *int
	// AnsweredThreads are those of them in which the author has the last word, on a forge where we cannot resolve one.
	AnsweredThreads int
	// MustResolve means that a rule lets nothing land while a thread is open.
	MustResolve bool

	// BaseTip is where its base is now, if the server says.
	BaseTip string
	// Mergeability is Behind only where a rule wants the branch up to date.
	Mergeability Mergeability
	// Rule is set if the server would refuse a merge now, to its word for why. The cause
	// may be one of the above.
	Rule string
	// Queued means that it waits in a merge queue or train. It has not landed.
	Queued bool

	// These two take a clone to tell, so no adapter sets them.
	// BelongsIn is where its former base was merged, if the forge has moved it elsewhere.
	BelongsIn string
	Borrowed  Borrowed
}

// Borrowed counts the commits of another trunk that a pull request would bring into its base.
type Borrowed struct {
	From    string
	Commits int
}

// CheckState is how a check, or all checks together, stand.
type CheckState string

// The states of checks. One check is only ever in the first three.
const (
	ChecksPassed  CheckState = "passed"
	ChecksFailed  CheckState = "failed"
	ChecksPending CheckState = "pending"
	ChecksNone    CheckState = "none"
	ChecksUnknown CheckState = "unknown"
)

// Check is the latest run of one job or outside service.
type Check struct {
	Name         string
	State        CheckState
	URL, Summary string
	// Required means that a rule of the server names it.
	Required bool
	// Missing marks a required check that has not started. It is pending.
	Missing bool
	// Whole marks a pipeline that has passed. It stands for all of its jobs, which are not listed.
	Whole bool
	// Job is where its forge finds the log. It is zero if there is none.
	Job Job
}

// Job names a check's run, in its forge's own numbers.
type Job struct {
	// Within is the workflow run or the project that has it.
	Within, ID int64
}

// MissingCheck returns the stand-in for a required check that has not started.
func MissingCheck(name string) Check {
	return Check{Name: name, State: ChecksPending, Summary: "required, and not started", Required: true, Missing: true}
}

// ReviewState is what the reviews of a pull request come to.
type ReviewState string

// The states of a review.
const (
	ReviewApproved         ReviewState = "approved"
	ReviewChangesRequested ReviewState = "changesRequested"
	ReviewRequired         ReviewState = "required"
	ReviewNone             ReviewState = "none"
	ReviewUnknown          ReviewState = "unknown"
)

// CheckState sums up the checks. While some are hidden, they have neither passed nor are they none.
func (s *Status) CheckState() CheckState {
	switch {
	case len(s.ChecksIn(ChecksFailed)) > 0:
		return ChecksFailed
	case s.ChecksHidden:
		return ChecksUnknown
	case len(s.ChecksIn(ChecksPending)) > 0:
		return ChecksPending
	case len(s.Checks) == 0:
		return ChecksNone
	}
	return ChecksPassed
}

// ChecksIn returns the checks that are in a state.
func (s *Status) ChecksIn(state CheckState) []Check {
	return slices.DeleteFunc(slices.Clone(s.Checks), func(c Check) bool { return c.State != state })
}

// Statuses returns the pull requests of each branch of headRepo, with the status of the open ones.
func (c *Client) Statuses(ctx context.Context, repo, headRepo Name, branches []string) ([]BranchStatus, error) {
	if len(branches) == 0 {
		return nil, nil
	}
	statuses, err := c.forge.Statuses(ctx, repo, headRepo, branches)
	return statuses, c.explain(fmt.Sprintf("read the %ss of %s", c.dialect.Noun, repo), err)
}

// Status reads p anew, in any state. It leaves p as it is.
func (c *Client) Status(ctx context.Context, p *Pull) (*Status, error) {
	status, err := c.forge.Status(ctx, p)
	return status, c.explain("read "+c.name(p), err)
}

// HasHadChecks reports whether checks are known to have run in a repository.
func (c *Client) HasHadChecks(ctx context.Context, repo Repo) (bool, error) {
	had, err := c.forge.HasHadChecks(ctx, repo)
	return had, c.explain("read the checks of "+repo.Name.String(), UnlessHidden(err))
}

// Log returns the end of the log of one of p's checks, as raw text. If the forge has none
// to give, the error wraps [errors.ErrUnsupported] and says why.
func (c *Client) Log(ctx context.Context, p *Pull, check Check) (string, error) {
	log, err := c.forge.Log(ctx, p, check)
	return hideToken(c.transport.token, log), c.explain("read the log", err)
}

// hideToken keeps a job that printed our token from having us print it again.
func hideToken(token Token, text string) string {
	if secret := token.Secret(); len(secret) >= 6 {
		return strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// Overlap runs some calls at once, and returns the first error. The transport lets only a few
// requests out at a time, so callers need not count. No call may write to an adapter's maps.
func Overlap(ctx context.Context, calls ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, call := range calls {
		group.Go(func() error { return call(ctx) })
	}
	return group.Wait()
}

// OverlapEach is [Overlap] for one call on each item. The results are in the items' order.
func OverlapEach[In, Out any](
	ctx context.Context, items []In, call func(context.Context, In) (Out, error),
) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = call(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}

// Cannot is the error for what a forge has no way to do. It wraps [errors.ErrUnsupported].
type Cannot string

func (c Cannot) Error() string { return string(c) }

func (Cannot) Unwrap() error { return errors.ErrUnsupported }
