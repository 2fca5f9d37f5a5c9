package forge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/sanitize"
)

// CreatePull opens a pull request, and never a second one: after an attempt
// whose fate is unknown it looks before it tries again. If someone else has
// just opened it, that one is returned and created is false.
func (c *Client) CreatePull(ctx context.Context, n NewPull) (p *Pull, created bool, err error) {
	maybeOurs := false
	for attempt := 1; ; attempt++ {
		if p, err = c.forge.CreatePull(sendOnce(ctx), n); err == nil && p.Number > 0 {
			return p, true, nil
		}
		if err == nil {
			err = &RequestError{Reason: garbled, Message: "the reply names no " + c.dialect.Noun}
		}
		reason := ReasonOf(err)
		maybeOurs = maybeOurs || reason.uncertain()
		if reason.uncertain() || reason == AlreadyExists {
			// The server's filter by head may be why it was not found before.
			pulls, findErr := c.openPulls(ctx, n.Repo, Filter{Base: n.Base})
			if i := slices.IndexFunc(pulls, Filter{Head: n.Head}.Matches); i >= 0 {
				return pulls[i], maybeOurs, nil
			}
			if findErr != nil {
				return nil, false, c.explain("tell whether the "+c.dialect.Noun+" was created", findErr)
			}
		}
		if err := c.transport.pauseAfter(ctx, err, attempt); err != nil {
			return nil, false, c.explain("create the "+c.dialect.Noun, err)
		}
	}
}

// EditPull applies e to p, on the server and here.
func (c *Client) EditPull(ctx context.Context, p *Pull, e Edit) error {
	if err := c.forge.EditPull(ctx, p, e); err != nil {
		return c.explain("update "+c.name(p), err)
	}
	if e.Title != nil {
		p.Title = e.Title.String()
	}
	p.Body, p.Base = *cmp.Or(e.Body, &p.Body), cmp.Or(e.Base, p.Base)
	return nil
}

// SetDraft turns p into a draft, or marks it ready for review.
func (c *Client) SetDraft(ctx context.Context, p *Pull, draft bool) error {
	doing := "mark " + c.name(p) + " ready for review"
	if draft {
		doing = "turn " + c.name(p) + " into a draft"
	}
	if err := c.forge.SetDraft(ctx, p, draft); err != nil {
		return c.explain(doing, err)
	}
	p.Draft = draft
	return nil
}

// Comment adds a comment to p. After an attempt whose fate is unknown, it tries
// again only if p has no comment with this text.
func (c *Client) Comment(ctx context.Context, p *Pull, text sanitize.Body) error {
	same := func(comment string) bool { return strings.TrimSpace(comment) == strings.TrimSpace(text.String()) }
	for attempt := 1; ; attempt++ {
		err := c.forge.AddComment(sendOnce(ctx), p, text)
		if err == nil {
			return nil
		}
		if ReasonOf(err).uncertain() {
			if comments, err := c.forge.Comments(ctx, p); err != nil || slices.ContainsFunc(comments, same) {
				return c.explain("tell whether the comment was added", err)
			}
		}
		if err := c.transport.pauseAfter(ctx, err, attempt); err != nil {
			return c.explain("comment on "+c.name(p), err)
		}
	}
}

// Unlink dissolves the forge's own stack that p is in, and returns the numbers of its
// open pull requests, bottom first. If p is in none, or in none any more, it returns nil.
func (c *Client) Unlink(ctx context.Context, p *Pull) ([]int, error) {
	linker, ok := c.forge.(Linker)
	if !ok || !p.Linked {
		return nil, nil
	}
	numbers, err := linker.Unlink(ctx, p)
	p.Linked = err != nil
	return numbers, c.explain("take "+c.name(p)+" out of its stack", err)
}

// Link makes pull requests whose bases form a chain into one of the forge's own stacks.
func (c *Client) Link(ctx context.Context, repo Name, bottomFirst []int) error {
	linker, ok := c.forge.(Linker)
	if !ok || len(bottomFirst) < 2 {
		return nil
	}
	return c.explain("link the stack again", linker.Link(ctx, repo, bottomFirst))
}
