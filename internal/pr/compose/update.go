package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Update is what an open pull request needs. What is nil stays as it is.
type Update struct {
	Title *sanitize.Title
	Body  *forge.Body
	// Notes tell the user what was kept or cut.
	Notes []string
	// ReplacedEdit means that Body drops what someone wrote between the markers.
	ReplacedEdit bool
}

// minRoom is the least that is worth writing between markers.
const minRoom = 500

// Update merges t with an open pull request's title and body. What people wrote
// outside the markers, the boxes that they ticked and a title that they changed
// all stay, unless overwrite is set.
func (t Text) Update(title string, body forge.Body, overwrite bool) Update {
	m := merge{Text: t, oldTitle: title, oldBody: body}
	var marked bool
	switch m.old, marked = findBlock(body.String()); {
	case overwrite:
		m.setTitle()
		m.setBody(forge.BodyOf(t.Body))
	case !marked:
		m.intoUnmarked()
	case m.old.stamp.version != version:
		m.keep("the title and body, which a newer git-zerg wrote")
	default:
		m.mergeTitle()
		m.mergeBody()
	}
	return m.update
}

// A merge works out one Update. Its page's stamp is the one to write.
type merge struct {
	Text
	oldTitle string
	oldBody  forge.Body
	old      block
	update   Update
}

// intoUnmarked adds our text to a pull request that someone else opened.
func (m *merge) intoUnmarked() {
	if m.page.stamp.titleGiven {
		m.setTitle()
	}
	body := m.oldBody.String()
	says := func(text string) bool { return slices.Equal(strings.Fields(body), strings.Fields(text)) }
	// Nothing is lost if the body is empty, the template untouched, or ours without its markers.
	if says("") || says(m.page.before.String()+" "+m.page.after.String()) || says(WithoutMarkers(m.Body.String())) {
		m.setBody(forge.BodyOf(m.Body))
		return
	}
	m.keep("the existing description, and put the new text after it")
	m.old = block{start: len(body), end: len(body)}
	m.replaceBlock()
}

func (m *merge) mergeTitle() {
	old, next := m.old.stamp, &m.page.stamp
	stillOurs := digest(m.oldTitle) == old.title && !old.titleGiven
	if stillOurs || next.titleGiven && next.title != old.title {
		m.setTitle()
		return
	}
	next.title, next.titleGiven = old.title, old.titleGiven
	if m.oldTitle != m.Title.String() {
		m.keep("the title, which was set by hand")
	}
}

func (m *merge) mergeBody() {
	body, old, next := m.oldBody.String(), m.old.stamp, &m.page.stamp
	around := aroundDigest(body[:m.old.start], body[m.old.end:])
	ours, untouched := m.page.aroundDigest(), around == old.around
	switch {
	case ours == around:
	case ours != next.around: // The user edited a draft outside its markers.
		if untouched {
			m.replaceWhole()
			return
		}
		m.keep("the text outside the markers, which differs from the draft's")
	case m.templateChosen && ours != old.around && !old.textGiven:
		if untouched && !m.old.edited() {
			m.replaceWhole()
			return
		}
		m.keep("the earlier template, since the body was edited")
	}
	next.around = old.around
	if old.textGiven && !next.textGiven {
		m.keep("the body, which was written by hand")
		next.textGiven = true
		m.restamp()
		return
	}
	m.replaceBlock()
}

// replaceWhole writes what stands around the markers too.
func (m *merge) replaceWhole() {
	m.page.text = trusted(carryTicks(m.old.text, m.page.text.String()))
	whole, _ := m.page.body()
	m.setBody(forge.BodyOf(whole))
}

// replaceBlock puts our text in the room that the rest of the body leaves.
func (m *merge) replaceBlock() {
	room := MaxBody - markerRoom - len(m.oldBody.String()) + m.old.end - m.old.start
	if room < min(minRoom, len(m.page.text.String())) {
		m.update.Notes = append(m.update.Notes, "left the body as it is: the text outside the markers fills GitHub's limit")
		return
	}
	text, cut := fit(m.page.text, room)
	if digest(text.String()) == m.old.stamp.text {
		m.restamp()
		return
	}
	if cut && !slices.Contains(m.Notes, cutNote) {
		m.update.Notes = append(m.update.Notes, cutNote)
	}
	m.update.ReplacedEdit = m.old.stamp.text != "" && m.old.edited()
	m.page.stamp.text = digest(text.String())
	ticked := trusted(carryTicks(m.old.text, text.String()))
	m.setBody(m.oldBody.Replace(m.old.start, m.old.end, sanitize.Join(trusted(m.page.stamp.marker()), ticked, trusted(endMarker))))
}

// restamp keeps the text between the markers, and brings the stamp up to date.
func (m *merge) restamp() {
	next := m.page.stamp
	if next.version, next.text = version, m.old.stamp.text; next != m.old.stamp {
		m.setBody(m.oldBody.Replace(m.old.start, m.old.textStart, trusted(next.marker())))
	}
}

func (m *merge) setTitle() {
	if m.oldTitle != m.Title.String() {
		m.update.Title = &m.Title
	}
}

func (m *merge) setBody(body forge.Body) {
	normal := func(text string) string { return strings.TrimSpace(textfile.Newlines(text)) }
	if normal(body.String()) != normal(m.oldBody.String()) {
		m.update.Body = &body
	}
}

func (m *merge) keep(what string) {
	m.update.Notes = append(m.update.Notes, "kept "+what+" (--overwrite replaces it)")
}
