package compose

import (
	"fmt"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A page is a body in three pieces: the text of the main block, and what stands
// around its markers.
type page struct {
	before, text, after sanitize.Body
	stamp               stamp
}

// givenPage takes the user's body. One that has markers came from us, by way of
// a draft or an editor, and its text is the user's only if they changed it.
func givenPage(body string) (page, error) {
	escaped, err := sanitize.NewBody(withoutColours(body))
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
	pieces := map[*sanitize.Body]string{
		&p.before: defuseBlockMarkers(before),
		&p.text:   defuseMarkers(text),
		&p.after:  defuseBlockMarkers(after),
	}
	for piece, raw := range pieces {
		if *piece, err = sanitize.NewBody(markdown.TrimBlankLines(raw)); err != nil {
			return page{}, fmt.Errorf("the body: %w", err)
		}
	}
	return p, nil
}

// mainText readies rendered text for the main block. Escaping is slow, so it is
// repeated only if it has itself left a marker or a blank line.
func mainText(rendered sanitize.Body) (sanitize.Body, error) {
	text := rendered.String()
	if markdown.TrimBlankLines(defuseMarkers(text)) == text {
		return rendered, nil
	}
	p, err := newPage("", text, "")
	return p.text, err
}

// body returns the whole body within the forge's limit less reserve bytes, and
// whether it had to be cut. What stands around our text gives way only if it takes
// more than half.
func (p page) body(d forge.Dialect, reserve int) (sanitize.Body, bool) {
	room := d.MaxBody - reserve - p.stamp.room()
	around := room - min(len(p.text.String()), room/2)
	before, cutBefore := fit(p.before, around-min(len(p.after.String()), around/2), d)
	after, cutAfter := fit(p.after, around-len(before.String()), d)
	text, cutText := fit(p.text, room-len(before.String())-len(after.String()), d)
	return sanitize.Join(before, mark(text, p.stamp), after), cutBefore || cutAfter || cutText
}

// unfitted returns the body whatever its length.
func (p page) unfitted() string {
	return sanitize.Join(p.before, mark(p.text, p.stamp), p.after).String()
}

func (p page) aroundDigest() string { return aroundDigest(p.before.String(), p.after.String()) }
