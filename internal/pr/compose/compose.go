// Package compose owns the text of a pull request: the title and body that a
// range of commits gives, their merge with a repository's template and with what
// people have written since, and the draft format. It does no I/O.
//
// [New] makes a [Text]. Create the pull request from its Title and Body, save it
// with [FormatDraft], or ask [Text.Update] what an open one needs.
//
//	commits -> story -> view -> the main block and the parts -> page -> body
//	           (what    (escaped   (by the headings that the
//	           ships)    fields)    template has)
//
// In a body, three things are ours: the main block between its two markers
// (marker.go), the parts under other headings (parts.go), and the blanks that we
// filled in (blanks.go). All else is left as it is.
package compose

import (
	"errors"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

// ErrNoCommits is wrapped by the error for a range that is empty.
var ErrNoCommits = errors.New("there is nothing to propose")

// Input is everything that the text is made from. All of it is raw.
type Input struct {
	Dialect forge.Dialect

	Commits []classify.Commit // parents first
	Judging classify.Options
	Files   []File // what the whole range changes
	Branch  string
	Specs   []Link
	// Issue is the number of the one that the branch was made for, or 0. The pull request closes it.
	Issue int
	// Head and Base are the branches on the server, and CoAuthors the commits' other authors, as "Name <email>".
	Head, Base string
	CoAuthors  []string
	// OntoSideLine means that Base is a trunk other than the default branch, so that copied commits are a backport.
	OntoSideLine bool

	// Summary is the reason in the author's words. Nil keeps the one that an open
	// pull request has, and the empty string removes it.
	Summary *string

	// RepoTemplate is the text of the repository's pull request template, if any.
	RepoTemplate string
	// TemplateChosen means that the user asked for RepoTemplate, even if it is
	// empty, and so wants it on an open pull request too.
	TemplateChosen bool
	// GoTemplate replaces the built-in template for our own text, unless it is empty.
	GoTemplate string

	// Title and Body are the user's own, from flags or [ParseDraft]. An empty
	// Title and a nil Body are composed. No template applies to a Body.
	Title     string
	Body      *string
	TitleMode sanitize.TitleMode
}

// Link is a document to point to. Without a URL it is only named.
type Link struct{ Name, URL string }

// Text is a pull request's text, escaped and within the forge's limits.
type Text struct {
	Title sanitize.Title
	Body  sanitize.Body // with markers
	// Notes tell the user what had to be cut.
	Notes []string
	// TemplateLabels are those that the repository's template gives a new pull request.
	TemplateLabels []string

	dialect        forge.Dialect
	escape         escaper
	page           page
	writer         *writer        // nil if the body was given
	stack          *sanitize.Body // nil if the stack is not known
	changes        []*change
	templateChosen bool
	forOthers      bool
}

// New composes the text. Its errors are usage errors about the text or the
// templates that the user supplied.
func New(in Input) (t Text, err error) {
	t = Text{dialect: in.Dialect, escape: escaperFor(in.Dialect), templateChosen: in.TemplateChosen && in.Body == nil}
	in.RepoTemplate, t.TemplateLabels = t.escape.asTheWebForm(in)
	story := newStory(in, t.escape.closing)
	t.changes = story.changes

	title := withoutColours(in.Title)
	titleGiven := in.Dialect.Title(title, in.TitleMode).String() != ""
	if !titleGiven {
		title = in.Dialect.Escaping.Subject(t.escape.defuseKeys(story.title(in.Branch, in.Files)))
	}
	t.Title = in.Dialect.Title(title, in.TitleMode)
	if strings.HasSuffix(t.Title.String(), "…") && !strings.HasSuffix(strings.TrimSpace(title), "…") {
		t.Notes = append(t.Notes,
			fmt.Sprintf("the title was cut to %s's limit of %d characters", in.Dialect.Name, in.Dialect.MaxTitle))
	}

	if in.Body != nil {
		t.page, err = givenPage(t.escape.closing.withIssue(*in.Body, in.Issue))
	} else if t.writer, err = newWriter(in, story, t.escape); err == nil {
		t.page, err = t.writer.newPage()
	}
	if err != nil {
		return Text{}, err
	}
	// A draft's stamp already says whose its title is, unless that was edited.
	if title := digest(t.Title.String()); title != t.page.stamp.title {
		t.page.stamp.title, t.page.stamp.titleGiven = title, titleGiven
	}

	var cut bool
	if t.Body, cut = t.page.body(in.Dialect, 0); cut {
		t.Notes = append(t.Notes, cutNote(in.Dialect))
	}
	return t, nil
}
