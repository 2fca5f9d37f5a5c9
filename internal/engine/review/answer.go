package review

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/sanitize"
)

const (
	codeAlreadyReplied advice.Code = "alreadyReplied"
	codeCannotResolve  advice.Code = "cannotResolve"
)

// Answer is what was done to a thread.
type Answer struct {
	ID          string `json:"id"`
	Branch      string `json:"branch"`
	PullRequest int    `json:"pullRequest"`
	URL         string `json:"url"`
	// Replied means that this run added a reply, and Resolved that the thread is resolved now.
	Replied  bool `json:"replied"`
	Resolved bool `json:"resolved"`
}

// Reply answers a thread of the current stack, and resolves it if asked and if the forge can.
// It returns what was done, also with an error.
func Reply(ctx context.Context, opts Options, id, text string, resolve bool) (*Answer, error) {
	body, err := sanitize.NewBody(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.String()) == "" {
		return nil, failure.Usage.Errorf("the reply is empty").Hint("give its text with -m")
	}
	return onThread(ctx, opts, id, func(v view, p *forge.Pull, t forge.Thread, a *Answer) (err error) {
		if d := v.Route.Dialect; len(body.String()) > d.MaxBody {
			return failure.Usage.Errorf("the reply is longer than the %d bytes that %s takes", d.MaxBody, d.Name).
				Hint("shorten it")
		}
		if a.Replied, err = v.Server.Reply(ctx, p, t, body); err != nil {
			return err
		}
		if !a.Replied {
			opts.notify(codeAlreadyReplied.Noticef("the thread already has this reply of yours, so it was not sent again"))
		}
		if !resolve || t.Resolved {
			return nil
		}
		if err := v.Server.CanResolve(p); err != nil {
			opts.notify(codeCannotResolve.Noticef("%v", err).With(failure.Advice(err)...))
			return nil
		}
		if err := v.Server.Resolve(ctx, p, t); err != nil {
			return failure.Wrap(err).Hint("the reply is there, and the same command again does not repeat it")
		}
		a.Resolved = true
		return nil
	})
}

// Resolve marks a thread of the current stack as resolved.
func Resolve(ctx context.Context, opts Options, id string) (*Answer, error) {
	return onThread(ctx, opts, id, func(v view, p *forge.Pull, t forge.Thread, a *Answer) (err error) {
		if !t.Resolved {
			err = v.Server.Resolve(ctx, p, t)
		}
		a.Resolved = err == nil
		return err
	})
}

// onThread finds a thread, first on the current branch, and acts on it.
func onThread(
	ctx context.Context,
	opts Options,
	id string,
	act func(view, *forge.Pull, forge.Thread, *Answer) error,
) (*Answer, error) {
	v, branches, err := openPulls(ctx, opts, true)
	if err != nil {
		return nil, err
	}
	defer v.txn.Close()
	if i := slices.IndexFunc(branches, func(b *stack.Branch) bool { return b.Name == v.Repo.Branch }); i > 0 {
		branches[0], branches[i] = branches[i], branches[0]
	}
	for _, b := range branches {
		p := v.Pulls[b.Name].Open
		threads, err := v.Server.Threads(ctx, p)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(threads, func(t forge.Thread) bool { return t.ID == id }); i >= 0 {
			a := &Answer{
				ID:          id,
				Branch:      b.Name,
				PullRequest: p.Number,
				URL:         oneLine(p.URL, maxURL),
				Resolved:    threads[i].Resolved,
			}
			return a, act(v, p, threads[i], a)
		}
	}
	return nil, failure.Usage.Errorf("no open %s of this stack has a thread %q", v.Route.Dialect.Noun, id).
		Next("to list the threads with their ids", advice.Zerg("review", "--stack"))
}
