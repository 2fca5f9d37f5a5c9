// Package submit turns the branches of a stack into pull requests. One branch is a stack of one.
//
// A run is a row of steps, each of which takes the result of the one before it. Package
// workflow takes them in order, and puts those of other engines in between.
//
//	Read      refs        -> View     the route and the snapshot
//	Ask       View        -> View     the pull requests, and the snapshot amended by them
//	Propose   View        -> Plan     each branch's base and commits (offer), and its text (describe)
//	Edit      Plan        -> Plan     the user's changes to the text (draft)
//	Send      View, Plan  -> Result   push all branches or none (push), then create or update (send)
//
// A preview and a draft leave out Ask, and end with Preview or Save.
package submit

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/draft"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/lock"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Options say which pull requests are wanted. Package prengine documents them.
type Options struct {
	Dir, Base, Head, Repo string
	APIURL, Token, Forge  string
	Stack                 bool
	Upto                  string

	Title         string
	Body, Summary *string
	Template      string
	FromDraft     bool
	DraftFile     string
	TitleEscape   sanitize.TitleMode
	// Editor, if set, lets the user change the text in a file before it is saved or sent.
	Editor    func(ctx context.Context, repo *git.Repo, path string) error
	Overwrite bool

	State                        send.State
	Labels, Reviewers, Assignees []string
	NoAutoLabels                 bool
	Rerequest, Comment           bool

	NoPush, NoForce bool
	AllowIgnored    bool
	// ForAuthors means that the run acts for whoever wrote the branch's commits, as a workflow does.
	ForAuthors bool
	// Rewrites means that the branch is tidied or synced between the steps.
	Rewrites bool

	Feature string
	Wait    time.Duration
}

// Job is one run. It takes the lock and reads; its [Proposer] and its [Finisher] take the later steps.
type Job struct {
	opts      Options
	repo      *git.Repo
	branch    string
	headOwner string // the OWNER of Options.Head
	feature   string
	commands  feedback.Commands
	log       *feedback.Log
	drafts    *draft.Files
	lock      *lock.Lock // nil until Locked
}

// Open finds the repository and the branch, and checks the options.
func Open(ctx context.Context, opts Options, log *feedback.Log) (j Job, err error) {
	j = Job{branch: opts.Head, log: log}
	if j.repo, err = git.Open(ctx, opts.Dir); err != nil {
		return j, err
	}
	if owner, branch, qualified := strings.Cut(opts.Head, ":"); qualified {
		j.headOwner, j.branch = owner, branch
	}
	if j.branch == "" || j.branch == j.repo.Branch {
		if j.branch, err = j.repo.CurrentBranch(ctx); err != nil {
			return j, err
		}
	}
	if j.opts, err = opts.withSettings(j.repo.Config); err != nil {
		return j, err
	}
	if err := j.opts.check(); err != nil {
		return j, err
	}
	if opts.Rewrites && j.branch != j.repo.Branch {
		return j, failure.Usage.Errorf("only the current branch can be tidied").Next("", advice.Git("switch", j.branch))
	}
	j.commands = feedback.Commands{
		Call: opts.call().AsTyped(ctx), Subject: j.branch, Stack: j.opts.Stack, NoForce: opts.NoForce, Upto: opts.Upto,
	}
	if j.commands.Whereabouts, err = j.repo.Whereabouts(ctx); err != nil {
		return j, err
	}
	j.drafts = draft.For(j.repo, j.branch, log)
	j.feature, err = lock.ResolveFeatureWith(j.scope(opts.Feature), j.lockOptions())
	return j, err
}

// Proposer returns the part of the job that makes the plan.
func (j Job) Proposer() Proposer {
	return Proposer{j.opts, j.repo, j.feature, j.commands, j.log, j.drafts}
}

// Finisher returns the part of the job that carries the plan out.
func (j Job) Finisher() Finisher {
	return Finisher{j.opts, j.branch, j.commands, j.log, j.drafts, j.lock, j.lockAll}
}

// call says which branches go where, for the hints of a run that was not typed as `pr`.
func (o Options) call() advice.Call {
	return advice.NewCall("pr").Switch("stack", o.Stack).Value("upto", o.Upto).Value("head", o.Head).
		Value("repo", o.Repo).Value("api-url", o.APIURL).Value("forge", o.Forge).
		Switch("draft", o.State == send.StateDraft).Switch("no-force", o.NoForce)
}

// withSettings fills in what the config says, and drops blank names, such as those of a trailing comma.
func (o Options) withSettings(config git.Config) (_ Options, err error) {
	o.Labels, o.Reviewers, o.Assignees = withoutBlanks(o.Labels), withoutBlanks(o.Reviewers), withoutBlanks(o.Assignees)
	byMerge, err := stack.SyncsByMerge(config)
	if err != nil {
		return o, err
	}
	o.Stack, o.NoForce = o.Stack || o.Upto != "", o.NoForce || byMerge
	if o.Stack && o.State == send.StateDraft { // a new top must not take the branches below it out of review
		o.State = send.StateDraftIfNew
	}
	if !o.NoAutoLabels {
		auto, err := config.BoolSetting("autoLabels", true)
		if o.NoAutoLabels = !auto; err != nil {
			return o, err
		}
	}
	o.TitleEscape, err = sanitize.ParseTitleMode(cmp.Or(string(o.TitleEscape), config.Setting("titleEscape")))
	return o, err
}

func withoutBlanks(names []string) (kept []string) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			kept = append(kept, name)
		}
	}
	return kept
}

func (o Options) givesText() bool {
	return o.Title != "" || o.Body != nil || o.Summary != nil || o.FromDraft || o.Editor != nil
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]send.State{"", send.StateDraft, send.StateReady, send.StateDraftIfNew}, o.State):
		return failure.Usage.Errorf("unknown state %q", o.State)
	case o.Stack && (o.givesText() || o.Rewrites):
		return failure.Usage.Errorf(
			"a stack's text is composed for each branch, and cannot be given, edited or tidied on the way")
	case o.Summary != nil && (o.Body != nil || o.FromDraft):
		return failure.Usage.Errorf("a summary is part of a composed body, and cannot go with one that is given")
	}
	return nil
}

func (o Options) wishes() send.Wishes {
	return send.Wishes{
		State: o.State, Labels: o.Labels, Reviewers: o.Reviewers, Assignees: o.Assignees, NoAutoLabels: o.NoAutoLabels,
		Rerequest: o.Rerequest, Comment: o.Comment, Overwrite: o.Overwrite, Edited: o.Editor != nil,
		RepoNamed: o.Repo != "",
	}
}

// path resolves a file name that the user gave. No name stays none.
func (o Options) path(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	name = filepath.Join(o.Dir, name)
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}
