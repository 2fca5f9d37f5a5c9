package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A writer puts a story into words, for whichever places a body has.
type writer struct {
	Input
	escaper
	story    story
	template string         // the repository's, escaped
	summary  *sanitize.Body // nil if none was given
	blanks   blanks
}

// A layout is what a body has room for, and what it says already.
type layout struct {
	level      int                // of the heading above the main block, or 0
	asksWhat   bool               // that heading asks what changed, which prose alone may not say
	parts      map[form.Topic]int // the topics with a heading of their own, and its level
	stated     []issue            // outside our text
	summarised bool               // the author has given the reason
}

func newWriter(in Input, s story, escape escaper) (*writer, error) {
	template, err := sanitize.NewBody(defuseMarkers(withoutColours(in.RepoTemplate)))
	if err != nil {
		return nil, fmt.Errorf("the pull request template: %w", err)
	}
	w := &writer{Input: in, escaper: escape, story: s, template: markdown.TrimBlankLines(template.String())}
	w.blanks = blanksOfTemplate(w.template, w.answers())
	if in.Dialect.TemplateFrontMatter {
		w.template = markdown.TrimBlankLines(form.WithoutSamples(w.template, w.answers()))
	}
	if in.Summary == nil {
		return w, nil
	}
	unwrapped := markdown.Unwrap(markdown.TrimBlankLines(withoutColours(*in.Summary)))
	summary, err := sanitize.NewBody(defuseMarkers(unwrapped))
	if err != nil {
		return nil, fmt.Errorf("the summary: %w", err)
	}
	if size, limit := len(summary.String()), in.Dialect.MaxBody/4; size > limit {
		return nil, failure.Usage.Errorf("the summary is %d bytes long; the limit is %d", size, limit).
			Hint("shorten it, or give the whole description with --body-file")
	}
	w.summary = &summary
	return w, nil
}

// answers returns what the template's blanks and boxes may ask for.
func (w *writer) answers() form.Answers {
	a := form.Answers{Kind: w.story.kind(w.Files)}
	closing, related := w.issues()
	a.Closes, a.Related = names(onlyRelated(closing[:min(len(closing), maxListed)])), names(related)
	a.AlsoFixes = slices.ContainsFunc(w.story.changes, func(c *change) bool { return c.Type == message.Fix })
	a.Breaking = slices.ContainsFunc(w.story.all, func(c *change) bool { return c.Breaking })
	// Only Conventional Commits say that a change breaks nothing, by leaving out the "!".
	mayBreak := func(c *change) bool { return c.Type == "" || strings.HasPrefix(c.Description, `Revert "`) }
	a.Compatible = !a.Breaking && w.story.lead != nil && !slices.ContainsFunc(w.story.changes, mayBreak)
	return a
}

// newPage fills the template in.
func (w *writer) newPage() (page, error) {
	places := form.Parse(w.template).Places()
	place := places[form.Description]
	empty, err := newPage(w.template[:place.Start], "", w.template[place.End:])
	if err != nil {
		return page{}, err
	}
	f := filling{body: forge.BodyOf(sanitize.Join(empty.before, mark(empty.text, stamp{}), empty.after))}
	if w.template != "" {
		f.stamp.form = digest(w.template)
	}
	if w.GoTemplate == "" { // The user's own template decides where things go.
		hasNoPlace := func(t form.Topic) bool { return places[t] == form.Place{} }
		f.stamp.asked = formatTopics(slices.DeleteFunc(slices.Clone(topics), hasNoPlace))
	}
	text, err := f.fromCommits(w)
	if err != nil {
		return page{}, err
	}
	body := f.body.String()
	main, _ := findBlock(body)
	p, err := newPage(body[:main.start], "", body[main.end:])
	if err != nil {
		return page{}, err
	}
	if p.text, err = mainText(text); err != nil {
		return page{}, err
	}
	p.stamp = f.stamp
	p.stamp.around = p.aroundDigest()
	return p, nil
}

// write returns the text of the main block and of each part.
func (w *writer) write(l layout) (main sanitize.Body, parts map[form.Topic]sanitize.Body, err error) {
	v := w.view(l)
	if w.GoTemplate != "" {
		main, err = render(w.GoTemplate, v)
		return main, nil, err
	}
	parts = map[form.Topic]sanitize.Body{}
	for _, topic := range topics {
		if _, asked := l.parts[topic]; !asked {
			continue
		}
		rest := v
		part, err := render("", w.takeOut(&rest, topic, l))
		if err != nil {
			return main, nil, err
		}
		// Only the main block can be cut to fit, so long text stays there.
		if len(part.String()) <= w.Dialect.MaxBody/8 {
			v, parts[topic] = rest, part
		}
	}
	if _, asked := l.parts[form.Reason]; asked {
		v.Summarised = false // The summary is under that heading, and this one needs words too.
	}
	if l.level > 0 && v.Why == "" && (v.Reasons == nil || v.ListFirst) &&
		len(v.Groups) == 1 && v.Groups[0].Name == ungrouped {
		v.Groups = unnamed(v.Groups)
	}
	if l.asksWhat && v.Groups == nil && v.Why != "" {
		v.Why = v.Subject + "\n\n" + v.Why
	}
	if v.Areas == nil && len(l.parts) > 0 {
		v.Subject = cmp.Or(v.Subject, w.line(w.story.title(w.Branch, w.Files)))
	}
	main, err = render("", v)
	return main, parts, err
}

// takeOut moves what belongs to a topic from v into a view of its own. Without a
// Heading, the built-in template writes none.
func (w *writer) takeOut(v *view, topic form.Topic, l layout) (part view) {
	switch topic {
	case form.Type:
		part.Why = form.Parse(w.template).NameOf(w.story.kind(w.Files))
	case form.Reason:
		part.Why, part.Reasons, v.Why, v.Reasons = v.Why, v.Reasons, "", nil
	case form.Changes:
		part.Heading, part.Groups, part.Areas = headingUnder(l.parts[topic]), w.groupsOf(w.story.changes), v.Areas
		if v.Groups, v.Areas = nil, nil; len(part.Groups) == 1 {
			part.Groups = unnamed(part.Groups)
		}
		// The heading of the main block then asks only for a summary.
		if _, asked := l.parts[form.Breaking]; !asked {
			part.Breaking, v.Breaking = v.Breaking, nil
		}
		if _, asked := l.parts[form.Tests]; !asked {
			part.Tests, part.MoreTests, v.Tests = v.Tests, v.MoreTests, nil
		}
	case form.Breaking:
		part.Breaking, v.Breaking = v.Breaking, nil
		if w.answers().Compatible && form.Parse(w.template).AsksWhetherBreaking() {
			part.Why = "No."
		}
	case form.Issues:
		part.Closes, part.Related, v.Closes, v.Related = v.Closes, v.Related, nil, nil
	case form.Tests:
		part.Tests, part.MoreTests, v.Tests = v.Tests, v.MoreTests, nil
	}
	return part
}

// unnamed returns a lone group without its heading, which would repeat the one above it.
func unnamed(groups []group) []group {
	only := groups[0]
	only.Name = ""
	return []group{only}
}

func headingUnder(level int) string { return strings.Repeat("#", min(max(level+1, 3), 6)) }
