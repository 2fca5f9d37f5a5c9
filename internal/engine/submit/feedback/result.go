package feedback

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
)

// Outcome is what became of the pull request.
type Outcome string

// The outcomes. A run that failed before it had any has the empty Outcome.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Saved     Outcome = "saved"
	Previewed Outcome = "preview"
	// Skipped is for a branch of a stack that gets no pull request; Result.Reason says why.
	Skipped Outcome = "skipped"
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
	ChangedComments  Change = "comments"
)

// Mergeability is how a pull request stands to its base.
type Mergeability string

// The zero Mergeability means that the server has not told, as is usual right after a push.
const (
	MergeClean     Mergeability = "clean"
	MergeBehind    Mergeability = "behind"
	MergeConflicts Mergeability = "conflicts"
	// MergeBlocked means that there is no conflict, but checks or reviews stand in the way.
	MergeBlocked Mergeability = "blocked"
)

// Result describes the pull request. After an error it says how far things got.
type Result struct {
	Outcome Outcome
	// Reason says why a branch was Skipped.
	Reason string
	// Number, Ref and URL are set once the pull request is known to exist. Ref is
	// the number as the forge writes it, such as "#12" or "!12".
	Number   int
	Ref, URL string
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
	// Branch is the local branch, whose name may differ from Head.
	Branch string
	// Pushed is whether the remote branch moved; Forced, whether it was rewritten.
	Pushed, Forced bool
	// Changes lists what was changed in a pull request that was already open.
	Changes []Change
	// Mergeable is how a pull request that was already open stands to its base.
	Mergeable Mergeability

	// Commits, Files, Added and Deleted give the size.
	Commits, Files, Added, Deleted int
	// Labels, Reviewers and Assignees are the pull request's. Until it exists
	// they are those that would be asked for.
	Labels, Reviewers, Assignees []string
	// CodeOwners own the changed files. The server may ask them for a review by itself.
	CodeOwners []string

	// Stack, in a run for a stack, has a result for each branch, bottom first. The
	// fields above are then those of the branch that the run was for.
	Stack []Result
	// Notices are the problems that did not stop the work, and Next is what to run about them. Neither is nil.
	Notices []advice.Notice
	Next    []advice.Step
	// Warnings are the notices as lines of text.
	Warnings []string
}

// WithPull returns a result that says what the pull request is like on the server.
func WithPull(r Result, p *forge.Pull, dialect forge.Dialect) Result {
	r.Number, r.Ref, r.URL, r.Draft = p.Number, dialect.Ref(p.Number), p.URL, p.Draft
	r.Labels, r.Reviewers, r.Assignees = p.Labels, p.Reviewers, p.Assignees
	return r
}
