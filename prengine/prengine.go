// Package prengine turns a branch into a pull request. It composes the title
// and body from the commits, pushes, and creates the pull request or brings the
// open one up to date, so it is always safe to run again.
//
// [Preview], [Save] and [Submit] share the same [Options]. Settings that an
// option leaves empty come from the environment and git's config, as they do
// for `git zerg pr`. All text is escaped before it is returned, saved or sent.
package prengine

import (
	"context"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Errors to test for with [errors.Is].
//
// An error that knows the next step has a method Hints() []string, which
// [errors.As] finds.
var (
	// ErrUsage means that an option or a setting is wrong.
	ErrUsage error = failure.Usage
	// ErrAuth means that there is no token, or that it may not do this.
	ErrAuth error = failure.Auth
	// ErrLocked means that someone else is working on the feature.
	ErrLocked error = failure.Locked
	// ErrMoved means that the remote branch has commits that a push would lose.
	ErrMoved error = failure.Moved
)

// Options say which pull request is wanted. The zero value means the current
// branch of the current directory, with all text composed.
type Options struct {
	// Dir is a directory in the work tree. Relative file names start from it.
	Dir string
	// Base is the branch to merge into. If set, an open pull request is moved
	// to it; otherwise an open pull request's own base is used.
	Base string
	// Head is [OWNER:]BRANCH, a local branch to use in place of the current one.
	Head string
	// Repo is [HOST/]OWNER/REPO, which receives the pull request.
	Repo string
	// APIURL is the address of the REST API, and Token the credential for it.
	APIURL, Token string

	// Title and Body replace the composed text. A nil Body is composed.
	Title string
	Body  *string
	// Template is the name of one of the repository's pull request templates,
	// "none", or a file: Markdown, or a Go template if it ends in .tmpl.
	Template string
	// FromDraft takes the text from a saved draft: DraftFile, or the branch's own.
	FromDraft bool
	DraftFile string
	// TitleEscape says how the title is made inert.
	TitleEscape sanitize.TitleMode
	// Edit opens the text in the user's editor before it is saved or sent.
	Edit bool
	// Overwrite discards what people changed in an open pull request's text.
	Overwrite bool

	State State
	// Labels, Reviewers and Assignees are added, and none is ever removed. A
	// reviewer is a login or ORG/TEAM; the assignee "@me" is the token's user.
	Labels, Reviewers, Assignees []string

	// NoPush uses the remote branch as it is.
	NoPush bool
	// Tidy, if set, may rewrite the current branch above base before its text is
	// composed. Locks taken under its context join the one that is held.
	Tidy func(ctx context.Context, base string) error
	// FetchBase, if set, is called when the server names another base than the
	// one that was assumed, so that a shallow clone can fetch it.
	FetchBase func(ctx context.Context, base string) error

	// Feature names the lock, and Wait is how long to wait for it.
	Feature string
	Wait    time.Duration

	// Warn, if set, is told of problems that do not stop the work, and Note of
	// what is worth knowing.
	Warn, Note func(string)
	// Progress, if set, is told what is being done. total is 0 if there is no count,
	// and doing is empty while something else may need the terminal.
	Progress func(doing string, done, total int)
}

// State is whether a pull request is a draft.
type State string

// The zero State leaves an open pull request as it is, and makes a new one ready.
const (
	StateDraft State = "draft"
	StateReady State = "ready"
	// StateDraftIfNew is for automation, which must not undo a person's "ready for review".
	StateDraftIfNew State = "draftIfNew"
)

func (s State) startsAsDraft() bool { return s == StateDraft || s == StateDraftIfNew }

// Outcome is what became of the pull request.
type Outcome string

// The outcomes. A run that failed before it had any has the empty Outcome.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Saved     Outcome = "saved"
	Previewed Outcome = "preview"
)

// Change is a part of a pull request that a run changed.
type Change string

// The changes.
const (
	ChangedCommits   Change = "commits"
	ChangedTitle     Change = "title"
	ChangedBody      Change = "body"
	ChangedBase      Change = "base"
	ChangedState     Change = "state"
	ChangedLabels    Change = "labels"
	ChangedReviewers Change = "reviewers"
	ChangedAssignees Change = "assignees"
)

// Result describes the pull request. After an error it says how far things got.
type Result struct {
	Outcome Outcome
	// Number and URL are set once the pull request is known to exist.
	Number int
	URL    string
	// Title and Body are escaped, but for what people wrote on the server.
	Title, Body string
	// Draft is whether the pull request is, or would be, a draft.
	Draft bool
	// DraftPath is where the text is saved, if it is.
	DraftPath string

	// Repo and HeadRepo are OWNER/REPO, or empty if no remote tells.
	Repo, HeadRepo string
	// Base and Head are branch names, and Tip is the commit that is offered.
	Base, Head, Tip string
	// Pushed is whether the remote branch moved; Forced, whether it was rewritten.
	Pushed, Forced bool
	// Changes lists what was changed in a pull request that was already open.
	Changes []Change

	// Commits, Files, Added and Deleted give the size.
	Commits, Files, Added, Deleted int
	// Labels, Reviewers and Assignees are the pull request's. Until it exists
	// they are those that would be asked for.
	Labels, Reviewers, Assignees []string
	// CodeOwners own the changed files. GitHub asks them for a review by itself.
	CodeOwners []string
}

// Preview composes the pull request. It changes nothing, takes no lock, calls
// neither Tidy nor an editor, and needs no token and no network.
func Preview(ctx context.Context, opts Options) (Result, error) {
	opts.Tidy, opts.Edit = nil, false
	j, err := open(ctx, opts)
	if err != nil {
		return Result{}, err
	}
	if err := j.read(ctx); err != nil {
		return Result{}, err
	}
	j.result.Outcome = Previewed
	j.advise()
	return j.result, nil
}

// Save writes the text to a draft at path or, if path is empty, to the branch's
// own draft in the git directory. It needs no token and no network.
func Save(ctx context.Context, opts Options, path string) (Result, error) {
	return locked(ctx, opts, func(ctx context.Context, j *job) error { return j.save(ctx, path) })
}

// Submit pushes the branch, and creates its pull request or updates the open
// one. If it fails once the text is composed, it saves the text as a draft.
func Submit(ctx context.Context, opts Options) (Result, error) {
	return locked(ctx, opts, func(ctx context.Context, j *job) error {
		if err := j.submit(ctx); err != nil {
			return j.rescue(err)
		}
		j.dropSpentDraft()
		return nil
	})
}
