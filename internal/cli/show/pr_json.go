package show

import (
	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/workflow"
	"github.com/git-zerg/git-zerg/prengine"
)

// prJSON is the result of `git zerg pr --json`. Every key is always there.
type prJSON struct {
	pullJSON
	Warnings []string   `json:"warnings"`
	Tidy     *tidyJSON  `json:"tidy"`
	Stack    []pullJSON `json:"stack"`
}

// tidyJSON is what --tidy did.
type tidyJSON struct {
	Outcome   history.Outcome `json:"outcome"`
	Before    int             `json:"commitsBefore"`
	After     int             `json:"commitsAfter"`
	Left      []history.Left  `json:"left"`
	Operation *string         `json:"operation"`
}

// pullJSON is the pull request of one branch.
type pullJSON struct {
	Outcome    *prengine.Outcome      `json:"outcome"`
	Number     *int                   `json:"number"`
	URL        *string                `json:"url"`
	Title      string                 `json:"title"`
	Body       string                 `json:"body"`
	Draft      bool                   `json:"draft"`
	DraftPath  *string                `json:"draftPath"`
	Repo       *string                `json:"repo"`
	Base       string                 `json:"base"`
	HeadRepo   *string                `json:"headRepo"`
	Head       string                 `json:"head"`
	Tip        string                 `json:"tip"`
	Pushed     bool                   `json:"pushed"`
	Forced     bool                   `json:"forced"`
	Changes    []prengine.Change      `json:"changes"`
	Commits    int                    `json:"commits"`
	Files      int                    `json:"files"`
	Added      int                    `json:"added"`
	Deleted    int                    `json:"deleted"`
	Labels     []string               `json:"labels"`
	Reviewers  []string               `json:"reviewers"`
	Assignees  []string               `json:"assignees"`
	CodeOwners []string               `json:"codeOwners"`
	Branch     string                 `json:"branch"`
	Mergeable  *prengine.Mergeability `json:"mergeable"`
	Reason     *string                `json:"reason"`
}

func newPRJSON(r workflow.Outcome) prJSON {
	j := prJSON{pullJSON: newPullJSON(r.Result), Warnings: neverNull(r.Warnings), Stack: []pullJSON{}}
	if tidy := r.Rewritten; tidy != nil {
		j.Tidy = &tidyJSON{tidy.Outcome, len(tidy.Before), len(tidy.After), neverNull(tidy.Left),
			orNull(tidy.OperationID)}
		j.Warnings = append(neverNull(tidy.Warnings), j.Warnings...)
	}
	for _, branch := range r.Stack {
		j.Stack = append(j.Stack, newPullJSON(branch))
	}
	return j
}

func newPullJSON(r prengine.Result) (j pullJSON) {
	j.Outcome, j.Number, j.URL, j.DraftPath = orNull(r.Outcome), orNull(r.Number), orNull(r.URL), orNull(r.DraftPath)
	j.Title, j.Body, j.Draft = r.Title, r.Body, r.Draft
	j.Repo, j.Base, j.HeadRepo, j.Head, j.Tip = orNull(r.Repo), r.Base, orNull(r.HeadRepo), r.Head, r.Tip
	j.Pushed, j.Forced, j.Changes = r.Pushed, r.Forced, neverNull(r.Changes)
	j.Commits, j.Files, j.Added, j.Deleted = r.Commits, r.Files, r.Added, r.Deleted
	j.Labels, j.Reviewers, j.Assignees = neverNull(r.Labels), neverNull(r.Reviewers), neverNull(r.Assignees)
	j.CodeOwners, j.Branch = neverNull(r.CodeOwners), r.Branch
	j.Mergeable, j.Reason = orNull(r.Mergeable), orNull(r.Reason)
	return j
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func neverNull[T any](list []T) []T { return append([]T{}, list...) }
