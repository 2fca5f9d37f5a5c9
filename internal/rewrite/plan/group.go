package plan

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Group is one commit of the new history.
type Group struct {
	// Lead gives the commit its author, headers and message.
	Lead  *object.Commit
	Folds []Fold
	// Picks, if set, are the commits whose changes make up this one. Otherwise
	// those are Lead and Folds.
	Picks []*object.Commit
	// Message, if set, is the whole message. Otherwise it is composed.
	Message *string
	// Edit asks for the message to be opened in the editor.
	Edit bool
	// Stop pauses at the commit, for the user to change it.
	Stop bool
	// Reason says why the commit was moved, reworded, split or added to.
	Reason string
	// Absorbed lists the paths from which staged hunks come in.
	Absorbed []string
	// Exec are shell commands that must succeed on the commit.
	Exec []string
}

// Fold is a commit that goes into another.
type Fold struct {
	Commit *object.Commit
	Keep   Keep
	// Partial is set if only some of the commit's change goes here.
	Partial bool
	Reason  string
	// Advisory is set if a branch passes --check without this fold.
	Advisory bool
}

// Keep says how much of a folded commit's message survives. Its trailers always do.
type Keep int

// The amounts.
const (
	KeepTrailers Keep = iota
	KeepAside         // its body, and a subject that names an issue or a break, as a follow-up's words
	KeepBody
	KeepAll
	Replace // it takes the place of the lead's subject and prose
)

// KeepOnSquash keeps every word of a commit's message that says something.
func KeepOnSquash(c *object.Commit, noise message.Noise) Keep {
	m := message.Parse(c.Text())
	empty := noise.Match(m) && !message.Topical(m.Subject) && !message.Consequential(m.Subject, "")
	if marker, _ := message.CutMarker(m.Subject); marker != "" || empty {
		return KeepBody
	}
	return KeepAll
}

// Applied lists the commits that a runner applies for the group.
func (g *Group) Applied() []*object.Commit {
	if g.Picks != nil {
		return g.Picks
	}
	return g.Sources()
}

// Sources lists the original commits that the group stands for.
func (g *Group) Sources() []*object.Commit {
	commits := []*object.Commit{g.Lead}
	for _, f := range g.Folds {
		commits = append(commits, f.Commit)
	}
	return commits
}

// Reworded reports whether the message differs from the lead's.
func (g *Group) Reworded() bool { return g.Text() != g.Lead.Text() }

// SetText fixes the whole message.
func (g *Group) SetText(text string) { g.Message = &text }

// SetWords replaces the subject and prose, and keeps the trailers. One that the text gives takes
// the place of those with its key, unless that credits a person, as Signed-off-by does.
func (g *Group) SetWords(text string) {
	// Without the folds' words, of which a subject could pass for a trailer.
	folds := slices.Clone(g.Folds)
	for i, f := range folds {
		if f.Keep != Replace {
			folds[i].Keep = KeepTrailers
		}
	}
	m := message.Parse(text)
	isReplaced := func(old message.Trailer) bool {
		sameKey := func(given message.Trailer) bool { return strings.EqualFold(given.Key(), old.Key()) }
		return !strings.HasSuffix(strings.ToLower(old.Key()), "-by") && slices.ContainsFunc(m.Trailers, sameKey)
	}
	m.AddTrailers(slices.DeleteFunc(message.Parse(Compose(g.Lead.Text(), g.Lead, folds)).Trailers, isReplaced)...)
	g.SetText(m.String())
}

// Text returns the commit's message, in UTF-8.
func (g *Group) Text() string {
	if g.Message != nil {
		return *g.Message
	}
	return Compose(g.Lead.Text(), g.Lead, g.Folds)
}

// Compose returns text with the messages of folds added: their words as each
// says, their trailers in one block, and credit for authors other than lead's.
// If they add nothing, text comes back byte for byte.
func Compose(text string, lead *object.Commit, folds []Fold) string {
	if len(folds) == 0 {
		return text
	}
	original := message.Parse(text)
	m, trailers := original, slices.Clone(original.Trailers)
	for _, f := range folds {
		if f.Keep != Replace {
			continue
		}
		if replacement := message.Parse(message.Replacement(f.Commit.Text())); replacement.Subject != "" {
			m = replacement
		}
	}
	var prose, asides []string
	for _, f := range folds {
		folded := message.Parse(f.Commit.Text())
		if f.Keep == Replace { // or a new subject such as "fix: this" would pass for a trailer
			folded = message.Parse(message.Replacement(f.Commit.Text()))
		}
		switch {
		case f.Keep == KeepAll && folded.Subject != m.Subject:
			prose, asides = append(prose, folded.Subject, folded.Prose), append(asides, folded.Asides)
		case f.Keep == KeepAll, f.Keep == KeepBody:
			prose, asides = append(prose, folded.Prose), append(asides, folded.Asides)
		case f.Keep == KeepAside && message.Consequential(folded.Subject, lead.Text()):
			asides = append(asides, folded.Subject, folded.Prose, folded.Asides)
		case f.Keep == KeepAside:
			asides = append(asides, folded.Prose, folded.Asides)
		}
		if f.Partial { // or several commits could end up with the one id
			folded.Trailers = message.WithoutChangeID(folded.Trailers)
		}
		trailers = append(trailers, slices.DeleteFunc(folded.Trailers, func(t message.Trailer) bool {
			credited := message.CoAuthors([]message.Trailer{t})
			return len(credited) > 0 && message.SamePerson(credited[0], lead.AuthorText())
		})...)
	}
	for _, f := range folds {
		author := f.Commit.AuthorText()
		if message.DeservesCredit(author, append(message.CoAuthors(trailers), lead.AuthorText())...) {
			trailers = append(trailers, message.Trailer("Co-authored-by: "+author))
		}
	}
	m.AddProse(prose...)
	m.AddAsides(asides...)
	m.AddTrailers(trailers...)
	if m.String() == original.String() {
		return text
	}
	return m.String()
}

// keeps reports whether the group is c as it is.
func (g *Group) keeps(c *object.Commit) bool {
	return g.Lead == c && len(g.Folds)+len(g.Picks) == 0 && !g.Reworded()
}
