package prengine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/sanitize"
)

// save is the work of [Save].
func (j *job) save(ctx context.Context, path string) error {
	err := j.tidy(ctx)
	j.advise()
	if err == nil && j.opts.Edit {
		err = j.edit(ctx, j.text.Title, j.text.Body)
	}
	if err != nil {
		return err
	}
	if path == "" {
		err = j.writeOwnDraft(j.text.Title, j.text.Body)
	} else if err = j.writeDraft(j.path(path), j.text.Title, j.text.Body); err != nil {
		err = failure.WithHint(err, "give --save a file in a folder that exists and that you may write to")
	}
	if err == nil {
		j.result.Outcome = Saved
	}
	return err
}

// ownDraft returns the path of the branch's own draft. No two branches share one.
func (j *job) ownDraft() string {
	const maxName = 200
	name := url.QueryEscape(j.branch)
	if len(name) > maxName {
		digest := sha256.Sum256([]byte(j.branch))
		name = fmt.Sprintf("%s~%x", name[:maxName-32], digest[:16])
	}
	return filepath.Join(j.repo.CommonDir, "zerg", "pr-drafts", name+".md")
}

// writeDraft is the one way by which text reaches a draft.
func (j *job) writeDraft(path string, title sanitize.Title, body sanitize.Body) error {
	if err := textfile.Write(path, compose.FormatDraft(title, body), 0o600); err != nil {
		return err
	}
	j.result.DraftPath = path
	return nil
}

// writeOwnDraft sets an earlier draft aside first: someone may have edited it.
func (j *job) writeOwnDraft(title sanitize.Title, body sanitize.Body) error {
	path := j.ownDraft()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	old, err := os.ReadFile(path)
	if err == nil && !j.ownDraftSeen && !isSpare(string(old), title, body) {
		aside := filepath.Join(filepath.Dir(path)+"-old", filepath.Base(path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(aside), 0o777), os.Rename(path, aside)); err != nil {
			return err
		}
		j.note("the earlier draft is now " + aside)
	}
	j.ownDraftSeen = true
	return j.writeDraft(path, title, body)
}

// isSpare reports whether nothing is lost if a draft gives way to this title and body.
func isSpare(draft string, title sanitize.Title, body sanitize.Body) bool {
	return draft == compose.FormatDraft(title, body) || compose.IsComposed(draft)
}

// loadDraft makes a saved draft the user's title and body.
func (j *job) loadDraft() error {
	path := j.ownDraft()
	if j.opts.DraftFile != "" {
		path = j.path(j.opts.DraftFile)
	}
	title, body, err := readDraft(path)
	if errors.Is(err, fs.ErrNotExist) {
		return failure.Usage.Errorf("there is no draft at %s", path).Hint("write one with `git zerg pr --save`, or name its file with --from-draft=FILE")
	}
	if err != nil {
		return err
	}
	if j.opts.Title == "" {
		j.result.DraftPath = path // it is what gets sent, so a failure need save nothing
	}
	j.opts.Title, j.opts.Body, j.ownDraftSeen = cmp.Or(j.opts.Title, title), &body, path == j.ownDraft()
	return nil
}

var errEmptyDraft = errors.New("the draft is empty")

func readDraft(path string) (title, body string, err error) {
	text, err := textfile.Read(path, textfile.MaxSize)
	if err != nil {
		return "", "", failure.Usage.Errorf("cannot read the draft: %w", err).Hint("name a text file, such as one that --save wrote")
	}
	if strings.TrimSpace(text) == "" {
		return "", "", failure.Usage.Errorf("%s: %w", path, errEmptyDraft).Hint("write a new one with `git zerg pr --save`")
	}
	if title, body, err = compose.ParseDraft(text); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return title, body, err
}

// edit lets the user change a text, which then becomes the job's. The editor
// works on the branch's own draft, so that not even a crash loses what was typed.
func (j *job) edit(ctx context.Context, title sanitize.Title, body sanitize.Body) error {
	if err := j.writeOwnDraft(title, body); err != nil {
		return err
	}
	j.progress("")
	if err := j.repo.Edit(ctx, j.ownDraft()); err != nil {
		return err
	}
	newTitle, newBody, err := readDraft(j.ownDraft())
	if errors.Is(err, errEmptyDraft) { // the draft gets its text back
		return cmp.Or[error](j.writeOwnDraft(title, body), failure.Usage.Errorf("cancelled, since the text was emptied"))
	}
	if err != nil {
		return err
	}
	input := j.input
	input.Title, input.Body = newTitle, &newBody
	text, err := compose.New(input)
	if err != nil {
		return err
	}
	j.setText(text)
	for _, cut := range text.Notes {
		j.warn(cut)
	}
	if len(text.Notes) > 0 {
		j.ownDraftSeen = false // only the file has the whole text, so it must stay
		return nil
	}
	return j.writeOwnDraft(text.Title, text.Body)
}

// dropSpentDraft removes the branch's own draft once all of its text has been sent.
func (j *job) dropSpentDraft() {
	j.result.DraftPath = ""
	saved, err := os.ReadFile(j.ownDraft())
	if err != nil || j.textHeldBack || len(j.text.Notes) > 0 {
		return
	}
	if j.ownDraftSeen || isSpare(string(saved), j.text.Title, j.text.Body) {
		_ = os.Remove(j.ownDraft()) // one that stays does no harm
	}
}
