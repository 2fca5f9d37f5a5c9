package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/listing"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

const (
	codeTooMany      advice.Code = "truncated"
	codeNoLog        advice.Code = "noLog"
	codeChecksHidden advice.Code = "checksUnknown"
	codeOtherCommit  advice.Code = "checksOfOtherCommit"
)

// ReadOptions choose what [Read] shows.
type ReadOptions struct {
	Options
	// Stack covers every branch of the stack. Logs adds the end of each failed check's log.
	Stack, Logs bool
}

// Review is what is left to do on some pull requests.
type Review struct {
	Pulls   []Pull   `json:"pullRequests"`
	Threads []Thread `json:"threads"`
	// Checks are those that failed.
	Checks []Check `json:"checks"`

	Dialect forge.Dialect `json:"-"`
	// CanResolve is false if the forge's API cannot resolve a thread.
	CanResolve bool `json:"-"`

	wholeStack, neverForces bool
	call                    advice.Call
	// checkedOut names the branches whose commits the work tree has.
	checkedOut []string
}

// Pull is one of the pull requests.
type Pull struct {
	Branch string            `json:"branch"`
	Number int               `json:"number"`
	URL    string            `json:"url"`
	Checks forge.CheckState  `json:"checks"`
	Review forge.ReviewState `json:"review"`
	// Objections are the reviews that ask for changes.
	Objections []Comment `json:"changesRequested"`
}

// Thread is an open thread, at its place in today's code.
type Thread struct {
	ID     string `json:"id"`
	Branch string `json:"branch"`
	Place
	Comments []Comment `json:"comments"`
	// Answered means that the pull request's author has the last word, on a forge where we cannot resolve it.
	Answered bool `json:"answered,omitempty"`
	// Omitted counts the comments that were left out after the first.
	Omitted int `json:"omitted,omitempty"`
}

// Check is a check that failed.
type Check struct {
	Name    string           `json:"name"`
	Branch  string           `json:"branch"`
	State   forge.CheckState `json:"state"`
	URL     string           `json:"url"`
	Summary string           `json:"summary"`
	// Log is nil unless it was asked for, and the forge has one.
	Log *string `json:"log"`
}

// Read returns the open threads and the failed checks of the current branch's pull request, or of its stack's.
func Read(ctx context.Context, opts ReadOptions) (*Review, error) {
	v, branches, err := openPulls(ctx, opts.Options, opts.Stack)
	if err != nil {
		return nil, err
	}
	defer v.txn.Close()
	r := &Review{Dialect: v.Route.Dialect, Pulls: []Pull{}, Threads: []Thread{}, Checks: []Check{}}
	r.call = advice.NewCall("review").AsTyped(ctx)
	r.wholeStack, r.neverForces = opts.Stack, v.Snapshot.Merges()
	if current := v.Snapshot.Branch(v.Repo.Branch); current != nil {
		for _, b := range append(current.Lower(), current) {
			r.checkedOut = append(r.checkedOut, b.Name)
		}
	}
	for _, b := range branches {
		status, err := v.statusOf(ctx, b.Name)
		if err != nil {
			return nil, err
		}
		if status == nil {
			continue
		}
		r.CanResolve = v.Server.CanResolve(status.Pull) == nil
		r.Pulls = append(r.Pulls, pullOf(b, status))
		if r.Threads, err = v.addThreads(ctx, opts, r.Threads, b, status); err != nil {
			return nil, err
		}
		if r.Checks, err = v.addChecks(ctx, opts, r.Checks, b, status); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// openPulls returns the current branch, or those of its stack that have an open pull request. Close the view.
func openPulls(ctx context.Context, opts Options, wholeStack bool) (_ view, branches []*stack.Branch, err error) {
	t, err := txn.Read(ctx, opts.Dir)
	if err != nil {
		return view{}, nil, err
	}
	defer func() {
		if err != nil {
			t.Close()
		}
	}()
	v, err := read(ctx, t, opts, false, true)
	if err != nil {
		return v, nil, err
	}
	if !wholeStack && v.Snapshot.Branch(t.Repo.Branch) == nil {
		return v, nil, failure.Usage.Errorf("you are on a trunk or on no branch, which has no %s",
			v.Route.Dialect.Noun).
			Next("to see those of all your branches", advice.Zerg("status"))
	}
	if v, err = v.ask(ctx, opts, false); err != nil {
		return v, nil, failure.KindOf(err).Errorf("%s", err.Error()).With(withoutPRFlags(failure.Advice(err))...)
	}
	branches = slices.DeleteFunc(listing.Choose(v.Snapshot, t.Repo.Branch, false), func(b *stack.Branch) bool {
		return v.Pulls[b.Name].Open == nil || !wholeStack && b.Name != t.Repo.Branch
	})
	if len(branches) == 0 {
		return v, nil, failure.Usage.Errorf("%s has no open %s", cmp.Or(t.Repo.Branch, "HEAD"), v.Route.Dialect.Noun).
			Next("to see how things stand, and what to do next", advice.Zerg("status"))
	}
	return v, branches, nil
}

func pullOf(b *stack.Branch, s *forge.Status) Pull {
	p := Pull{b.Name, s.Pull.Number, oneLine(s.Pull.URL, maxURL), s.CheckState(), s.Review, []Comment{}}
	for _, objection := range s.Objections[:min(len(s.Objections), maxComments)] {
		p.Objections = append(p.Objections, commentOf(objection, maxBody))
	}
	return p
}

// addThreads returns threads with a branch's open ones after them, in the order of the code.
func (v view) addThreads(
	ctx context.Context,
	opts ReadOptions,
	threads []Thread,
	b *stack.Branch,
	s *forge.Status,
) ([]Thread, error) {
	if s.OpenThreads != nil && *s.OpenThreads == 0 {
		return threads, nil
	}
	open, err := v.Server.Threads(ctx, s.Pull)
	if err != nil {
		return nil, err
	}
	open = slices.DeleteFunc(open, func(t forge.Thread) bool { return t.Resolved })
	if room := maxThreads - len(threads); len(open) > room {
		opts.notify(codeTooMany.Noticef("%d more open threads are at %s", len(open)-room, s.Pull.URL))
		open = open[:room]
	}
	finder, err := newFinder(ctx, v, b, open)
	if err != nil {
		return nil, err
	}
	start := len(threads)
	for _, t := range open {
		shown, limit := Thread{ID: oneLine(t.ID, maxName), Branch: b.Name}, maxBody
		if bodyBytes(threads) > maxAllBodies {
			limit = shortBody
		}
		shown.Answered = s.AnsweredThreads > 0 && t.EndsWith(s.Pull.Author)
		shown.Comments, shown.Omitted = commentsOf(t.Comments, limit)
		if shown.Place, err = finder.place(ctx, t); err != nil {
			return nil, err
		}
		threads = append(threads, shown)
	}
	slices.SortStableFunc(threads[start:], func(a, b Thread) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(*cmp.Or(a.Line, new(0)), *cmp.Or(b.Line, new(0))))
	})
	return threads, nil
}

func bodyBytes(threads []Thread) (n int) {
	for _, t := range threads {
		for _, c := range t.Comments {
			n += len(c.Body)
		}
	}
	return n
}

// addChecks returns checks with a branch's failed ones after them. A log that cannot be had is only a notice.
func (v view) addChecks(
	ctx context.Context,
	opts ReadOptions,
	checks []Check,
	b *stack.Branch,
	s *forge.Status,
) ([]Check, error) {
	ref, failed := v.Server.Ref(s.Pull), s.ChecksIn(forge.ChecksFailed)
	if s.ChecksHidden {
		opts.notify(codeChecksHidden.Noticef("the token may not see all checks of %s; they are at %s", ref, s.Pull.URL))
	}
	if len(failed) > 0 && s.Pull.Commit() != b.Tip {
		opts.notify(codeOtherCommit.Noticef("the checks of %s ran on %s, and %s is at %s here",
			ref, s.Pull.Commit().Short(), b.Name, b.Tip.Short()))
	}
	for i, c := range failed {
		if len(checks) == maxChecks {
			opts.notify(codeTooMany.Noticef("%d more failed checks are at %s", len(failed)-i, s.Pull.URL))
			break
		}
		shown := Check{
			oneLine(c.Name, maxName),
			b.Name,
			c.State,
			oneLine(c.URL, maxURL),
			oneLine(c.Summary, maxSummary),
			nil,
		}
		switch {
		case opts.Logs && len(checks) == maxLogs:
			opts.notify(codeTooMany.Noticef("logs are shown for the first %d failed checks", maxLogs))
		case opts.Logs && len(checks) < maxLogs:
			log, err := v.Server.Log(ctx, s.Pull, c)
			if cannot, ok := errors.AsType[forge.Cannot](err); ok {
				err = cannot
			}
			if err == nil {
				shown.Log = new(endOfLog(log))
			} else if ctx.Err() == nil {
				opts.notify(codeNoLog.Noticef("no log of %s: %v", shown.Name, err).With(failure.Advice(err)...))
			}
		}
		checks = append(checks, shown)
	}
	return checks, ctx.Err()
}

// Next returns what to run after reading a review.
func (r *Review) Next() (hints []advice.Hint) {
	if len(r.Threads) == 0 {
		return nil
	}
	// An absorb reaches only the current branch, and those below it.
	inReach := func(t Thread) bool { return t.Commit != nil && slices.Contains(r.checkedOut, t.Branch) }
	if slices.ContainsFunc(r.Threads, inReach) {
		absorb, push := advice.Zerg("rewrite", "absorb"), r.call.Beside("pr").With()
		if r.wholeStack {
			absorb, push = absorb.With("--update-refs"), push.With("--stack")
		}
		if r.neverForces {
			absorb = advice.Git("commit", "-m").Needing("MESSAGE")
		}
		hints = append(hints, advice.Next("if you have edited and staged the lines", absorb, push))
	}
	first := slices.IndexFunc(r.Threads, func(t Thread) bool { return !t.Answered })
	if first < 0 {
		return hints
	}
	reply := r.call.Beside("review", "reply").With(r.Threads[first].ID)
	if r.CanResolve {
		reply = reply.With("--resolve")
	}
	why := "to answer the first thread"
	if first > 0 {
		why = "to answer the next thread"
	}
	return append(hints, advice.Next(why, reply.With("-m").Needing("TEXT")))
}
