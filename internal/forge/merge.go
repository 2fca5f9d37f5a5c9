package forge

import (
	"context"
	"errors"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Merger is the part of a [Forge] that lands pull requests. It never bypasses a rule, never
// asks for a branch to be deleted with the merge, and never schedules a merge for later:
// Gitea would then merge commits that nobody named.
type Merger interface {
	MergeRules(context.Context, *Pull) (MergeRules, error)
	// StartMerge refuses with the reasons HeadMoved, NotMergeable and StillChecking.
	StartMerge(context.Context, *Pull, Merge) (MergeResult, error)
	// DeleteBranch refuses with NotFound if the branch is gone.
	DeleteBranch(context.Context, Head) error
}

// AsyncMerger is a Forge that merges in the background, and gives a ticket to ask by.
type AsyncMerger interface {
	MergeProgress(ctx context.Context, p *Pull, ticket string) (MergeResult, error)
}

// MergeMethod is how a pull request's commits reach its base.
type MergeMethod string

// The methods. Rebase also stands for a forge's fast-forward and semi-linear styles.
const (
	MethodSquash MergeMethod = "squash"
	MethodMerge  MergeMethod = "merge"
	MethodRebase MergeMethod = "rebase"
)

// MergeRules are how one pull request may be merged into its present base.
type MergeRules struct {
	Allowed []MergeMethod
	// Default is one of Allowed, or empty if nothing is allowed.
	Default MergeMethod
	// Queue means that the base has a merge queue or train. That writes its own message, and
	// GitHub's also has its own method.
	Queue bool
	// DeletesBranch means that the server deletes the branch after a merge, unasked.
	DeletesBranch bool
}

// Allow adds a method if it is allowed. The first that is, or else the preferred one, is the default.
func (r *MergeRules) Allow(method MergeMethod, allowed, preferred bool) {
	if !allowed {
		return
	}
	if r.Allowed = append(r.Allowed, method); r.Default == "" || preferred {
		r.Default = method
	}
}

// Merge is what to merge, and how.
type Merge struct {
	// Tip is the commit that the head must be at.
	Tip    object.ID
	Method MergeMethod
	// Title and Message are those of the squash or merge commit. Without a Title the server writes both.
	Title   sanitize.Title
	Message sanitize.Body
	// Queue is [MergeRules.Queue].
	Queue bool
}

// MergeState is how far a merge has come.
type MergeState int

// The states of a merge.
const (
	// Merging means that the server is at work. Only a [Forge] returns it.
	Merging MergeState = iota
	// Queued means that it waits in a queue or a train, which may yet drop it.
	Queued
	Landed
)

// MergeResult is what came of a merge.
type MergeResult struct {
	State MergeState
	// Commit is what it became on the base, if it has landed and the server says.
	Commit string
	// Ticket is for an [AsyncMerger].
	Ticket string
}

// ErrMergeUnconfirmed is wrapped by the error of a merge that was sent, and may yet take effect.
var ErrMergeUnconfirmed = errors.New("the merge was sent once, and may still go through")

// MergeRules returns how p may be merged.
func (c *Client) MergeRules(ctx context.Context, p *Pull) (MergeRules, error) {
	rules, err := c.forge.MergeRules(ctx, p)
	return rules, c.explain("find out how "+c.name(p)+" may be merged", err)
}

const (
	// maxRefusals bounds "try again later", which Gitea also says of a lasting conflict: 8 s in all.
	maxRefusals = 6
	// maxMergePolls is about two minutes.
	maxMergePolls = 64
	maxPollPause  = 2 * time.Second
)

// Merge merges p, or queues it, if its head is at m.Tip. The result is Landed or Queued, also
// if p was so already. A request whose fate is unknown is not repeated, but looked for.
// If p is Linked, GitHub also lands all below it, and rebases the branches above.
//
// The error is a [failure.Moved] if the head is another commit, and a [failure.NeedsWork]
// if the server refuses for the state that p is in.
func (c *Client) Merge(ctx context.Context, p *Pull, m Merge) (MergeResult, error) {
	if m.Tip == "" {
		return MergeResult{}, errors.New("a merge must name its commit")
	}
	result, err := c.startMerge(ctx, p, m)
	if err == nil {
		result, err = c.awaitMerge(ctx, p, result)
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrMergeUnconfirmed) {
		return result, err
	}
	return c.afterFailedMerge(ctx, p, m, err)
}

func (c *Client) startMerge(ctx context.Context, p *Pull, m Merge) (result MergeResult, err error) {
	for attempt := 1; ; attempt++ {
		err = c.once(ctx, func(ctx context.Context) (err error) {
			result, err = c.forge.StartMerge(ctx, p, m)
			return err
		})
		if ReasonOf(err) != StillChecking || attempt == maxRefusals {
			return result, err
		}
		if err := c.transport.sleep(ctx, firstPause<<(attempt-1)); err != nil {
			return result, err
		}
	}
}

// awaitMerge follows a merge that the server has accepted.
func (c *Client) awaitMerge(ctx context.Context, p *Pull, result MergeResult) (_ MergeResult, err error) {
	async, _ := c.forge.(AsyncMerger)
	for poll, ticket := 0, result.Ticket; result.State == Merging; poll++ {
		if poll == maxMergePolls {
			return result, failure.Failed.Errorf(
				"%s is still merging %s: %w",
				c.dialect.Name,
				c.name(p),
				ErrMergeUnconfirmed,
			)
		}
		if err := c.transport.sleep(ctx, min(time.Duration(poll)*firstPause, maxPollPause)); err != nil {
			return result, err
		}
		if ticket != "" {
			result, err = async.MergeProgress(ctx, p, ticket)
		} else {
			result, _, err = c.lookForMerge(ctx, p)
		}
		if ReasonOf(err) == NotMergeable {
			return result, err
		} else if err != nil {
			return result, Garbled(err.Error()) // its fate is unknown
		}
	}
	return result, nil
}

// lookForMerge gives Merging for a pull request that has neither landed nor is queued.
func (c *Client) lookForMerge(ctx context.Context, p *Pull) (MergeResult, *Pull, error) {
	status, err := c.forge.Status(ctx, p)
	switch {
	case err != nil:
		return MergeResult{}, p, err
	case status.Pull.State == Merged:
		return MergeResult{State: Landed, Commit: status.MergeCommit}, status.Pull, nil
	case status.Queued:
		return MergeResult{State: Queued}, status.Pull, nil
	}
	return MergeResult{}, status.Pull, nil
}

// afterFailedMerge finds out what is so. A lost reply may hide a merge, and servers
// use one refusal for "merged already", "the head has moved" and "not ready".
func (c *Client) afterFailedMerge(ctx context.Context, p *Pull, m Merge, cause error) (MergeResult, error) {
	reason := ReasonOf(cause)
	result, now, err := c.lookForMerge(ctx, p)
	for look := 1; look < maxAttempts && reason.uncertain() && err == nil && result.State == Merging; look++ {
		if err = c.transport.sleep(ctx, firstPause<<look); err == nil {
			result, now, err = c.lookForMerge(ctx, p)
		}
	}
	moved := err == nil && now.Tip != "" && now.Commit() != m.Tip
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case result.State != Merging && !moved:
		return result, nil
	case result.State == Landed:
		return MergeResult{}, failure.Moved.Errorf("%s was merged at another commit than %s",
			c.name(p), m.Tip.Short())
	case moved || reason == HeadMoved:
		return MergeResult{}, failure.Moved.Errorf(
			"%s was not merged: its head is no longer %s",
			c.name(p),
			m.Tip.Short(),
		)
	case reason.uncertain():
		return result, failure.Failed.Errorf("could not tell whether %s was merged: %w; %w", c.name(p), inWords(cause),
			ErrMergeUnconfirmed).Hint("run the command again: it finds out first, and merges nothing twice")
	case reason == NotMergeable || reason == StillChecking:
		return result, failure.NeedsWork.Errorf("%s refused to merge %s: %w", c.dialect.Name, c.name(p), inWords(cause))
	}
	return result, c.explain("merge "+c.name(p), cause)
}

// DeleteBranch deletes a branch, if it is still there, whatever commit it is at. Retarget
// the pull requests into it first: a forge closes them, or moves them to the wrong base.
func (c *Client) DeleteBranch(ctx context.Context, head Head) error {
	if err := c.forge.DeleteBranch(ctx, head); ReasonOf(err) != NotFound {
		return c.explain("delete the branch "+head.Branch+" of "+head.Repo.String(), err)
	}
	return nil
}

// Reclassify gives a refusal with one of some statuses the reason that it has for one request.
func Reclassify(err error, reason Reason, statuses ...int) error {
	for _, status := range statuses {
		if e := asRequestError(err); e.Status == status {
			e.Reason, e.Fixes = reason, nil
		}
	}
	return err
}
