package prengine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/lock"
	"github.com/git-zerg/git-zerg/sanitize"
)

// job is one run of the engine.
type job struct {
	opts    Options
	repo    *git.Repo
	route   *route.Route
	branch  string
	feature string
	lock    *lock.Lock // nil in a preview

	// Set by read.
	refs     git.Refs
	firstTip object.ID // before Tidy
	tip      object.ID
	base     git.Base
	input    compose.Input
	text     compose.Text
	advice   []string // warnings about the text, held back until it is final

	result       Result
	mergedUpTo   object.ID // the last commit that an earlier pull request took, if more follow
	onLastBase   bool      // the base was taken from an earlier run
	pushInDoubt  bool      // the push was interrupted, and may have gone through
	ownDraftSeen bool      // the branch's own draft holds nothing that text lacks
	textHeldBack bool      // an update did not take all of text
}

// open finds the repository, the branch and the route. It reads no ref yet,
// because refs are read under the lock.
func open(ctx context.Context, opts Options) (*job, error) {
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	j := &job{opts: opts, repo: repo}
	owner, branch, qualified := strings.Cut(opts.Head, ":")
	if !qualified {
		owner, branch = "", opts.Head
	}
	j.branch = branch
	if branch == "" || branch == repo.Branch {
		if j.branch, err = repo.CurrentBranch(ctx); err != nil {
			return nil, err
		}
	}
	if err := j.checkOptions(); err != nil {
		return nil, err
	}
	if j.feature, err = lock.ResolveFeature(j.scope(opts.Feature), j.warn); err != nil {
		return nil, err
	}
	j.route, err = route.Find(ctx, repo, route.Request{Branch: j.branch, Repo: opts.Repo, APIURL: opts.APIURL, HeadOwner: owner})
	return j, err
}

func (j *job) checkOptions() (err error) {
	o := &j.opts
	o.Labels, o.Reviewers, o.Assignees = names(o.Labels), names(o.Reviewers), names(o.Assignees)
	o.TitleEscape, err = sanitize.ParseTitleMode(cmp.Or(string(o.TitleEscape), j.repo.Config.Setting("titleEscape")))
	switch {
	case err != nil:
		return err
	case !slices.Contains([]State{"", StateDraft, StateReady, StateDraftIfNew}, o.State):
		return failure.Usage.Errorf("unknown state %q", o.State)
	case o.Tidy != nil && j.branch != j.repo.Branch:
		return failure.Usage.Errorf("only the current branch can be tidied").Hint("run: git switch %s", phrase.Quote(j.branch))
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

func (j *job) scope(feature string) lock.Scope {
	return lock.Scope{CommonDir: j.repo.CommonDir, WorkTree: j.repo.WorkTree, Branch: j.branch, Feature: feature}
}

// locked reads the branch and runs work, both under the feature's lock.
func locked(ctx context.Context, opts Options, work func(context.Context, *job) error) (Result, error) {
	j, err := open(ctx, opts)
	if err != nil {
		return Result{}, err
	}
	if j.lock, err = lock.Acquire(ctx, j.scope(j.feature), lock.Options{Operation: "pr", Wait: opts.Wait, Warn: j.warn}); err != nil {
		return Result{}, err
	}
	defer func() {
		if err := j.lock.Release(); err != nil {
			j.warn(err.Error())
		}
	}()
	// A pre-push hook may itself run git zerg.
	j.repo = j.repo.WithEnv(j.lock.Env()...)
	ctx = j.lock.Context(ctx)
	if err := j.read(ctx); err != nil {
		return Result{}, err
	}
	err = work(ctx, j)
	return j.result, err
}

// read finds the branch's tip and base, and composes the text.
func (j *job) read(ctx context.Context) error {
	if err := j.readTip(ctx); err != nil {
		return err
	}
	j.firstTip = j.tip
	if j.opts.FromDraft {
		if err := j.loadDraft(); err != nil {
			return err
		}
	}
	return j.composeOnLikelyBase(ctx)
}

func (j *job) readTip(ctx context.Context) (err error) {
	if j.refs, err = j.repo.Refs(ctx); err != nil {
		return err
	}
	if j.branch == j.repo.Branch {
		j.tip, err = j.refs.Tip(j.branch)
		return err
	}
	if j.tip = j.refs[git.BranchPrefix+j.branch].ID; j.tip != "" {
		return nil
	}
	// A branch that is only on the remote can be described, and needs no push.
	if j.tip = j.refs[git.RemotePrefix+j.route.Push.Name+"/"+j.branch].ID; j.tip != "" {
		j.opts.NoPush = true
		return nil
	}
	return failure.Usage.Errorf("unknown branch %q", j.branch).Hint("list the branches with `git branch -a`, or run `git fetch`")
}

// tidy lets the caller rewrite the branch, and composes the text anew if it did.
func (j *job) tidy(ctx context.Context) error {
	if j.opts.Tidy == nil {
		return nil
	}
	if err := j.opts.Tidy(ctx, cmp.Or(string(j.mergedUpTo), j.base.Name)); err != nil {
		return err
	}
	// A rewrite that took effect must be seen, and reported, even after Ctrl-C.
	if err := j.readTip(context.WithoutCancel(ctx)); err != nil || j.tip == j.firstTip {
		return err
	}
	return j.composeOn(ctx, j.base.Name)
}

func (j *job) advise() {
	for _, warning := range j.advice {
		j.warn(warning)
	}
}

// path resolves a file name that the user gave.
func (j *job) path(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(j.opts.Dir, name)
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

func (j *job) warn(text string) { tell(j.opts.Warn, text) }
func (j *job) note(text string) { tell(j.opts.Note, text) }
func (j *job) progress(doing string) {
	if j.opts.Progress != nil {
		j.opts.Progress(doing, 0, 0)
	}
}

func tell(listener func(string), text string) {
	if listener != nil {
		listener(text)
	}
}
