package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A view is what a body template sees. Its exported fields are a promise to
// users' own templates (docs/pr-text.md), and every string is escaped already.
type view struct {
	Branch  string
	Heading string // the #s for a section, one level below the repository template's

	Backport string // the sentence that says of what it is one

	Subject     string   // of the commit that matters most
	Why         string   // its prose
	Summarised  bool     // the author gave the reason, which stands apart; Why is then empty
	Reasons     []reason // the prose of the next few commits
	MoreReasons []reason // and of the rest, then the minor commits, with or without prose
	ListFirst   bool     // the prose is only that of later steps, which must not read as the reason for the whole
	LeftOut     int      // commits whose prose there was no room for

	Changes  []item
	Groups   []group // none if there is only one change
	Breaking []string
	Closes   []string
	Related  []string
	Specs    []string
	Areas    []area
	Size     int

	Tests     []string // the changed tests, as code
	MoreTests int
}

type reason struct{ Subject, Prose string }

type group struct {
	Name    string
	Type    message.Type
	Changes []item
	More    int // changes that are not listed
}

// An item escapes only the parts that the template asks for.
type item struct {
	escape                      escaper
	subject, scope, description string
	Type                        message.Type
	Breaking                    bool
}

// Subject returns the whole first line.
func (i item) Subject() string { return i.escape.line(i.subject) }

// Scope returns what a conventional subject has in parentheses.
func (i item) Scope() string { return i.escape.line(i.scope) }

// Description returns the subject without its type and scope.
func (i item) Description() string { return i.escape.line(i.description) }

// What a body shows at most. Past these, more text would hide what matters.
const (
	maxReasons              = 3
	maxReasonLines          = 25 // longer prose of a lesser commit is folded away
	maxReasonLinesBesideWhy = 4
	maxListed               = 100
	// maxShown is as much as anyone reads, even if the forge takes more.
	maxShown = 65536
	// Prose leaves this much of it to the other sections.
	roomForOne, roomForMany = 3000, 25000
)

func (w *writer) view(l layout) view {
	s := w.story
	v := view{
		Branch: sanitize.Code(w.Branch), Heading: headingUnder(l.level), Summarised: l.summarised,
		Areas: areasOf(w.Files), Size: Size(w.Files), Changes: w.newGroup("", "", s.changes).Changes,
	}
	v.Backport = w.backport()
	v.Tests, v.MoreTests = testsOf(w.Files)
	if len(v.Changes) > 1 {
		v.Groups = w.groupsOf(s.changes)
	}
	w.addProse(&v)
	w.addIssues(&v, l)
	for _, c := range s.all {
		for _, note := range c.breakingNotes[:min(len(c.breakingNotes), maxListed-len(v.Breaking))] {
			v.Breaking = append(v.Breaking, w.line(note))
		}
	}
	for _, spec := range w.Specs {
		v.Specs = append(v.Specs, spec.markdown())
	}
	return v
}

// addProse shows the prose of the commits that matter most, and folds the rest
// away. Beside a summary, all of it is folded away.
func (w *writer) addProse(v *view) {
	s, room := w.story, min(w.Dialect.MaxBody, maxShown)-roomForOne
	if len(s.changes) > 1 {
		room -= roomForMany - roomForOne
	}
	speakers, shown := slices.Clone(s.changes), ""
	if s.lead == nil {
		speakers = slices.Clone(s.all)
	} else if v.Subject = w.forSubjectOf(s.lead).line(s.lead.message.Subject); !v.Summarised {
		shown, v.Why = s.lead.prose, w.quote(s.lead.prose, room)
		room -= len(v.Why)
	}
	maxLines := maxReasonLines
	if v.Why != "" {
		maxLines = maxReasonLinesBesideWhy
	}
	ranks := make(map[*change]int, len(speakers))
	for _, c := range speakers {
		ranks[c] = c.rank()
	}
	slices.SortStableFunc(speakers, func(a, b *change) int { return cmp.Compare(ranks[b], ranks[a]) })
	for i, c := range slices.Concat(speakers, s.minor) {
		isMinor := i >= len(speakers)
		if !isMinor && (c.prose == "" || c.prose == shown) {
			continue
		}
		if room < maxLine {
			v.LeftOut++
			continue
		}
		r := reason{w.forSubjectOf(c).line(cmp.Or(c.message.Subject, "(no subject)")), w.quote(c.prose, room)}
		room -= len(r.Subject) + len(r.Prose)
		if !v.Summarised && !isMinor && s.explainsBranch(c) &&
			len(v.Reasons) < maxReasons && linesOnScreen(r.Prose) <= maxLines {
			later := slices.Index(s.changes, c) > slices.Index(s.changes, s.lead)
			v.ListFirst = v.Why == "" && later && (v.ListFirst || v.Reasons == nil)
			v.Reasons = append(v.Reasons, r)
		} else {
			v.MoreReasons = append(v.MoreReasons, r)
		}
	}
}

// explainsBranch reports whether a change's prose belongs with the reason for the
// whole. That of a test, or of a small step within the lead's files, is a detail.
func (s story) explainsBranch(c *change) bool {
	if s.lead == nil || c == s.lead {
		return true
	}
	return standsAlone(c.prose) && (!c.isAboutTests() || s.lead.isAboutTests()) &&
		(!c.overlaps || 2*c.size >= s.lead.size)
}

func linesOnScreen(text string) (n int) {
	const columns = 100
	for line := range strings.Lines(text) {
		n += 1 + len(line)/columns
	}
	return n
}

func (w *writer) addIssues(v *view, l layout) {
	closing, related := w.issues()
	if w.GoTemplate == "" {
		closing, related = unstated(closing, l.stated), unstated(related, l.stated)
	}
	if _, asked := l.parts[form.Issues]; v.Groups == nil && !asked { // A short body does not repeat itself.
		related = unstated(related, w.closing.findIssues(cmp.Or(v.Why, v.Subject)))
	}
	v.Closes, v.Related = names(closing), names(related)
}

// ungrouped names the list of changes that are not grouped by type.
const ungrouped = "Changes"

var groupNames = map[message.Type]string{
	message.Feat: "Features", message.Fix: "Fixes", message.Perf: "Performance", message.Refactor: "Refactoring",
	message.Revert: "Reverts", message.Test: "Tests", message.Docs: "Documentation", message.Build: "Build",
	message.CI: "CI", message.Style: "Style", message.Chore: "Chores", "": "Other changes",
}

// groupsOf groups changes by type. Where half the subjects have no type, groups
// would only scatter them, and all stay in one list.
func (w *writer) groupsOf(changes []*change) []group {
	byType := map[message.Type][]*change{}
	for _, c := range changes {
		byType[c.Type] = append(byType[c.Type], c)
	}
	if len(byType[""])*2 >= len(changes) {
		g := w.newGroup(ungrouped, "", changes)
		for i, c := range g.Changes {
			g.Changes[i].scope, g.Changes[i].description = "", c.subject
		}
		return []group{g}
	}
	var groups []group
	for _, kind := range append(message.Types(), "") {
		if len(byType[kind]) > 0 {
			groups = append(groups, w.newGroup(groupNames[kind], kind, byType[kind]))
		}
	}
	return groups
}

func (w *writer) newGroup(name string, kind message.Type, changes []*change) group {
	g := group{Name: name, Type: kind}
	listed := map[string]bool{}
	for _, c := range changes {
		switch subject := c.message.Subject; {
		case listed[subject]:
		case len(g.Changes) == maxListed:
			g.More++
		default:
			listed[subject] = true
			g.Changes = append(g.Changes, item{w.forSubjectOf(c), subject, c.Scope, c.Description, c.Type, c.Breaking})
		}
	}
	return g
}

func (l Link) markdown() string {
	name := sanitize.Code(l.Name)
	if l.URL == "" {
		return name
	}
	url := strings.NewReplacer(
		" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60", `\`, "%5C",
	).Replace(l.URL)
	return sanitize.Inline("[" + name + "](" + url + ")")
}
