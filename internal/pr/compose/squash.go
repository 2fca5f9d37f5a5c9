package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Squash returns the message of the commit that a pull request is squashed into. The subject is its
// title, as reviewers saw it. The rest comes from the commits, since a body is made for a web page.
func Squash(
	d forge.Dialect, p *forge.Pull, commits []*object.Commit, noise message.Noise,
) (sanitize.Title, sanitize.Body) {
	words := closingWords{verbs: d.ClosingVerbs, lists: d.ClosesLists, pullMark: d.PullMark}
	subject, ref := strings.TrimSpace(p.Title), "("+d.Ref(p.Number)+")"
	if !strings.HasSuffix(subject, ref) {
		subject = sanitize.NewTitle(subject, sanitize.TitleReadable).Cut(d.MaxTitle-len(ref)-1).String() + " " + ref
	}
	var told []message.Message
	var all message.Message
	for _, c := range slices.DeleteFunc(slices.Clone(commits), (*object.Commit).IsMerge) {
		m := message.Parse(c.Text())
		if marker, _ := message.CutMarker(m.Subject); marker == "" && !noise.Match(m) {
			told = append(told, m)
		}
		all.AddTrailers(message.WithoutChangeID(m.Trailers)...)
	}
	all.AddTrailers(coAuthors(commits, all.Trailers)...)
	trailers := make([]string, len(all.Trailers))
	for i, t := range all.Trailers {
		trailers[i] = words.defuse(string(t))
	}
	return sanitize.NewTitle(words.defuse(subject), sanitize.TitleReadable),
		sanitize.NewMessage(words.defuse(squashedProse(told, p.Title)), trailers)
}

// squashedProse keeps what each commit says for itself, under its subject unless the title is that.
func squashedProse(messages []message.Message, title string) string {
	var parts []string
	for _, m := range messages {
		if m.Subject != title || len(messages) > 1 {
			parts = append(parts, "* "+m.Subject)
		}
		if m.Prose != "" {
			parts = append(parts, m.Prose)
		}
	}
	return strings.Join(parts, "\n\n")
}

// coAuthors credits each author whom no trailer does. The first is named too if there are
// several, since the server may give the commit to whoever opened the pull request.
func coAuthors(commits []*object.Commit, trailers []message.Trailer) (added []message.Trailer) {
	var people []string
	for _, c := range commits {
		if person := object.Ident(c.AuthorText()).Person(); !c.IsMerge() && message.DeservesCredit(person, people...) {
			people = append(people, person)
		}
	}
	first := slices.IndexFunc(commits, func(c *object.Commit) bool { return !c.IsMerge() })
	if len(people) == 1 && message.SamePerson(commits[first].AuthorText(), people[0]) { // and not a bot
		return nil
	}
	for _, person := range people {
		if message.DeservesCredit(person, message.CoAuthors(trailers)...) {
			added = append(added, message.Trailer("Co-authored-by: "+person))
		}
	}
	return added
}
