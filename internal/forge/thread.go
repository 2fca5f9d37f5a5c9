package forge

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Discussions is the part of a [Forge] that reads and answers review threads.
type Discussions interface {
	// Threads returns all threads, oldest first, without comments that are not yet sent.
	Threads(context.Context, *Pull) ([]Thread, error)
	Reply(context.Context, *Pull, Thread, sanitize.Body) error
}

// Resolver is a Forge whose API can resolve a thread.
type Resolver interface {
	Resolve(context.Context, *Pull, Thread) error
}

// ReplyEscaper is a Forge that would act on some lines of a reply.
type ReplyEscaper interface {
	InertReply(sanitize.Body) (sanitize.Body, error)
}

// Thread is a review comment and the replies to it. Its text is raw.
type Thread struct {
	ID string
	// Path is empty for a thread about the whole change, and Line is 0 for one about a whole file.
	Path string
	Line int
	// Commit is the head of the pull request that Line is counted in.
	Commit string
	// OldSide means that Line is counted in what Commit was compared with: it is a removed line.
	OldSide bool
	// LineText is the line itself, if the server quotes it.
	LineText string
	// Outdated means that the server cannot place the line in the present head.
	Outdated bool
	Resolved bool
	// Comments has at least one.
	Comments []Comment
}

// EndsWith reports whether someone has the last word in it.
func (t Thread) EndsWith(author string) bool { return t.Comments[len(t.Comments)-1].Author == author }

// Comment is what someone wrote. Author is empty for a deleted account.
type Comment struct {
	Author, Body string
	// Reviewed is set for a review, to the head that it was given on, if the server says.
	Reviewed string
}

// QuotedLine returns the line that a comment is on, from the part of the diff that ends with it.
func QuotedLine(hunk string) string {
	for _, line := range slices.Backward(strings.Split(strings.TrimRight(hunk, "\n"), "\n")) {
		if line != "" && strings.ContainsAny(line[:1], "+- ") {
			return line[1:]
		}
	}
	return ""
}

// Threads returns the threads of p, open or resolved.
func (c *Client) Threads(ctx context.Context, p *Pull) ([]Thread, error) {
	threads, err := c.forge.Threads(ctx, p)
	return threads, c.explain("read the threads of "+c.name(p), err)
}

// Reply adds a comment to a thread as [Client.Threads] has just returned it. It is sent once:
// if the answer is lost, it is looked for. If the thread already has this text from the
// token's user, as when a command is run again, nothing is sent and sent is false.
func (c *Client) Reply(ctx context.Context, p *Pull, thread Thread, text sanitize.Body) (sent bool, err error) {
	if escaper, ok := c.forge.(ReplyEscaper); ok {
		if text, err = escaper.InertReply(text); err != nil {
			return false, err
		}
	}
	same := func(comment Comment) bool {
		return strings.TrimSpace(strings.ReplaceAll(comment.Body, "\r", "")) == strings.TrimSpace(text.String())
	}
	if slices.ContainsFunc(thread.Comments, same) {
		login, _ := c.forge.Login(ctx)
		isOurs := func(comment Comment) bool {
			// An app's token has no login, and must not repeat itself either.
			return same(comment) && (login == "" || strings.EqualFold(login, comment.Author))
		}
		if slices.ContainsFunc(thread.Comments, isOurs) {
			return false, nil
		}
	}
	err = c.once(ctx, func(ctx context.Context) error { return c.forge.Reply(ctx, p, thread, text) })
	if !ReasonOf(err).uncertain() {
		return err == nil, c.explain("reply on "+c.name(p), err)
	}
	threads, _ := c.forge.Threads(ctx, p)
	for _, now := range threads {
		added := now.Comments[min(len(thread.Comments), len(now.Comments)):]
		if now.ID == thread.ID && slices.ContainsFunc(added, same) {
			return true, nil
		}
	}
	return false, failure.Wrap(c.explain("tell whether the reply was added", err)).
		Hint("it was sent once; the same command again sends it only if it is not there")
}

// once sends a write, and repeats it only after a rate limit, which shows that it had no effect.
func (c *Client) once(ctx context.Context, write func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := write(sendOnce(ctx))
		if ReasonOf(err) != rateLimited {
			return err
		}
		if err := c.transport.pauseAfter(ctx, err, attempt); err != nil {
			return err
		}
	}
}

// CanResolve returns nil if the forge's API can resolve threads, and otherwise says where to do it.
func (c *Client) CanResolve(p *Pull) error {
	if _, ok := c.forge.(Resolver); ok {
		return nil
	}
	return failure.Failed.Errorf("%w", Cannot(c.dialect.Name+"'s API cannot resolve a thread")).
		Hint("resolve it at %s", p.URL)
}

// Resolve marks a thread as resolved.
func (c *Client) Resolve(ctx context.Context, p *Pull, thread Thread) error {
	resolver, ok := c.forge.(Resolver)
	if !ok {
		return c.CanResolve(p)
	}
	return c.explain("resolve the thread", resolver.Resolve(ctx, p, thread))
}
