package edit

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeBodiesLeftOut     advice.Code = "bodiesLeftOut"
	codeReferencesLeftOut advice.Code = "referencesLeftOut"
	codeAuthorChanged     advice.Code = "authorChanged"
)

var reference = phrase.Pattern(`https?://[^\s<>()]*[\w/]|(?:\b[\w.-]+/[\w.-]+)?#\d+\b`)

// tellOfLostWords names what the old messages said and the plan's do not. Whether a new body says
// as much as the old ones cannot be known, so it names a body only where none takes its place.
func tellOfLostWords(t *txn.Txn, s subject, r *ranges.Range) {
	var kept strings.Builder
	explained, placed := map[*object.Commit]bool{}, map[*object.Commit]bool{}
	for _, g := range plan.Groups(r.Planner.Stretches) {
		text := g.Text()
		m := message.Parse(text)
		kept.WriteString(text + "\n")
		for _, c := range g.Sources() {
			placed[c] = true
			explained[c] = explained[c] || m.HasBody() || restates(m.Subject, message.Parse(c.Text()).Prose)
		}
	}
	told := worthKeeping(s, r, func(c *object.Commit) bool { return placed[c] })
	var bodies []string
	for _, c := range told {
		if message.Parse(c.Text()).Prose != "" && !explained[c] {
			bodies = append(bodies, c.Label())
		}
	}
	known := reference().FindAllString(kept.String(), -1)
	references := slices.DeleteFunc(referencesOf(told), func(r string) bool { return slices.Contains(known, r) })
	if len(bodies) > 0 {
		t.User.Notify(codeBodiesLeftOut.Noticef("the plan gives no body in place of that of %s", phrase.Some(bodies)))
	}
	if len(references) > 0 {
		t.User.Notify(codeReferencesLeftOut.Noticef("the plan's messages no longer refer to %s",
			phrase.Some(references)))
	}
}

// worthKeeping returns the commits whose work lasts, and whose words are a person's.
func worthKeeping(s subject, r *ranges.Range, lasts func(*object.Commit) bool) []*object.Commit {
	return slices.DeleteFunc(shape.WithoutReverts(r.Planner.Commits), func(c *object.Commit) bool {
		wasMerge := s.snapshot.Graph.IsMerge(c.KnownAs()) // whose words are git's, or ours
		return !lasts(c) || wasMerge || message.IsChoreBot(c.AuthorText())
	})
}

// referencesOf lists the issues and links that some messages name outside their trailers, each once.
func referencesOf(commits []*object.Commit) (references []string) {
	for _, c := range commits {
		m := message.Parse(c.Text())
		for _, found := range reference().FindAllString(m.Subject+"\n"+m.Prose, -1) {
			if !slices.Contains(references, found) && !isLocal(found) {
				references = append(references, found)
			}
		}
	}
	return references
}

var linkHost = phrase.Pattern(`^https?://(?:[^/@]*@)?(?:\[([^\]]*)|([\w.-]*))`)

// isLocal recognises a link to the reader's own machine or network, which a message gives as an example.
func isLocal(link string) bool {
	found := linkHost().FindStringSubmatch(link)
	if found == nil {
		return false
	}
	host := strings.ToLower(found[1] + found[2])
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsPrivate() || !ip.IsGlobalUnicast()
	}
	return strings.HasSuffix("."+host, ".localhost")
}

// restates reports whether a subject has three in four of the longer words of a one-line body, whatever their endings.
func restates(subject, body string) bool {
	said, wanted := stems(subject), stems(body)
	missing := slices.DeleteFunc(slices.Clone(wanted), func(stem string) bool { return slices.Contains(said, stem) })
	return !strings.Contains(strings.TrimSpace(body), "\n") && len(wanted) > 0 && 4*len(missing) <= len(wanted)
}

func stems(text string) (all []string) {
	const length = 4
	for _, word := range shape.Words(text) {
		if letters := []rune(word); len(letters) >= length {
			all = append(all, string(letters[:length]))
		}
	}
	return all
}

// tellOfAuthors names the people who were the author of a commit, and are now only co-authors.
func tellOfAuthors(t *txn.Txn, r *ranges.Range) {
	var authors, others []string
	groups := plan.Groups(r.Planner.Stretches)
	for _, g := range groups {
		authors = append(authors, g.Lead.AuthorText())
	}
	for _, g := range groups {
		for _, c := range withDissolved(r, g.Sources()) {
			person := c.AuthorText()
			if message.DeservesCredit(person, authors...) {
				authors = append(authors, person)
				asAuthor := message.Name(g.Lead.AuthorText())
				others = append(others, message.Name(person)+" (with "+asAuthor+" as the author)")
			}
		}
	}
	if len(others) > 0 {
		t.User.Notify(codeAuthorChanged.Noticef("now credited only with Co-authored-by: %s", phrase.Some(others)))
	}
}

// withDissolved adds the commits that went into some others as the merges were dissolved.
func withDissolved(r *ranges.Range, commits []*object.Commit) []*object.Commit {
	if r.Line == nil {
		return commits
	}
	for _, e := range r.Line.Events {
		takesIt := func(c *object.Commit) bool { return c.KnownAs() == e.Into.KnownAs() }
		if e.Kind == linear.Folded && slices.ContainsFunc(commits, takesIt) {
			commits = append(commits, e.Commit)
		}
	}
	return commits
}
