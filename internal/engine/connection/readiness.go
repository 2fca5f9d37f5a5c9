package connection

import (
	"context"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// `status`, `land` and `pr` read a pull request's status here, and go by its [forge.Status.Blockers].
//
// Right after a push a server knows of no checks, which looks like a repository that has none. So the
// names of those that ran before are put on record first, and count as pending until they report.

// ChecksStartWithin is how long after a push a check may yet appear.
const ChecksStartWithin = 30 * time.Second

// StatusNow asks how a branch's pull request stands.
func (c *Connection) StatusNow(ctx context.Context, branch string, p *forge.Pull) (*forge.Status, error) {
	status, err := c.Status(ctx, p)
	if err != nil {
		return nil, err
	}
	c.statuses[p.Number] = status
	return c.withAwaited(branch, c.withConflict(ctx, *status)), nil
}

// StatusOnce is [Connection.StatusNow], unless that has been asked already.
func (c *Connection) StatusOnce(ctx context.Context, branch string, p *forge.Pull) (*forge.Status, error) {
	if status := c.statuses[p.Number]; status != nil {
		return c.withAwaited(branch, c.withConflict(ctx, *status)), nil
	}
	return c.StatusNow(ctx, branch, p)
}

func (c *Connection) withConflict(ctx context.Context, status forge.Status) forge.Status {
	p := status.Pull
	baseTip, _ := object.ParseID(status.BaseTip) // one that is garbled is not known
	if p.State == forge.Open && status.Mergeability != forge.Conflicts &&
		c.Conflicts(ctx, p.Commit(), p.Base, baseTip) {
		status.Mergeability = forge.Conflicts
	}
	return status
}

func (c *Connection) withAwaited(branch string, status forge.Status) *forge.Status {
	awaited := stack.AwaitedChecksOf(c.local.Config, branch)
	if status.Pull.State != forge.Open || status.Pull.Commit() == awaited.Before || awaited.IsOver(time.Now()) {
		return &status
	}
	status.Checks = slices.Clone(status.Checks)
	for _, name := range awaited.Names {
		if !slices.ContainsFunc(status.Checks, func(c forge.Check) bool { return c.Name == name }) {
			status.Checks = append(status.Checks, forge.Check{Name: name, State: forge.ChecksPending, Missing: true})
		}
	}
	return &status
}

// AwaitChecks notes the checks that a pull request has, before its branch is pushed again.
func (c *Connection) AwaitChecks(ctx context.Context, branch string, p *forge.Pull, checks []forge.Check) error {
	return c.await(ctx, branch, stack.AwaitedChecks{Before: p.Commit()}, checks)
}

// AwaitChecksBriefly is [Connection.AwaitChecks] for a push of new work, to which not every check need apply.
func (c *Connection) AwaitChecksBriefly(ctx context.Context, branch string, p *forge.Pull) error {
	noted := stack.AwaitedChecksOf(c.local.Config, branch)
	if noted.Before == p.Commit() && noted.Until.IsZero() {
		return nil
	}
	status, err := c.Status(ctx, p)
	if err != nil {
		return err
	}
	awaited := stack.AwaitedChecks{Before: p.Commit(), Until: time.Now().Add(ChecksStartWithin).Truncate(time.Second)}
	return c.await(ctx, branch, awaited, c.withAwaited(branch, *status).Checks)
}

func (c *Connection) await(
	ctx context.Context, branch string, awaited stack.AwaitedChecks, checks []forge.Check,
) error {
	for _, check := range checks {
		awaited.Names = append(awaited.Names, check.Name)
	}
	if len(awaited.Names) == 0 {
		return nil
	}
	return c.local.ChangeConfig(ctx, awaited.Change(branch))
}
