// Package compose owns the text of a pull request: the title and body that a
// range of commits gives, their merge with a repository's template and with what
// people have written since, and the draft format. It does no I/O.
//
// [New] makes a [Text]. Create the pull request from its Title and Body, save it
// with [FormatDraft], or ask [Text.Update] what an open one needs.
package compose

import (
	"errors"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/sanitize"
)

// ErrNoCommits is wrapped by the error for a range that is empty.
var ErrNoCommits = errors.New("there is nothing to propose")

// Input is everything that the text is made from. All of it is raw.
type Input struct {
	Commits []Commit // oldest first, without merges
	Files   []File   // what the whole range changes
	Branch  string
	Specs   []Link
	Noise   message.Noise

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

// Commit is one commit of the range.
type Commit struct {
	ID      string
	Message string // in UTF-8
	Files   []File
}

// Link is a document to point to. Without a URL it is only named.
type Link struct{ Name, URL string }

// Text is a pull request's text, escaped and within GitHub's limits.
type Text struct {
	Title sanitize.Title
	Body  sanitize.Body // with markers
	// Notes tell the user what had to be cut.
	Notes []string

	page           page
	changes        []*change
	templateChosen bool
}

// New composes the text. Its errors are usage errors about the text or the
// templates that the user supplied.
func New(in Input) (Text, error) {
	story := tell(in.Commits, in.Noise, in.Branch)
	t := Text{changes: story.changes, templateChosen: in.TemplateChosen && in.Body == nil}
	t.Title = sanitize.NewTitle(in.Title, in.TitleMode)
	titleGiven := t.Title.String() != ""
	if !titleGiven {
		in.Title = story.title(in.Branch, in.Files)
		t.Title = sanitize.NewTitle(in.Title, in.TitleMode)
	}
	if strings.HasSuffix(t.Title.String(), "…") && !strings.HasSuffix(strings.TrimSpace(in.Title), "…") {
		t.Notes = append(t.Notes, fmt.Sprintf("the title was cut to GitHub's limit of %d characters", sanitize.MaxTitle))
	}

	var err error
	if in.Body != nil {
		t.page, err = givenPage(*in.Body)
	} else {
		t.page, err = composedPage(in, story)
	}
	if err != nil {
		return Text{}, err
	}
	// A draft's stamp already says whose its title is, unless that was edited.
	if title := digest(t.Title.String()); title != t.page.stamp.title {
		t.page.stamp.title, t.page.stamp.titleGiven = title, titleGiven
	}

	var cut bool
	if t.Body, cut = t.page.body(); cut {
		t.Notes = append(t.Notes, cutNote)
	}
	return t, nil
}

// A page is a body in its parts: our text, and what stands around its markers.
type page struct {
	before, text, after sanitize.Body
	stamp               stamp
}

func composedPage(in Input, s story) (page, error) {
	place, err := placeIn(in.RepoTemplate)
	if err != nil {
		return page{}, fmt.Errorf("the pull request template: %w", err)
	}
	text, err := render(in.GoTemplate, newView(in, s, place.level))
	if err != nil {
		return page{}, err
	}
	p, err := newPage(place.before, text, place.after)
	p.stamp.around = p.aroundDigest()
	return p, err
}

// givenPage takes the user's body. One that has markers came from us, by way of
// a draft or an editor, and its text is the user's only if they changed it.
func givenPage(body string) (page, error) {
	escaped, err := sanitize.NewBody(body)
	if err != nil {
		return page{}, fmt.Errorf("the body: %w", err)
	}
	body = escaped.String()
	b, found := findBlock(body)
	if !found || b.stamp.version != version {
		p, err := newPage("", body, "")
		p.stamp = stamp{textGiven: true, around: p.aroundDigest()}
		return p, err
	}
	p, err := newPage(body[:b.start], b.text, body[b.end:])
	p.stamp = b.stamp
	p.stamp.textGiven = b.stamp.textGiven || b.edited()
	return p, err
}

func newPage(before, text, after string) (p page, err error) {
	for part, raw := range map[*sanitize.Body]string{&p.before: before, &p.text: text, &p.after: after} {
		if *part, err = sanitize.NewBody(defuseMarkers(trimBlankLines(raw))); err != nil {
			return page{}, fmt.Errorf("the body: %w", err)
		}
	}
	return p, nil
}

// body returns the whole body within MaxBody, and whether it had to be cut.
// What stands around our text gives way only if it takes more than half.
func (p page) body() (sanitize.Body, bool) {
	room := MaxBody - markerRoom
	around := room - min(len(p.text.String()), room/2)
	before, cutBefore := fit(p.before, around-min(len(p.after.String()), around/2))
	after, cutAfter := fit(p.after, around-len(before.String()))
	text, cutText := fit(p.text, room-len(before.String())-len(after.String()))
	return sanitize.Join(before, mark(text, p.stamp), after), cutBefore || cutAfter || cutText
}

func (p page) aroundDigest() string { return aroundDigest(p.before.String(), p.after.String()) }
