// Package prengine turns a branch into a pull request. It composes the title
// and body from the commits, pushes, and creates the pull request or brings the
// open one up to date, so running it again does nothing twice.
//
// [Preview], [Save] and [Submit] share the same [Options]. Settings that an
// option leaves empty come from the environment and git's config, as they do
// for `git zerg pr`. All text is escaped before it is returned, saved or sent.
package prengine

import (
	"context"
	"time"

	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/workflow"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Hinter is an error that knows the next step. [errors.As] finds it.
type Hinter interface {
	error
	// Hints says what state things are in, and what to run next.
	Hints() []string
}

// Errors to test for with [errors.Is].
var (
	// ErrUsage means that an option or a setting is wrong.
	ErrUsage error = failure.Usage
	// ErrAuth means that there is no token, or that it may not do this.
	ErrAuth error = failure.Auth
	// ErrLocked means that someone else is working on the feature.
	ErrLocked error = failure.Locked
	// ErrMoved means that the remote branch has commits that a push would lose.
	ErrMoved error = failure.Moved
	// ErrUnclear means that nothing tells whether a push would undo someone's work. The hints give a
	// command for each reading.
	ErrUnclear error = failure.Unclear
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
	// Forge is the kind of server: "github", "gitea" or "gitlab". If empty, it is found out.
	Forge string
	// Stack takes every branch of the stack that the branch is in, each with its own
	// text and base. Base then names the trunk. It cannot go with Save, Tidy, Sync, Edit,
	// or text for one pull request: Title, Body, Summary and FromDraft.
	Stack bool
	// Upto is Stack for one branch and those below it. The others are left alone.
	Upto string

	// Title and Body replace the composed text. A nil Body is composed.
	Title string
	Body  *string
	// Summary is the reason for the change in the author's words; the rest is still
	// composed. It stays on later runs, unless it is set to "".
	Summary *string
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
	// NoAutoLabels leaves out the labels that the commits suggest.
	NoAutoLabels bool
	// Rerequest asks those who have given a review for another.
	Rerequest bool
	// Comment explains a forced push to the reviewers, in one comment.
	Comment bool

	// NoPush uses the remote branch as it is.
	NoPush bool
	// NoForce fails rather than force a push, as zerg.sync=merge does.
	NoForce bool
	// AllowIgnored pushes files that only earlier commits have and that the tip ignores, which is otherwise refused.
	AllowIgnored bool
	// Tidy, if set, may rewrite the current branch above base before its text is
	// composed. Locks taken under its context join the one that is held.
	Tidy func(ctx context.Context, base string) error
	// Sync, if set, is called in Tidy's place, and may move the current branch onto
	// the tip of base: the branch that its pull request goes into.
	Sync func(ctx context.Context, base string) error
	// FetchBase, if set, is called when the server names another base than the
	// one that was assumed, so that a shallow clone can fetch it.
	FetchBase func(ctx context.Context, base string) error

	// Feature names the lock, and Wait is how long to wait for it.
	Feature string
	Wait    time.Duration

	// Warn, if set, is told of problems that do not stop the work, and Note of
	// what is worth knowing.
	Warn, Note func(string)
	// Notify, if set, is told of the same problems as Warn, as data.
	Notify func(Notice)
	// Progress, if set, is told what is being done. total is 0 if there is no count,
	// and doing is empty while something else may need the terminal.
	Progress func(doing string, done, total int)
}

// State is whether a pull request is a draft.
type State = send.State

// The zero State leaves an open pull request as it is, and makes a new one ready.
const (
	StateDraft = send.StateDraft
	StateReady = send.StateReady
	// StateDraftIfNew is for automation, which must not undo a person's "ready for review".
	StateDraftIfNew = send.StateDraftIfNew
)

// Preview composes the pull request. It changes nothing, takes no lock, calls
// no Tidy, Sync or editor, and needs no token and no network.
func Preview(ctx context.Context, opts Options) (Result, error) {
	outcome, err := workflow.Preview(ctx, opts.request())
	return outcome.Result, err
}

// Save writes the text to a draft at path or, if path is empty, to the branch's
// own draft in the git directory. It needs no token and no network.
func Save(ctx context.Context, opts Options, path string) (Result, error) {
	outcome, err := workflow.Save(ctx, opts.request(), path)
	return outcome.Result, err
}

// Submit pushes the branch, and creates its pull request or updates the open
// one. If it fails once the branch has been read, it saves the text as a draft.
func Submit(ctx context.Context, opts Options) (Result, error) {
	outcome, err := workflow.Submit(ctx, opts.request())
	return outcome.Result, err
}
