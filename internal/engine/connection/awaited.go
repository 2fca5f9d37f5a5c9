package connection

import (
	"context"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/repofiles"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Right after a push a server knows of no checks, which looks like a repository that has none. So the
// names of those that ran before are put on record first, and count as pending until they report. Where no
// name is known, as after a first push, a sign that the repository has CI counts as one pending check.

// UnnamedCheck stands for checks that are expected, and whose names are not known.
const UnnamedCheck = "the first check"

// ChecksMayStart reports whether a branch was pushed from here, or got its pull request, only a moment ago.
func (c *Connection) ChecksMayStart(ctx context.Context, b *stack.Branch) bool {
	noted := stack.AwaitedChecksOf(c.local.Config, b.Name)
	return !noted.Until.IsZero() && !noted.IsOver(time.Now()) ||
		b.Remote.Ref != "" && c.local.PushedWithin(ctx, b.Remote.Ref, c.checksStartWithin)
}

// withAwaited adds the checks that are on record, and have yet to report.
func (c *Connection) withAwaited(ctx context.Context, b *stack.Branch, status forge.Status) forge.Status {
	awaited := stack.AwaitedChecksOf(c.local.Config, b.Name)
	missing := slices.DeleteFunc(awaited.Names, func(name string) bool {
		return slices.ContainsFunc(status.Checks, func(c forge.Check) bool { return c.Name == name || c.Whole })
	})
	if len(missing) == 0 || status.Pull.State != forge.Open || status.Pull.Commit() == awaited.Before ||
		!awaited.Until.IsZero() && !c.ChecksMayStart(ctx, b) {
		return status
	}
	return withPending(status, missing...)
}

// withExpected adds the unnamed check to a status that would pass only because CI has not started.
// A move to another base need not start it at all, so no time ends that wait: the status is then unchecked.
// The server is asked for a sign only if the files give none, and mayAsk allows it.
func (c *Connection) withExpected(
	ctx context.Context, b *stack.Branch, status forge.Status, mayAsk bool,
) (forge.Status, error) {
	state := status.CheckState()
	hasRun := slices.ContainsFunc(status.Checks, func(c forge.Check) bool { return c.Job.Within != 0 || c.Whole })
	if status.Pull.State != forge.Open || state != forge.ChecksNone && state != forge.ChecksPassed || hasRun {
		return status, nil
	}
	mayStart := c.ChecksMayStart(ctx, b)
	if !mayStart && !c.wasMoved(b, status.Pull) {
		return status, nil
	}
	// A bot that answers at once does not show that a workflow has started.
	expected, otherCI, err := c.ciFiles(ctx, b, status.Pull.Head.Branch)
	if err == nil && !expected && state == forge.ChecksNone {
		if expected = otherCI; !expected && mayAsk {
			expected, err = c.hasHadChecks(ctx)
		}
	}
	switch {
	case !expected || err != nil:
	case mayStart:
		status = withPending(status, UnnamedCheck)
	default: // files alone are too weak a sign for a wait that has no end
		status.Unchecked, err = c.hasHadChecks(ctx)
	}
	return status, err
}

// wasMoved reports whether a pull request has got another base since its last push: from us or,
// as when its parent was merged in the browser, from the server.
func (c *Connection) wasMoved(b *stack.Branch, p *forge.Pull) bool {
	return c.moved[p.Number] || stack.AwaitedChecksOf(c.local.Config, b.Name).Moved == p.Commit() ||
		b.Stored.PullRequest == p.Number && b.Stored.PullBase != "" && b.Stored.PullBase != p.Base
}

// NoteMove notes that a pull request gets another base without a push. Many repositories check only those into a trunk.
func (c *Connection) NoteMove(ctx context.Context, branch string, p *forge.Pull) error {
	noted := stack.AwaitedChecksOf(c.local.Config, branch)
	c.moved[p.Number], noted.Moved = true, p.Commit()
	return c.local.ChangeConfig(ctx, noted.Change(branch))
}

// ciFiles looks in the trunk too, as a pull request's workflows are those of its merge.
func (c *Connection) ciFiles(ctx context.Context, b *stack.Branch, head string) (workflow, otherCI bool, _ error) {
	reader, err := c.local.NewReader(ctx)
	if err != nil {
		return false, false, err
	}
	defer reader.Close()
	for _, commit := range []object.ID{b.Tip, b.Trunk.Tip} {
		if commit == "" {
			continue
		}
		files, err := repofiles.At(c.local, reader, commit, c.Dialect)
		if err != nil {
			return false, false, err
		}
		if !c.Repo.RunsNoWorkflows {
			if workflow, err = files.HasWorkflowFor(head); workflow || err != nil {
				return workflow, otherCI, err
			}
		}
		otherCI = otherCI || files.HasOtherCI()
	}
	return false, otherCI, nil
}

func (c *Connection) hasHadChecks(ctx context.Context) (bool, error) {
	for _, read := range c.statuses {
		if slices.ContainsFunc(read.Checks, func(check forge.Check) bool { return !check.Missing }) {
			return true, nil
		}
	}
	if c.hadChecks == nil {
		had, err := c.HasHadChecks(ctx, c.Repo)
		if err != nil {
			return false, err
		}
		c.hadChecks = &had
	}
	return *c.hadChecks, nil
}

func withPending(status forge.Status, names ...string) forge.Status {
	status.Checks = slices.Clone(status.Checks)
	for _, name := range names {
		status.Checks = append(status.Checks, forge.Check{Name: name, State: forge.ChecksPending, Missing: true})
	}
	return status
}

// AwaitChecks notes the checks that a pull request has, before its branch is pushed again.
func (c *Connection) AwaitChecks(ctx context.Context, branch string, p *forge.Pull, checks []forge.Check) error {
	return c.await(ctx, branch, stack.AwaitedChecks{Before: p.Commit()}, checks)
}

// AwaitChecksBriefly is [Connection.AwaitChecks] for a push of new work, to which not every check need apply.
func (c *Connection) AwaitChecksBriefly(ctx context.Context, b *stack.Branch, p *forge.Pull) error {
	noted := stack.AwaitedChecksOf(c.local.Config, b.Name)
	if noted.Before == p.Commit() && noted.Until.IsZero() {
		return nil
	}
	status, err := c.Status(ctx, p)
	if err != nil {
		return err
	}
	awaited := stack.AwaitedChecks{Before: p.Commit(), Until: c.endOfWait()}
	return c.await(ctx, b.Name, awaited, c.withAwaited(ctx, b, *status).Checks)
}

// AwaitFirstChecks notes that a pull request was just opened. That starts checks too, however old the push is.
func (c *Connection) AwaitFirstChecks(ctx context.Context, branch string) error {
	return c.local.ChangeConfig(ctx, stack.AwaitedChecks{Until: c.endOfWait()}.Change(branch))
}

func (c *Connection) endOfWait() time.Time {
	return time.Now().Add(c.checksStartWithin).Truncate(time.Second)
}

func (c *Connection) await(
	ctx context.Context, branch string, awaited stack.AwaitedChecks, checks []forge.Check,
) error {
	for _, check := range checks {
		// No check would ever report under these names: a rule's may be a pattern. The rule itself goes on asking.
		if !check.Missing || !check.Required && check.Name != UnnamedCheck {
			awaited.Names = append(awaited.Names, check.Name)
		}
	}
	if len(awaited.Names) == 0 {
		return nil
	}
	return c.local.ChangeConfig(ctx, awaited.Change(branch))
}
