package gitea

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

func (a *adapter) Threads(ctx context.Context, p *forge.Pull) ([]forge.Thread, error) {
	reviews, err := a.allReviews(ctx, p)
	if err != nil {
		return nil, err
	}
	return a.threadsOf(ctx, p, reviews)
}

// remark is a comment on a line, with the head that was reviewed. Its own commit is the one that last changed the line.
type remark struct {
	*sdk.PullReviewComment
	head string
}

func (a *adapter) threadsOf(ctx context.Context, p *forge.Pull, reviews []*sdk.PullReview) ([]forge.Thread, error) {
	byReview, err := forge.OverlapEach(
		ctx,
		reviews,
		func(ctx context.Context, r *sdk.PullReview) (remarks []remark, _ error) {
			if r.CodeCommentsCount == 0 || r.State == sdk.ReviewStatePending {
				return nil, nil
			}
			comments, _, err := a.api(ctx).ListPullReviewComments(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), r.ID)
			for _, c := range comments {
				if c != nil {
					remarks = append(remarks, remark{c, r.CommitID})
				}
			}
			return remarks, err
		},
	)
	return groupThreads(slices.Concat(byReview...), p), err
}

// groupThreads makes threads, which Gitea's API lacks, of the comments on one line. After a push the
// same number may be another line, and what is said of a resolved line then starts a new thread.
func groupThreads(remarks []remark, p *forge.Pull) (threads []forge.Thread) {
	slices.SortFunc(remarks, func(a, b remark) int { return cmp.Compare(a.ID, b.ID) })
	for _, r := range remarks {
		comment := forge.Comment{Author: login(r.Reviewer), Body: r.Body}
		own := forge.Thread{
			ID: strconv.FormatInt(
				r.ID,
				10,
			),
			Path:     r.Path,
			Line:     int(max(r.LineNum, r.OldLineNum)),
			OldSide:  r.LineNum == 0,
			Commit:   r.head,
			LineText: forge.QuotedLine(r.DiffHunk),
			Outdated: r.head != p.Tip,
			Resolved: r.Resolver != nil,
			Comments: []forge.Comment{comment},
		}
		i := slices.IndexFunc(threads, func(t forge.Thread) bool {
			goesOn := t.Commit == own.Commit ||
				!t.Resolved && (t.LineText == own.LineText || comment.Author == p.Author)
			return t.Path == own.Path && t.Line == own.Line && t.OldSide == own.OldSide && goesOn
		})
		if i < 0 {
			threads = append(threads, own)
		} else {
			threads[i].Comments = append(threads[i].Comments, comment)
		}
	}
	return threads
}

// Reply comments on the same line. That would also publish a review that the user has begun.
func (a *adapter) Reply(ctx context.Context, p *forge.Pull, thread forge.Thread, text sanitize.Body) error {
	reviews, err := a.allReviews(ctx, p)
	if err != nil {
		return err
	}
	if begun := slices.DeleteFunc(
		reviews,
		func(r *sdk.PullReview) bool { return r.State != sdk.ReviewStatePending },
	); len(
		begun,
	) > 0 {
		// Only an admin is shown other people's, and a token may lack the scope to say whose it is.
		me, _ := a.Login(ctx)
		if me == "" || slices.ContainsFunc(begun, func(r *sdk.PullReview) bool { return login(r.Reviewer) == me }) {
			return &forge.RequestError{
				Message: "a reply would also publish the review that you have begun",
				Fixes:   []string{"submit or delete that review at " + p.URL + "/files"},
			}
		}
	}
	comment := sdk.CreatePullReviewComment{Path: thread.Path, Body: text.String(), NewLineNum: int64(thread.Line)}
	if thread.OldSide {
		comment.NewLineNum, comment.OldLineNum = 0, int64(thread.Line)
	}
	_, _, err = a.api(ctx).CreatePullReview(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), sdk.CreatePullReviewOptions{
		State: sdk.ReviewStateComment, CommitID: thread.Commit, Comments: []sdk.CreatePullReviewComment{comment},
	})
	return err
}
