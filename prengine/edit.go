package prengine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/sanitize"
)

// edit lets the user change what the pull request would become, and returns their
// text. The editor works on the branch's own draft, so that not even a crash
// loses what was typed.
func (s *session) edit(ctx context.Context, p proposal, d *draft) (description, error) {
	title, body, err := s.textToEdit(p)
	if err == nil {
		err = d.writeOwn(title, body)
	}
	if err != nil {
		return p.description, err
	}
	s.progress("")
	if err := s.repo.Edit(ctx, d.own); err != nil {
		if ctx.Err() == nil {
			err = failure.WithHint(err, "without a terminal, leave out --edit, and give the text with --title and --body-file")
		}
		return p.description, err
	}
	newTitle, newBody, err := readDraft(d.own)
	if errors.Is(err, errEmptyDraft) { // the draft gets its text back
		err = cmp.Or[error](d.writeOwn(title, body), failure.Usage.Errorf("cancelled, since the text was emptied"))
	}
	if err != nil {
		return p.description, err
	}
	p.input.Title, p.input.Body, p.input.Summary = newTitle, &newBody, nil
	text, err := compose.New(p.input)
	if err != nil {
		return p.description, err
	}
	p.text = text
	if len(text.Notes) > 0 {
		s.warnAll(text.Notes)
		d.ownIsRead = false // the text was cut, and only the file has all of it
		return p.description, nil
	}
	return p.description, d.writeOwn(text.Title, text.Body)
}

// textToEdit is the composed text, merged with that of the open pull request.
func (s *session) textToEdit(p proposal) (sanitize.Title, sanitize.Body, error) {
	if p.pull == nil {
		return p.text.Title, p.text.Body, nil
	}
	update := p.text.Update(p.pull.Title, p.pull.Body, p.overwrite)
	if update.Title == nil {
		update.Title = new(s.route.Dialect.Title(p.pull.Title, s.opts.TitleEscape))
	}
	body, err := sanitize.NewBody(cmp.Or(update.Body, &p.pull.Body).String())
	if err != nil {
		err = fmt.Errorf("the body on the server: %w", err)
	}
	return *update.Title, body, err
}
