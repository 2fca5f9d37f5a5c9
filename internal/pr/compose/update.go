package compose

import (
	"fmt"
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
}

// minRoom is the least that is worth writing between markers.
const minRoom = 500

// Update merges t with an open pull request's title and body. What people wrote
// anywhere in it, the boxes that they ticked and a title that they changed
// all stay, unless overwrite is set.
func (t Text) Update(title string, body forge.Body, overwrite bool) Update {
	m := merge{Text: t, oldTitle: title, oldBody: body, body: body, stack: t.stackFor(body.String())}
	var marked bool
	switch m.old, marked = findBlock(body.String()); {
	case overwrite:
		m.setTitle()
		m.replaceWhole()
	case !marked && t.forOthers && !t.isAskedFor():
		if m.page.stamp.titleGiven {
			m.setTitle()
		}
		return m.update
	case !marked:
		m.intoUnmarked()
	case m.old.stamp.version != version:
		m.keep("the title and body, which a newer git-zerg wrote")
		return m.update
	default:
		m.mergeTitle()
		m.mergeBody()
	}
	if listed := withStack(m.body, m.stack); overwrite || listed == m.body || !hasEditedPart(m.body, stackPart) {
		m.body = listed
	} else {
		m.keep("the list of the stack, which was edited by hand")
	}
	normal := func(b forge.Body) string { return strings.TrimSpace(textfile.Newlines(b.String())) }
	if normal(m.body) != normal(body) {
		m.update.Body = &m.body
	}
	return m.update
}

// ForOthers returns the text for someone else's pull request. A body that they wrote, or left empty,
// then changes only if the user gives text for it.
func (t Text) ForOthers() Text {
	t.forOthers = true
	return t
}

// isAskedFor reports whether the user gave any of the body, or chose its template.
func (t Text) isAskedFor() bool {
	return t.writer == nil || t.writer.summary != nil || t.templateChosen
}

// HasMarkers reports whether a body has text of ours.
func HasMarkers(body forge.Body) bool {
	_, found := findBlock(body.String())
	return found
}

// A merge works out one Update. Its page's stamp is the one to write.
type merge struct {
	Text
	oldTitle string
	oldBody  forge.Body
	old      block
	stack    sanitize.Body
	body     forge.Body // as it is to be
	update   Update
}

// intoUnmarked adds our text to a pull request that someone else opened.
func (m *merge) intoUnmarked() {
	if m.page.stamp.titleGiven {
		m.setTitle()
	}
	words := func(text string) string { return strings.Join(strings.Fields(withoutPart(text, stackPart)), " ") }
	// Nothing is lost if the body is empty, the template untouched, or ours without its markers.
	replaceable := []string{
		"",
		words(WithoutMarkers(m.page.unfitted())),
		words(m.page.before.String() + "\n\n" + m.page.after.String()),
	}
	if m.writer != nil {
		replaceable = append(replaceable, words(m.writer.template))
	}
	if slices.Contains(replaceable, words(m.oldBody.String())) {
		m.replaceWhole()
		return
	}
	m.keep("the existing description, and put the new text after it")
	end := len(m.oldBody.String())
	m.body = m.oldBody.Replace(end, end, mark(sanitize.Body{}, stamp{}))
	if _, found := findBlock(m.body.String()); found {
		m.old = block{}
		m.fill(false)
	}
}

func (m *merge) mergeTitle() {
	old, next := m.old.stamp, &m.page.stamp
	stillOurs := digest(m.oldTitle) == old.title && !old.titleGiven
	if stillOurs || next.titleGiven && next.title != old.title {
		m.setTitle()
		return
	}
	next.title, next.titleGiven = old.title, old.titleGiven
	isAsGiven := old.titleGiven && digest(m.oldTitle) == old.title // which is no news to the user
	if m.oldTitle != m.Title.String() && !isAsGiven {
		m.keep("the title, which was set by hand")
	}
}

func (m *merge) mergeBody() {
	body, old, next := m.oldBody.String(), m.old.stamp, m.page.stamp
	around, ours := aroundDigest(body[:m.old.start], body[m.old.end:]), m.page.aroundDigest()
	untouched := around == old.around
	draftEdited := ours != around && ours != next.around // outside its markers
	otherTemplate := m.templateChosen && !old.textGiven && next.form != old.form && ours != around && ours != old.around
	replaceable := untouched && partsAreOurs(body, old) && !m.old.edited() && !hasEditedPart(m.oldBody, stackPart)
	switch {
	case draftEdited && replaceable, otherTemplate && replaceable:
		m.page.text = trusted(carryTicks(m.old.text, m.page.text.String()))
		m.keepSummary()
		m.replaceWhole()
		return
	case otherTemplate:
		m.keep("the earlier template, since the body was edited")
	}
	m.page.stamp.around = old.around
	m.fill(untouched)
	filled := m.body.String()
	if b, _ := findBlock(filled); draftEdited && ours != aroundDigest(filled[:b.start], filled[b.end:]) {
		m.keep("the text outside the markers, which differs from the draft's")
	}
}

// keepSummary composes the page anew with the summary that the open pull request has.
func (m *merge) keepSummary() {
	summary, found := findPart(m.oldBody.String(), summaryPart)
	if !found || m.writer == nil || m.writer.summary != nil {
		return
	}
	w := *m.writer
	w.summary = new(trusted(defuseMarkers(summary.text)))
	if p, err := w.newPage(); err == nil {
		p.stamp.title, p.stamp.titleGiven = m.page.stamp.title, m.page.stamp.titleGiven
		m.page = p
	}
}

// replaceWhole writes what stands around the markers too.
func (m *merge) replaceWhole() {
	whole, _ := m.page.body(m.dialect, len(m.stack.String()))
	m.body = forge.BodyOf(whole)
}

// fill brings the blanks, the parts and the main block up to date, where they are.
func (m *merge) fill(untouched bool) {
	f, next := filling{body: m.body, stamp: m.old.stamp}, &m.page.stamp
	text, keepText := m.page.text, m.old.stamp.textGiven && !next.textGiven
	switch {
	case keepText:
		m.keep("the body, which was written by hand")
		if next.textGiven = true; m.writer != nil && m.writer.summary != nil {
			f.putSummary(*m.writer.summary)
		}
	case m.writer == nil:
		f.fromDraft(m.page.unfitted(), *next)
	default:
		var err error
		if text, err = f.fromCommits(m.writer); err != nil { // A Go template failed with these fields alone.
			m.update.Notes, m.body = append(m.update.Notes, "left the body as it is: "+err.Error()), m.oldBody
			return
		}
	}
	for _, topic := range f.kept {
		m.keep(fmt.Sprintf("the part on %q, which was edited by hand", topic))
	}
	body := f.body.String()
	b, _ := findBlock(body)
	if next.formStamp = f.stamp.formStamp; untouched {
		next.around = aroundDigest(body[:b.start], body[b.end:])
	}
	if m.body = f.body; keepText {
		m.restamp(b)
	} else {
		m.replaceBlock(b, text)
	}
}

// replaceBlock puts our text in the room that the rest of the body leaves.
func (m *merge) replaceBlock(b block, text sanitize.Body) {
	rest := len(withoutPart(m.body.String(), stackPart)) + len(m.stack.String()) - (b.end - b.start)
	room := m.dialect.MaxBody - m.page.stamp.room() - rest
	if room < min(minRoom, len(text.String())) {
		note := fmt.Sprintf("left the body as it is: the text outside the markers fills %s's limit", m.dialect.Name)
		m.update.Notes = append(m.update.Notes, note)
		m.body, m.stack = m.oldBody, Text{}.stackFor(m.oldBody.String())
		return
	}
	text, cut := fit(text, room, m.dialect)
	edited := m.old.stamp.text != "" && m.old.edited()
	switch {
	case digest(text.String()) == m.old.stamp.text:
		m.restamp(b)
		return
	case edited && digest(b.text) != digest(text.String()):
		m.keep("the description, which was edited by hand")
		m.page.stamp.textGiven = m.old.stamp.textGiven
		m.restamp(b)
		return
	case cut && !slices.Contains(m.Notes, cutNote(m.dialect)):
		m.update.Notes = append(m.update.Notes, cutNote(m.dialect))
	}
	m.page.stamp.text = digest(text.String())
	ticked := trusted(carryTicks(b.text, text.String()))
	m.body = m.body.Replace(b.start, b.end, sanitize.Join(trusted(m.page.stamp.marker()), ticked, trusted(endMarker)))
}

// restamp keeps the text between the markers, and brings the stamp up to date.
func (m *merge) restamp(b block) {
	next := m.page.stamp
	if next.version, next.text = version, b.stamp.text; next != b.stamp {
		m.body = m.body.Replace(b.start, b.textStart, trusted(next.marker()))
	}
}

func (m *merge) setTitle() {
	if m.oldTitle != m.Title.String() {
		m.update.Title = &m.Title
	}
}

func (m *merge) keep(what string) {
	m.update.Notes = append(m.update.Notes, "kept "+what+" (--overwrite replaces it)")
}
