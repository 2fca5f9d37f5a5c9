package prengine

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/submit"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

// request puts the options in the engines' terms.
func (o Options) request() workflow.PR {
	pr := workflow.PR{FetchBase: o.FetchBase, Listeners: o.listeners(), Options: submit.Options{
		Dir: o.Dir, Base: o.Base, Head: o.Head, Repo: o.Repo, APIURL: o.APIURL, Token: o.Token, Forge: o.Forge,
		Stack: o.Stack, Title: o.Title, Body: o.Body, Summary: o.Summary, Template: o.Template,
		FromDraft: o.FromDraft, DraftFile: o.DraftFile, TitleEscape: o.TitleEscape, Overwrite: o.Overwrite,
		State: o.State, Labels: o.Labels, Reviewers: o.Reviewers, Assignees: o.Assignees, NoAutoLabels: o.NoAutoLabels,
		Rerequest: o.Rerequest, Comment: o.Comment, NoPush: o.NoPush,
		NoForce: o.NoForce, AllowIgnored: o.AllowIgnored, Upto: o.Upto, Feature: o.Feature, Wait: o.Wait,
	}}
	if o.Edit {
		pr.Editor = func(ctx context.Context, repo *git.Repo, path string) error { return repo.Edit(ctx, path) }
	}
	if o.Sync != nil {
		pr.Rewrite = &workflow.Rewrite{Sync: true, ByCaller: o.Sync}
	} else if o.Tidy != nil {
		pr.Rewrite = &workflow.Rewrite{ByCaller: o.Tidy}
	}
	return pr
}

func (o Options) listeners() (to feedback.Listeners) {
	to.Warn = func(n Notice) {
		if o.Warn != nil {
			o.Warn(n.String())
		}
		if o.Notify != nil {
			o.Notify(n)
		}
	}
	if o.Note != nil {
		to.Note = func(n Notice) { o.Note(n.String()) }
	}
	if o.Progress != nil {
		to.Progress = func(doing string) { o.Progress(doing, 0, 0) }
	}
	return to
}
