package prengine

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

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/sanitize"
)

// draft looks after the files that keep a branch's text, so that nothing typed is lost.
type draft struct {
	own string // the path of the branch's own draft
	// saved is the file that holds this run's text, if one does.
	saved string
	// ownIsRead means that the own draft holds nothing that this run's text lacks.
	ownIsRead bool
	note      func(string)
}

// newDraft gives the branch a file that no other branch shares.
func (s *session) newDraft() *draft {
	const maxName = 200
	name := url.QueryEscape(s.branch)
	if len(name) > maxName {
		digest := sha256.Sum256([]byte(s.branch))
		name = fmt.Sprintf("%s~%x", name[:maxName-32], digest[:16])
	}
	return &draft{own: filepath.Join(s.repo.CommonDir, "zerg", "pr-drafts", name+".md"), note: s.note}
}

// write is the one way by which text reaches a draft.
func (d *draft) write(path string, title sanitize.Title, body sanitize.Body) error {
	if err := textfile.Write(path, compose.FormatDraft(title, body), 0o600); err != nil {
		return err
	}
	d.saved = path
	return nil
}

// writeOwn sets an earlier draft aside first: someone may have edited it.
func (d *draft) writeOwn(title sanitize.Title, body sanitize.Body) error {
	if err := git.MakeSharedDir(filepath.Dir(d.own)); err != nil {
		return err
	}
	old, err := os.ReadFile(d.own)
	if err == nil && !d.ownIsRead && !isSpare(string(old), title, body) {
		aside := filepath.Join(filepath.Dir(d.own)+"-old", filepath.Base(d.own))
		if err := errors.Join(git.MakeSharedDir(filepath.Dir(aside)), os.Rename(d.own, aside)); err != nil {
			return err
		}
		d.note("the earlier draft is now " + aside)
	}
	d.ownIsRead = true
	return d.write(d.own, title, body)
}

// removeOwn removes the branch's own draft if the text that was sent covers it.
func (d *draft) removeOwn(sent compose.Text) {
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

// givenText is the user's own title and body. An empty title and a nil body are composed.
type givenText struct {
	title string
	body  *string
}

// readGiven takes the user's text from the options, and from the draft that they name.
func (s *session) readGiven(d *draft) (givenText, error) {
	if !s.opts.FromDraft {
		return givenText{s.opts.Title, s.opts.Body}, nil
	}
	path := d.own
	if s.opts.DraftFile != "" {
		path = s.path(s.opts.DraftFile)
	}
	title, body, err := readDraft(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = failure.Usage.Errorf("there is no draft at %s", path).Hint("write one with `git zerg pr --save`, or name its file with --from-draft=FILE")
	}
	if err != nil {
		return givenText{}, err
	}
	if s.opts.Title == "" {
		d.saved = path // it is what gets sent, so a failure need save nothing
	}
	d.ownIsRead = path == d.own
	return givenText{cmp.Or(s.opts.Title, title), &body}, nil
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
