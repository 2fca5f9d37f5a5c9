package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/engine/submit/describe"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Editor lets the user change a file.
type Editor func(ctx context.Context, path string) error

// Edit lets the user change what the pull request would become, and returns their text, or
// after an error the one that it was given. open is nil for a new pull request. The editor
// works on the branch's own draft, so that not even a crash loses what was typed.
func (d *Files) Edit(
	ctx context.Context, edit Editor, text describe.Description, open *forge.Pull, overwrite bool,
) (describe.Description, error) {
	title, body, err := textToEdit(text, open, overwrite)
	if err == nil {
		err = d.writeOwn(title, body)
	}
	if err != nil {
		return text, err
	}
	d.log.Progress("")
	if err := edit(ctx, d.own); err != nil {
		if ctx.Err() == nil {
			err = failure.WithHint(err,
				"without a terminal, leave out --edit, and give the text with --title and --body-file")
		}
		return text, err
	}
	newTitle, newBody, err := readDraft(d.own)
	if errors.Is(err, errEmptyDraft) { // the draft gets its text back
		err = cmp.Or[error](d.writeOwn(title, body), failure.Usage.Errorf("cancelled, since the text was emptied"))
	}
	if err != nil {
		return text, err
	}
	edited := text
	edited.Input.Title, edited.Input.Body, edited.Input.Summary = newTitle, &newBody, nil
	if edited.Text, err = compose.New(edited.Input); err != nil {
		return text, err
	}
	if len(edited.Text.Notes) == 0 {
		return edited, d.writeOwn(edited.Text.Title, edited.Text.Body)
	}
	d.log.Warn(describe.NoticesOf(edited.Text)...)
	d.ownIsRead = false // the text was cut, and only the file has all of it
	return edited, nil
}

// textToEdit is the composed text, merged with that of the open pull request.
func textToEdit(d describe.Description, open *forge.Pull, overwrite bool) (sanitize.Title, sanitize.Body, error) {
	if open == nil {
		return d.Text.Title, d.Text.Body, nil
	}
	update := d.Text.Update(open.Title, open.Body, overwrite)
	if update.Title == nil {
		update.Title = new(d.Input.Dialect.Title(open.Title, d.Input.TitleMode))
	}
	body, err := sanitize.NewBody(cmp.Or(update.Body, &open.Body).String())
	if err != nil {
		err = fmt.Errorf("the body on the server: %w", err)
	}
	return *update.Title, body, err
}
