package prengine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/lock"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A run is a row of steps, each of which takes the results of those before it:
//
//	read      refs                 -> offer        the branch, its base and its commits
//	look up   offer                -> lookup       its pull requests on the server
//	describe  offer                -> description  the title and body
//	push      proposals            -> what moved   all branches or none
//	send      proposals, the push  -> Results      create or update
//
// The first three make one branch's proposal. The last two take any number of them.
type proposal struct {
	offer
	lookup
	description
	// overwrite lets the text replace what people wrote on the server.
	overwrite bool
}

// session is what all steps share. It holds nothing about any one branch's proposal.
type session struct {
	opts      Options
	repo      *git.Repo
	route     *route.Route
	branch    string
	inStack   []string // the branches of its stack, with Options.Stack
	headOwner string   // the OWNER of Options.Head
	feature   string
	online    bool       // whether the server may be asked
	lock      *lock.Lock // nil in a preview
	templates templateSource
	warnings  []string
}

// open finds the repository and the branch. Refs are read under the lock, so it
// looks at them only to tell which branches a stack has to lock.
func open(ctx context.Context, opts Options) (*session, error) {
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	s := &session{opts: opts, repo: repo, branch: opts.Head}
	if owner, branch, qualified := strings.Cut(opts.Head, ":"); qualified {
		s.headOwner, s.branch = owner, branch
	}
	if s.branch == "" || s.branch == repo.Branch {
		if s.branch, err = repo.CurrentBranch(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.checkOptions(); err != nil {
		return nil, err
	}
	if opts.Stack {
		if s.inStack, err = s.stackBranches(ctx); err != nil {
			return nil, err
		}
	}
	s.feature, err = lock.ResolveFeature(s.scope(opts.Feature), s.warn)
	return s, err
}

func (s *session) checkOptions() (err error) {
	o := &s.opts
	o.Labels, o.Reviewers, o.Assignees = names(o.Labels), names(o.Reviewers), names(o.Assignees)
	if !o.NoAutoLabels {
		auto, err := s.repo.Config.BoolSetting("autoLabels", true)
		if o.NoAutoLabels = !auto; err != nil {
			return err
		}
	}
	o.TitleEscape, err = sanitize.ParseTitleMode(cmp.Or(string(o.TitleEscape), s.repo.Config.Setting("titleEscape")))
	switch {
	case err != nil:
		return err
	case !slices.Contains([]State{"", StateDraft, StateReady, StateDraftIfNew}, o.State):
		return failure.Usage.Errorf("unknown state %q", o.State)
	case o.Stack && (o.Title != "" || o.Body != nil || o.Summary != nil || o.FromDraft || o.Edit || o.Tidy != nil || o.Sync != nil):
		return failure.Usage.Errorf("a stack's text is composed for each branch, and cannot be given, edited or tidied on the way")
	case o.Summary != nil && (o.Body != nil || o.FromDraft):
		return failure.Usage.Errorf("a summary is part of a composed body, and cannot go with one that is given")
	case (o.Tidy != nil || o.Sync != nil) && s.branch != s.repo.Branch:
		return failure.Usage.Errorf("only the current branch can be tidied").Hint("run: git switch %s", phrase.Quote(s.branch))
	}
	return nil
}

// names drops blanks, such as those of a trailing comma.
func names(given []string) (kept []string) {
	for _, name := range given {
		if name = strings.TrimSpace(name); name != "" {
			kept = append(kept, name)
		}
	}
	return kept
}

func (s *session) scope(feature string) lock.Scope {
	return lock.Scope{CommonDir: s.repo.CommonDir, WorkTree: s.repo.WorkTree, Branch: s.branch, Feature: feature}
}

func (s *session) lockOptions() lock.Options {
	return lock.Options{Operation: "pr", Wait: s.opts.Wait, Warn: s.warn}
}

// flow is the steps of one entry point.
type flow func(context.Context, git.Refs) (Result, error)

// runLocked is run under the lock of the branch's feature, and those of the other branches.
func (s *session) runLocked(ctx context.Context, steps flow) (r Result, err error) {
	s.lock, err = lock.AcquireBranches(ctx, s.scope(s.feature), s.inStack, s.lockOptions())
	if err != nil {
		return Result{}, err
	}
	defer func() {
		if err := s.lock.Release(); err != nil {
			s.warn(err.Error())
			r.Warnings = s.warnings
		}
	}()
	if err := s.repo.RefusePaused(s.feature, append(s.inStack, s.branch)...); err != nil {
		return Result{}, err
	}
	// A pre-push hook may itself run git zerg.
	s.repo = s.repo.WithEnv(s.lock.Env()...)
	return s.run(s.lock.Context(ctx), steps)
}

// run reads the refs, finds the route, and takes the steps.
func (s *session) run(ctx context.Context, steps flow) (Result, error) {
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return Result{}, err
	}
	related := slices.DeleteFunc(slices.Concat(s.inStack, s.ancestors(s.branch)), func(name string) bool { return stack.IsLongLived(s.repo.Config, name) })
	s.route, err = route.Find(ctx, s.repo, route.Request{
		Branch: s.branch, Stack: related, HeadOwner: s.headOwner, Refs: refs,
		Repo: s.opts.Repo, APIURL: s.opts.APIURL, Forge: s.opts.Forge, Probe: s.online,
	})
	if err != nil {
		return Result{}, err
	}
	r, err := steps(ctx, refs)
	r.Warnings = s.warnings
	return r, err
}

// path resolves a file name that the user gave.
func (s *session) path(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.opts.Dir, name)
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

func (s *session) warn(text string) {
	s.warnings = append(s.warnings, text)
	if s.opts.Warn != nil {
		s.opts.Warn(text)
	}
}

func (s *session) warnAll(texts []string) {
	for _, text := range texts {
		s.warn(text)
	}
}

// warnAbout turns errors into warnings, unless they come of an interruption.
func (s *session) warnAbout(ctx context.Context, problems ...error) {
	for _, err := range problems {
		if err != nil && ctx.Err() == nil {
			s.warn(strings.Join(append([]string{err.Error()}, failure.Hints(err)...), "\n  "))
		}
	}
}

func (s *session) note(text string) {
	if s.opts.Note != nil {
		s.opts.Note(text)
	}
}

func (s *session) progress(doing string) {
	if s.opts.Progress != nil {
		s.opts.Progress(doing, 0, 0)
	}
}
