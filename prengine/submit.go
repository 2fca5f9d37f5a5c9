package prengine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

// submit is the work of [Submit]. All that can be refused without changing
// anything comes before Tidy and the push.
func (j *job) submit(ctx context.Context) error {
	s, err := j.connect(ctx)
	if err != nil {
		return err
	}
	if merged, err := j.checkMerged(ctx, s); merged || err != nil {
		return err
	}
	if err := j.settleBase(ctx, s); err != nil {
		return err
	}
	if err := j.route.CheckPush(); err != nil && !j.opts.NoPush {
		return err
	}
	// A colleague's commits are easy to pull in now, and may conflict once tidied.
	if j.opts.Tidy != nil && !j.opts.NoPush {
		if _, _, err := j.planPush(ctx, s); err != nil {
			return err
		}
	}
	j.progress("")
	if err := j.tidy(ctx); err != nil {
		return err
	}
	j.advise()
	seen := s.pull
	if j.opts.Edit {
		if err := j.editFor(ctx, seen); err != nil {
			return err
		}
	}
	if err := j.push(ctx, s); err != nil {
		return err
	}
	// An editor or a pre-push hook can take minutes, in which people go on writing.
	if seen != nil && (j.opts.Edit || j.result.Pushed) {
		if err := j.findPull(ctx, s); err != nil {
			return err
		}
	}
	if j.opts.Edit && seen != nil && s.pull != nil && seen.Title == s.pull.Title && seen.Body == s.pull.Body {
		j.opts.Overwrite = true // the user has seen all of it, and said what it should be
	}
	if err := j.lock.Check(); err != nil {
		return err
	}
	return j.send(ctx, s)
}

// editFor opens the editor on what the pull request would become.
func (j *job) editFor(ctx context.Context, p *forge.Pull) error {
	if p == nil {
		return j.edit(ctx, j.text.Title, j.text.Body)
	}
	update := j.text.Update(p.Title, p.Body, j.opts.Overwrite)
	if update.Title == nil {
		update.Title = new(sanitize.NewTitle(p.Title, j.opts.TitleEscape))
	}
	body, err := sanitize.NewBody(cmp.Or(update.Body, &p.Body).String())
	if err != nil {
		return fmt.Errorf("the pull request's body: %w", err)
	}
	return j.edit(ctx, *update.Title, body)
}

// send creates or updates the pull request, and then adds labels and people.
func (j *job) send(ctx context.Context, s *server) (err error) {
	created := false
	if s.pull == nil {
		if created, err = j.create(ctx, s); err != nil {
			return err
		}
	}
	if !created {
		if err := j.update(ctx, s); err != nil {
			return err
		}
	}
	if _, local := j.refs[git.BranchPrefix+j.branch]; local {
		j.rememberBase(ctx)
		j.rememberFork(ctx)
	}
	j.triage(ctx, s, created)
	r, p := &j.result, s.pull
	r.Draft, r.Labels, r.Reviewers, r.Assignees = p.Draft, p.Labels, p.Reviewers, p.Assignees
	switch {
	case created:
		r.Outcome, r.Changes = Created, nil
	case len(r.Changes) > 0:
		r.Outcome = Updated
	case ctx.Err() == nil:
		r.Outcome = Unchanged
	}
	return ctx.Err()
}

// create reports false if someone else opened the pull request meanwhile.
func (j *job) create(ctx context.Context, s *server) (created bool, err error) {
	j.progress("Creating the pull request")
	s.pull, created, err = s.CreatePull(ctx, forge.NewPull{
		Repo: s.repo.Name, Base: j.base.Branch, Head: s.head,
		Title: j.text.Title, Body: j.text.Body, Draft: j.opts.State.startsAsDraft(),
	})
	if err != nil {
		return false, err
	}
	j.result.Number, j.result.URL = s.pull.Number, s.pull.URL
	if created && j.opts.State.startsAsDraft() && !s.pull.Draft {
		j.warn(`the server did not make it a draft; on Gitea, a title that starts with "WIP:" does`)
	}
	if created && !s.repo.Parent.IsZero() && s.head.Repo.Equal(s.repo.Name) && j.opts.Repo == "" {
		j.note(fmt.Sprintf("this pull request is within the fork; --repo %s proposes the branch to its parent", s.repo.Parent))
	}
	return created, nil
}

func (j *job) update(ctx context.Context, s *server) error {
	j.progress("Updating the pull request")
	if j.result.Pushed {
		j.changed(ChangedCommits)
	}
	if err := j.updateText(ctx, s); err != nil {
		return err
	}
	if want := j.opts.State == StateDraft; (want || j.opts.State == StateReady) && want != s.pull.Draft {
		if err := s.SetDraft(ctx, s.pull, want); err != nil {
			return err
		}
		j.changed(ChangedState)
	}
	return nil
}

func (j *job) updateText(ctx context.Context, s *server) error {
	p := *s.pull
	update := j.text.Update(p.Title, p.Body, j.opts.Overwrite)
	edit := forge.Edit{Title: update.Title, Body: update.Body}
	if p.Base != j.base.Branch {
		edit.Base = j.base.Branch
	}
	if edit != (forge.Edit{}) {
		if err := s.EditPull(ctx, s.pull, edit); err != nil {
			return err
		}
	}
	for _, note := range update.Notes {
		j.note(note)
	}
	if update.ReplacedEdit {
		j.warn("replaced text that was edited between the markers; GitHub's edit history has it, and text outside them is kept")
	}
	j.textHeldBack = len(update.Notes) > 0
	j.result.Title, j.result.Body = p.Title, p.Body.String()
	if edit.Title != nil {
		j.result.Title = edit.Title.String()
		j.changed(ChangedTitle)
	}
	if edit.Body != nil {
		j.result.Body = edit.Body.String()
		j.changed(ChangedBody)
	}
	if edit.Base != "" {
		j.note(fmt.Sprintf("moved the pull request from %s to %s", p.Base, edit.Base))
		j.changed(ChangedBase)
	}
	return nil
}

// rescue keeps the text after a failure, and says what did happen.
func (j *job) rescue(err error) error {
	err = failure.WithHint(err, "%s", j.account())
	if j.result.DraftPath == "" {
		if saveErr := j.writeOwnDraft(j.text.Title, j.text.Body); saveErr != nil {
			return failure.WithHint(err, "the text could not be saved as a draft either: %v", saveErr)
		}
	}
	flag := "--from-draft"
	if j.result.DraftPath != j.ownDraft() {
		flag += "=" + phrase.Quote(j.result.DraftPath)
	}
	next := "add " + flag + " to the command to send it"
	switch {
	case j.opts.FromDraft:
		next = flag + " sends it"
	case j.opts.Body != nil:
		next = "to send it, put " + flag + " in place of --body or --body-file"
	case j.opts.Template != "":
		next = "to send it, put " + flag + " in place of --template"
	}
	return failure.WithHint(err, "the draft is saved at %s; %s", j.result.DraftPath, next)
}

// account says how far a failed run got.
func (j *job) account() string {
	var done []string
	if j.tip != j.firstTip {
		done = append(done, "the branch was tidied (`git zerg rewrite undo` takes that back)")
	}
	switch {
	case j.result.Pushed:
		done = append(done, "the branch was pushed")
	case j.pushInDoubt:
		done = append(done, "the push was cut short and may have gone through")
	default:
		done = append(done, "nothing was pushed")
	}
	var changes []string
	for _, change := range j.result.Changes {
		changes = append(changes, string(change))
	}
	switch r := j.result; {
	case r.Outcome == Created:
		done = append(done, "the pull request was created at "+r.URL)
	case len(changes) > 0:
		done = append(done, fmt.Sprintf("%s has its new %s", r.URL, strings.Join(changes, ", ")))
	case r.URL != "":
		done = append(done, "the pull request is at "+r.URL)
	}
	return strings.Join(done, "; ") + "; it is safe to run the command again"
}
