package compose

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A filling brings all of a body that is ours up to date, apart from the main
// block. A new body and an open one take the same path: a new one is the template
// with an empty main block.
type filling struct {
	body  forge.Body
	stamp stamp
	kept  []form.Topic // parts that have news, but that someone has edited
}

// fromCommits fills the body in, and returns the text for its main block: all
// that found no other place.
func (f *filling) fromCommits(w *writer) (sanitize.Body, error) {
	if f.stamp.form != "" {
		f.body = w.blanks.apply(f.body, &f.stamp)
	}
	if w.summary != nil {
		f.putSummary(*w.summary)
	}
	body := f.body.String()
	theirs := outline(body)
	main, _ := findBlock(body)
	l := layout{level: theirs.LevelAt(main.start), parts: map[form.Topic]int{}}
	_, l.summarised = findPart(body, summaryPart)
	if f.stamp.form != "" {
		l.asksWhat = theirs.TopicAt(main.start) == form.Changes
		l.stated = w.blanks.issuesSettled(theirs, f.stamp, w.closing)
	}
	places := theirs.Places()
	for _, topic := range parseTopics(f.stamp.asked) {
		if p, exists := findPart(body, topic); exists {
			l.parts[topic] = theirs.LevelAt(p.start)
		} else if place, ok := places[topic]; ok || f.wrote(topic) {
			l.parts[topic] = theirs.LevelAt(place.Start)
		}
	}
	text, parts, err := w.write(l)
	for _, topic := range parseTopics(f.stamp.asked) {
		f.put(topic, markPart(topic, parts[topic]))
	}
	return text, err
}

// fromDraft takes over the parts and blanks of a draft.
func (f *filling) fromDraft(draft string, s stamp) {
	if f.stamp.form != "" && f.stamp.form == s.form {
		f.body = blanksOfDraft(draft, s).apply(f.body, &f.stamp)
	}
	for _, topic := range topics {
		p, _ := findPart(draft, topic)
		switch old, _ := findPart(f.body.String(), topic); {
		case p.end == 0 || !p.edited() || digest(p.text) == digest(old.text):
			f.put(topic, trusted(draft[p.start:p.end]))
		case old.editedOnServer():
			f.kept = append(f.kept, topic)
		default:
			f.write(topic, p.asTyped(topic))
		}
	}
	if p, found := findPart(draft, summaryPart); found {
		f.putSummary(trusted(p.text))
	}
}

// put writes a part, unless someone has edited or removed it.
func (f *filling) put(topic form.Topic, marked sanitize.Body) {
	old, exists := findPart(f.body.String(), topic)
	next, _ := findPart(marked.String(), topic)
	switch {
	case old.digest == next.digest, !exists && f.wrote(topic):
	case exists && old.edited():
		f.kept = append(f.kept, topic)
	default:
		f.write(topic, marked)
	}
}

func (f *filling) write(topic form.Topic, marked sanitize.Body) {
	f.body = putPart(f.body, topic, marked, outline(f.body.String()).Places()[topic])
	written := slices.DeleteFunc(parseTopics(f.stamp.parts), func(t form.Topic) bool { return t == topic })
	if marked.String() != "" {
		written = append(written, topic)
	}
	f.stamp.parts = formatTopics(written)
}

func (f *filling) wrote(topic form.Topic) bool {
	return slices.Contains(parseTopics(f.stamp.parts), topic)
}

// putSummary writes the author's words where the reason goes, unless someone has edited the last ones.
func (f *filling) putSummary(summary sanitize.Body) {
	switch old, exists := findPart(f.body.String(), summaryPart); {
	case exists && old.digest == digest(summary.String()):
		return
	case exists && old.edited() && digest(old.text) != digest(summary.String()):
		f.kept = append(f.kept, summaryPart)
		return
	}
	var place form.Place
	if slices.Contains(parseTopics(f.stamp.asked), form.Reason) {
		place = outline(f.body.String()).Places()[form.Reason]
	}
	f.body = putPart(f.body, summaryPart, markPart(summaryPart, summary), place)
}
