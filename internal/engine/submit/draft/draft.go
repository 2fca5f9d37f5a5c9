// Package draft looks after the files that keep a branch's text, so that nothing typed is lost.
package draft

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/describe"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/sanitize"
)

const codeSetAside advice.Code = "draftSetAside"

// Files are the drafts of one branch, during one run.
type Files struct {
	own string // the path of the branch's own draft
	// saved is the file that holds this run's text, if one does.
	saved string
	// ownIsRead means that the own draft holds nothing that this run's text lacks.
	ownIsRead bool
	log       *feedback.Log
}

// For gives the branch a file that no other branch shares.
func For(repo *git.Repo, branch string, log *feedback.Log) *Files {
	const maxName = 200
	name := url.QueryEscape(branch)
	if len(name) > maxName {
		digest := sha256.Sum256([]byte(branch))
		name = fmt.Sprintf("%s~%x", name[:maxName-32], digest[:16])
	}
	return &Files{own: filepath.Join(repo.CommonDir, "zerg", "pr-drafts", name+".md"), log: log}
}

// Saved returns the file that holds this run's text, or "".
func (d *Files) Saved() string { return d.saved }

// SendFlag returns the flag that sends the saved text.
func (d *Files) SendFlag() string {
	if d.saved == d.own {
		return "--from-draft"
	}
	return "--from-draft=" + d.saved
}

// Save writes the text to a file or, if path is empty, to the branch's own draft.
func (d *Files) Save(path string, text compose.Text) error {
	if path == "" {
		return d.writeOwn(text.Title, text.Body)
	}
	if err := d.write(path, text.Title, text.Body); err != nil {
		return failure.WithHint(err, "give --save a file in a folder that exists and that you may write to")
	}
	return nil
}

// write is the one way by which text reaches a draft.
func (d *Files) write(path string, title sanitize.Title, body sanitize.Body) error {
	if err := textfile.Write(path, compose.FormatDraft(title, body), 0o600); err != nil {
		return err
	}
	d.saved = path
	return nil
}

// writeOwn sets an earlier draft aside first: someone may have edited it.
func (d *Files) writeOwn(title sanitize.Title, body sanitize.Body) error {
	if err := git.MakeSharedDir(filepath.Dir(d.own)); err != nil {
		return err
	}
	old, err := os.ReadFile(d.own)
	if err == nil && !d.ownIsRead && !isSpare(string(old), title, body) {
		aside := filepath.Join(filepath.Dir(d.own)+"-old", filepath.Base(d.own))
		if err := errors.Join(git.MakeSharedDir(filepath.Dir(aside)), os.Rename(d.own, aside)); err != nil {
			return err
		}
		d.log.Note(codeSetAside.Noticef("the earlier draft is now %s", aside))
	}
	d.ownIsRead = true
	return d.write(d.own, title, body)
}

// RemoveOwn removes the branch's own draft if the text that was sent covers it.
func (d *Files) RemoveOwn(sent compose.Text) {
	saved, err := os.ReadFile(d.own)
	if wasCut := len(sent.Notes) > 0; err != nil || wasCut {
		return
	}
	if d.ownIsRead || isSpare(string(saved), sent.Title, sent.Body) {
		_ = os.Remove(d.own) // one that stays does no harm
	}
}

// isSpare reports whether nothing is lost if a draft gives way to this title and body.
func isSpare(draft string, title sanitize.Title, body sanitize.Body) bool {
	return draft == compose.FormatDraft(title, body) || compose.IsComposed(draft)
}

// Read returns the text of a file or, if path is empty, of the branch's own draft.
// A title that is not empty replaces the draft's.
func (d *Files) Read(path, title string) (describe.Given, error) {
	path = cmp.Or(path, d.own)
	savedTitle, body, err := readDraft(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = failure.Usage.Errorf("there is no draft at %s", path).
			Hint("a draft in another file is named with --from-draft=FILE").
			Next("to write one", advice.Zerg("pr", "--save"))
	}
	if err != nil {
		return describe.Given{}, err
	}
	if title == "" {
		d.saved = path // it is what gets sent, so a failure need save nothing
	}
	d.ownIsRead = path == d.own
	return describe.Given{Title: cmp.Or(title, savedTitle), Body: &body}, nil
}

var errEmptyDraft = errors.New("the draft is empty")

func readDraft(path string) (title, body string, err error) {
	text, err := textfile.Read(path, textfile.MaxSize)
	if err != nil {
		return "", "", failure.Usage.Errorf("cannot read the draft: %w", err).
			Hint("name a text file, such as one that --save wrote")
	}
	if strings.TrimSpace(text) == "" {
		return "", "", failure.Usage.Errorf("%s: %w", path, errEmptyDraft).
			Next("to write a new one", advice.Zerg("pr", "--save"))
	}
	if title, body, err = compose.ParseDraft(text); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return title, body, err
}
