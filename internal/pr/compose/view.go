package compose

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A view is what a body template sees. Its exported fields are a promise to
// users' own templates (docs/pr-text.md), and every string is escaped already.
type view struct {
	Branch  string
	Heading string // the #s for a section, one level below the repository template's

	Subject     string   // of the commit that matters most
	Why         string   // its prose
	Reasons     []reason // the prose of the next few commits
	MoreReasons []reason // and of the rest
	LeftOut     int      // commits whose prose there was no room for

	Changes  []item
	Groups   []group // none if there is only one change
	Breaking []string
	Closes   []string
	Related  []string
	Specs    []string
	Areas    []area
	Size     int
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
	subject, scope, description string
	Type                        message.Type
	Breaking                    bool
}

// Subject returns the whole first line.
func (i item) Subject() string { return line(i.subject) }

// Scope returns what a conventional subject has in parentheses.
func (i item) Scope() string { return line(i.scope) }

// Description returns the subject without its type and scope.
func (i item) Description() string { return line(i.description) }

// What a body shows at most. Past these, more text would hide what matters.
const (
	maxReasons     = 3
	maxReasonLines = 25 // longer prose of a lesser commit is folded away
	maxListed      = 100
	maxLine        = 2000 // bytes of a subject or a note
	// Prose leaves this much of MaxBody to the other sections.
	roomForOne, roomForMany = 3000, 25000
)

func newView(in Input, s story, level int) view {
	v := view{
		Branch: sanitize.Code(in.Branch), Heading: strings.Repeat("#", min(max(level+1, 3), 6)),
		Areas: areasOf(in.Files), Size: Size(in.Files), Changes: newGroup("", "", s.changes).Changes,
	}
	if len(s.changes) > 1 {
		v.Groups = groupsOf(s.changes)
	}
	v.addProse(s)
	v.addIssues(s, in.Branch)
	for _, c := range s.all {
		if c.Breaking && len(v.Breaking) < maxListed {
			v.Breaking = append(v.Breaking, line(cmp.Or(c.breakingNote, c.Description)))
		}
	}
	for _, spec := range in.Specs {
		v.Specs = append(v.Specs, spec.markdown())
	}
	return v
}

func (v *view) addProse(s story) {
	room, speakers := MaxBody-roomForOne, s.changes
	if len(s.changes) > 1 {
		room = MaxBody - roomForMany
	}
	if s.lead == nil {
		speakers = s.all
	} else {
		v.Subject, v.Why = line(s.lead.message.Subject), quote(s.lead.prose, room)
		room -= len(v.Why)
	}
	speakers = slices.Clone(speakers)
	ranks := make(map[*change]int, len(speakers))
	for _, c := range speakers {
		ranks[c] = c.rank()
	}
	slices.SortStableFunc(speakers, func(a, b *change) int { return cmp.Compare(ranks[b], ranks[a]) })
	for _, c := range speakers {
		if c.prose == "" || c == s.lead || s.lead != nil && c.prose == s.lead.prose {
			continue
		}
		if room < maxLine {
			v.LeftOut++
			continue
		}
		r := reason{line(cmp.Or(c.message.Subject, "(no subject)")), quote(c.prose, room)}
		if room -= len(r.Subject) + len(r.Prose); len(v.Reasons) < maxReasons && strings.Count(r.Prose, "\n") < maxReasonLines {
			v.Reasons = append(v.Reasons, r)
		} else {
			v.MoreReasons = append(v.MoreReasons, r)
		}
	}
}

func (v *view) addIssues(s story, branch string) {
	var all []issue
	for _, c := range s.all {
		all = append(all, c.issues...)
	}
	if i, ok := issueOfBranch(branch); ok {
		all = append(all, i)
	}
	closing, related := sortIssues(all)
	if v.Groups == nil { // A short body does not repeat itself.
		shown := refsIn(v.Why)
		related = slices.DeleteFunc(related, func(i issue) bool { return shown[i.ref] })
	}
	v.Closes, v.Related = names(closing), names(related[:min(len(related), maxListed)])
}

func refsIn(text string) map[string]bool {
	refs := map[string]bool{}
	for _, i := range findIssues(text) {
		refs[i.ref] = true
	}
	return refs
}

func names(issues []issue) []string {
	var names []string
	for _, i := range issues {
		names = append(names, i.String())
	}
	return names
}

var groupNames = map[message.Type]string{
	message.Feat: "Features", message.Fix: "Fixes", message.Perf: "Performance", message.Refactor: "Refactoring",
	message.Revert: "Reverts", message.Test: "Tests", message.Docs: "Documentation", message.Build: "Build",
	message.CI: "CI", message.Style: "Style", message.Chore: "Chores", "": "Other changes",
}

// groupsOf groups changes by type. Where most subjects have no type, groups
// would only scatter them, and all stay in one list.
func groupsOf(changes []*change) []group {
	byType := map[message.Type][]*change{}
	for _, c := range changes {
		byType[c.Type] = append(byType[c.Type], c)
	}
	if len(byType[""])*2 > len(changes) {
		g := newGroup("Changes", "", changes)
		for i, c := range g.Changes {
			g.Changes[i].scope, g.Changes[i].description = "", c.subject
		}
		return []group{g}
	}
	var groups []group
	for _, kind := range append(message.Types(), "") {
		if len(byType[kind]) > 0 {
			groups = append(groups, newGroup(groupNames[kind], kind, byType[kind]))
		}
	}
	return groups
}

func newGroup(name string, kind message.Type, changes []*change) group {
	g := group{Name: name, Type: kind}
	listed := map[string]bool{}
	for _, c := range changes {
		switch subject := c.message.Subject; {
		case listed[subject]:
		case len(g.Changes) == maxListed:
			g.More++
		default:
			listed[subject] = true
			g.Changes = append(g.Changes, item{subject, c.Scope, c.Description, c.Type, c.Breaking})
		}
	}
	return g
}

func (l Link) markdown() string {
	name := sanitize.Code(l.Name)
	if l.URL == "" {
		return name
	}
	url := strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60", `\`, "%5C").Replace(l.URL)
	return sanitize.Inline("[" + name + "](" + url + ")")
}

// line escapes a subject or a note.
func line(text string) string {
	if len(text) > maxLine {
		text = clip(text, maxLine) + "…"
	}
	return sanitize.Inline(text)
}

// quote escapes prose, and cuts it to about room bytes.
func quote(prose string, room int) string {
	quoted := sanitize.Quoted(clip(prose, room))
	if len(prose) <= room && len(quoted) <= room {
		return quoted
	}
	head, _ := trusted(quoted).Cut(min(room, len(quoted)-1))
	return head.String() + "\n\n_Left out for length: the rest of this commit message._"
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
