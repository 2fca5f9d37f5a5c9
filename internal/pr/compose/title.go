package compose

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// title returns the lead's subject. If every commit is noise it falls back on what
// a "WIP:" subject goes on to say, then on the branch's name, then on what was changed.
func (s story) title(branch string, files []File) string {
	if s.lead != nil {
		return s.lead.message.Subject
	}
	for _, c := range s.all {
		subject := wipMark().ReplaceAllString(c.message.Subject, "")
		if subject != c.message.Subject && isTitle(subject) {
			return subject
		}
	}
	base := path.Base(branch)
	ticket := ticketKey().FindString(base)
	words := slices.DeleteFunc(markdown.Words(base[len(ticket):]), func(word string) bool {
		return strings.Trim(word, "0123456789") == "" || slices.Contains([]string{"issue", "gh", "patch", "HEAD"}, word)
	})
	name := strings.TrimSpace(ticket + " " + strings.Join(words, " "))
	if name == "" || (message.Noise{}).Match(message.Message{Subject: name}) {
		if name = "update"; len(files) > 0 {
			largest := slices.MaxFunc(files, bySize).Path
			name += " " + cmp.Or(classify.AreaOf(largest).Dir, largest)
		}
	}
	if kind := message.Type(path.Dir(branch)); slices.Contains(message.Types(), kind) {
		return string(kind) + ": " + name
	}
	letters := []rune(name)
	return string(unicode.ToUpper(letters[0])) + string(letters[1:])
}

var (
	wipMark = phrase.Pattern(`(?i)^(?:\[wip\]:?|wip:|wip -) *| *[(\[]wip[)\]]$`)
	// ticketKey matches a leading key, which means nothing without its number.
	ticketKey = phrase.Pattern(`^` + message.TicketKey)
)

func isTitle(subject string) bool {
	return len(markdown.Words(subject)) > 1 && !(message.Noise{}).Match(message.Message{Subject: subject})
}

// leadOf returns the change that gives the title. People start with what the branch
// is for, and what follows mostly polishes it. So the first change leads, unless a
// later one clearly matters more.
func leadOf(changes []*change, branch string) *change {
	topic := markdown.Words(strings.ToLower(path.Base(branch)))
	var lead candidate
	for i, c := range changes {
		shared := c.sharedWords(topic)
		if next := (candidate{c, i, c.rank(), c.weight(shared), shared}); lead.change == nil || next.beats(lead) {
			lead = next
		}
	}
	return lead.change
}

type candidate struct {
	*change
	position, rank, weight, sharedWords int
}

// beats compares a candidate with an earlier one. The factors were chosen with `make accuracy`.
func (c candidate) beats(lead candidate) bool {
	switch {
	case c.reverses == lead.change: // the earlier subject is no longer true
		return true
	case c.rank < lead.rank:
		return lead.isAside(c.change)
	case !c.Breaking && !lead.imported && c.isAside(lead.change):
		return false
	case c.rank == lead.rank && c.comments != lead.comments && hasKind(c.files, classify.Code) &&
		hasKind(lead.files, classify.Code):
		return lead.comments
	case c.rank == lead.rank && c.sharedWords > lead.sharedWords:
		return c.weight > lead.weight
	case c.rank == lead.rank:
		return lead.isAside(c.change) && !c.overlaps ||
			c.weight > 12*lead.weight && phrase.IsOneOf(verbOf(lead.Description), preparing)
	case c.Breaking, lead.imported, lead.onlyIgnores():
		return true
	case c.Type == message.Feat && lead.rank == rankOfFix && lead.size > fewLines:
		// A feature that grew out of a larger fix is seldom what the branch is for.
		return !c.reworks && (c.weight >= lead.weight || lead.Type != "" && 2*c.weight >= lead.weight)
	case c.Type == message.Feat:
		return true
	case !hasKind(c.files, classify.Code):
		return false
	case lead.comments, c.position < 3 && lead.onlyPrepares():
		return true
	}
	return c.Type != "" && lead.Type != "" && 2*c.weight > lead.weight
}

// isAside reports whether a change is so small beside another that a title about it would miss the branch.
// Tests do not count: they may be long for a fix of one line.
func (c *change) isAside(beside *change) bool {
	const times = 20
	size := func(c *change) int {
		return Size(slices.DeleteFunc(slices.Clone(c.files), func(f File) bool { return f.kind() == classify.Test }))
	}
	return !c.Breaking && !beside.imported && !beside.comments && beside.Type != message.Style &&
		hasKind(beside.files, classify.Code) &&
		size(beside) > times*max(size(c), fewLines) && !beside.onlyMakesWay()
}

// onlyMakesWay recognises a move or a reformatting, which is long and still not what a branch is for.
func (c *change) onlyMakesWay() bool {
	return phrase.IsOneOf(verbOf(c.Description), preparing+" format reformat regenerate generate lint vendor")
}

// preparing has the verbs of a small first step that makes way for the real work.
const preparing = "export expose extract move rename prepare"

// onlyPrepares reports whether a change is tests or upkeep, with which people lead up to the real work.
func (c *change) onlyPrepares() bool {
	only, alike := onlyKind(c.files)
	saysSo := slices.ContainsFunc(markdown.Words(strings.ToLower(c.message.Subject)), func(word string) bool {
		return phrase.IsOneOf(word, "test tests spec specs cover reproduce failing")
	})
	addsTests := alike && only == classify.Test && saysSo
	return c.Type == message.Test && hasKind(c.files, classify.Test) ||
		c.Type == "" && (addsTests || isUpkeep(c.Description) && verbOf(c.Description) != "bump")
}

// onlyIgnores recognises the edit of .gitignore with which people settle in.
func (c *change) onlyIgnores() bool {
	return len(c.files) == 1 && path.Base(c.files[0].Path) == ".gitignore"
}

// rankOfFix is also that of a change to code whose subject has no type.
const rankOfFix = 3

// rank orders kinds of change by what they mean to the project's users.
func (c *change) rank() int {
	switch {
	case c.imported, c.onlyIgnores():
		return 0
	case c.Breaking:
		return 5
	case c.comments:
		return 1
	case c.Type == message.Feat:
		return 4
	case c.Type == message.Fix, c.Type == message.Perf,
		c.Type == "" && !isUpkeep(c.Description) && hasKind(c.files, classify.Code):
		return rankOfFix
	case c.Type == message.Refactor, c.Type == message.Revert:
		return 2
	case c.Type == message.Style, c.Type == message.Chore:
		return 0
	}
	return 1
}

// isUpkeep recognises a subject without a type that is about something other than
// what the code does.
func isUpkeep(subject string) bool {
	words := markdown.Words(strings.ToLower(subject))
	openers := []string{
		"doc", "docs", "document", "test", "tests", "ci", "deps",
		"bump", "release", "changelog", "readme", "lint", "merge",
	}
	return len(words) == 0 || slices.Contains(openers, words[0]) ||
		slices.Contains(words, "typo") || slices.Contains(words, "typos")
}

// weight is a change's size, with code counting most, raised by signs that the
// branch was made for it.
func (c *change) weight(sharedWords int) int {
	size := 1
	for _, f := range c.files {
		if f.kind() == classify.Code {
			size += 4 * f.lines()
		} else if !f.kind().MadeByTool() {
			size += f.lines()
		}
	}
	signs := 1 + 2*sharedWords
	if slices.ContainsFunc(c.issues, func(i issue) bool { return i.keyword != "" }) {
		signs++
	}
	return size * signs
}

// sharedWords counts the words of the branch's name that the subject has too.
func (c *change) sharedWords(topic []string) (n int) {
	subject := markdown.Words(strings.ToLower(c.message.Subject))
	for _, word := range topic {
		if len(word) > 3 && slices.Contains(subject, word) {
			n++
		}
	}
	return n
}
