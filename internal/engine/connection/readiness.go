package connection

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// `status`, `land` and `pr` read a pull request's status here, and go by its [forge.Status.Blockers].

// StatusNow asks how a branch's pull request stands.
func (c *Connection) StatusNow(ctx context.Context, b *stack.Branch, p *forge.Pull) (*forge.Status, error) {
	delete(c.statuses, p.Number)
	return c.status(ctx, b, p, true)
}

// StatusOnce is [Connection.StatusNow], unless that has been asked already.
func (c *Connection) StatusOnce(ctx context.Context, b *stack.Branch, p *forge.Pull) (*forge.Status, error) {
	return c.status(ctx, b, p, true)
}

// StatusInPassing is [Connection.StatusNow] for a command that has no request to spare for signs of CI.
func (c *Connection) StatusInPassing(ctx context.Context, b *stack.Branch, p *forge.Pull) (*forge.Status, error) {
	delete(c.statuses, p.Number)
	return c.status(ctx, b, p, false)
}

func (c *Connection) status(ctx context.Context, b *stack.Branch, p *forge.Pull, mayAsk bool) (*forge.Status, error) {
	if c.statuses[p.Number] == nil {
		read, err := c.Status(ctx, p)
		if err != nil {
			return nil, err
		}
		c.statuses[p.Number] = read
	}
	status, err := c.withExpected(ctx, b, c.withAwaited(ctx, b, c.withConflict(ctx, *c.statuses[p.Number])), mayAsk)
	return &status, err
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
