package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// A story is a range as its author means it, whether or not it has been tidied:
// marked commits are folded, revert pairs cancel, and noise is set aside.
type story struct {
	changes []*change // in the order of the commits
	lead    *change   // the one that matters most, or nil if all is noise
	all     []*change // with the noise, which may still name issues
}

// A change is a commit with those that were folded into it.
type change struct {
	id       string
	oneline  string // the subject that later commits know it by
	message  message.Message
	files    []File
	squashed []string // prose to add to the message
	unspoken []string // messages that folding drops, whose issues still count

	noise     bool
	imported  bool // its message is another project's log
	reverts   *change
	cancelled bool

	// These are read from the final message.
	message.Conventional // without a Type if the subject has none
	prose                string
	breakingNote         string
	issues               []issue
}

func tell(commits []Commit, noise message.Noise, branch string) story {
	var s story
	for _, c := range fold(commits) {
		if c.cancelled || c.reverts != nil {
			continue
		}
		c.read()
		s.all = append(s.all, c)
		if c.noise = c.noise || c.message.Subject == "" || noise.Match(c.message); !c.noise {
			s.changes = append(s.changes, c)
		}
	}
	s.lead = leadOf(s.changes, branch)
	s.dropRepeatedEndings()
	return s
}

// dropRepeatedEndings keeps one copy of a last paragraph that several messages
// share, such as the line with which a tool signs each commit.
func (s story) dropRepeatedEndings() {
	said := map[string]bool{}
	keepOnce := func(c *change) {
		start := strings.LastIndex(c.prose, "\n\n") + 1
		ending := strings.TrimPrefix(c.prose[start:], "\n")
		if rest := trimBlankLines(c.prose[:start]); said[ending] && !endsInCode(c.prose) && !announcesMore(rest) {
			c.prose = rest
		}
		said[ending] = true
	}
	if s.lead != nil {
		keepOnce(s.lead)
	}
	for _, c := range s.all {
		if c != s.lead && c.noise == (s.lead == nil) && (s.lead == nil || c.prose != s.lead.prose) {
			keepOnce(c)
		}
	}
}

func fold(commits []Commit) []*change {
	var changes []*change
	earlier := index{}
	for _, commit := range commits {
		c := &change{id: commit.ID, oneline: message.Oneline(commit.Message), message: message.Parse(unwrapSubject(commit.Message)), files: slices.Clip(commit.Files)}
		marker, name := message.CutMarker(c.oneline)
		if target := earlier.find(name, changes); marker != "" && target != nil {
			target.absorb(marker, c)
			earlier.add(c.id, target.message.Subject, target)
			continue
		}
		c.noise = marker != ""
		if target := earlier.revertedBy(c); target != nil {
			c.reverts = target
			for ; target != nil; target = target.reverts {
				target.cancelled = !target.cancelled
			}
		}
		changes = append(changes, c)
		earlier.add(c.id, c.oneline, c)
	}
	return changes
}

// absorb folds a marked commit in, as `git rebase --autosquash` would.
func (c *change) absorb(marker message.Marker, marked *change) {
	c.files = append(c.files, marked.files...)
	switch m := marked.message; {
	case marker == message.Amend && m.Prose+joinTrailers(m.Trailers) != "":
		c.message, c.squashed = message.Parse(m.Prose+"\n\n"+joinTrailers(m.Trailers)), nil
	case marker == message.Squash:
		if m.Prose != "" {
			c.squashed = append(c.squashed, m.Prose)
		}
		c.message.Trailers = append(c.message.Trailers, m.Trailers...)
	default:
		c.unspoken = append(c.unspoken, m.Prose, joinTrailers(m.Trailers))
	}
}

func joinTrailers(trailers []message.Trailer) string {
	var text strings.Builder
	for _, t := range trailers {
		text.WriteString(string(t) + "\n")
	}
	return text.String()
}

// An index finds earlier changes by subject or by the start of an id.
type index map[string]*change

const shortID = 7

func (x index) add(id, subject string, c *change) {
	x[subject] = c
	if len(id) >= shortID {
		x[id[:shortID]] = c
	}
}

func (x index) byID(id string) *change {
	if len(id) < shortID || strings.Trim(id, "0123456789abcdef") != "" {
		return nil
	}
	return x[id[:shortID]]
}

// find also takes the start of a subject, as git does, but looks only so far
// back that a range of stray fixups stays linear.
func (x index) find(name string, changes []*change) *change {
	if c := cmp.Or(x[name], x.byID(name)); c != nil || name == "" {
		return c
	}
	for _, c := range changes[max(0, len(changes)-100):] {
		if strings.HasPrefix(c.oneline, name) {
			return c
		}
	}
	return nil
}

// revertedBy returns the change that c wholly undoes, if any.
func (x index) revertedBy(c *change) *change {
	named, ok := c.message.Reverts()
	target := cmp.Or(x.byID(named.ID), x[named.Subject])
	if !ok || target == nil || target.cancelled {
		return nil
	}
	balance := 0
	for _, f := range slices.Concat(c.files, target.files) {
		balance += f.Added - f.Deleted
	}
	if balance != 0 || lines(c.files) != lines(target.files) {
		return nil
	}
	return target
}

// read takes the message apart.
func (c *change) read() {
	// What `git subtree --squash` lists, issue numbers included, is not about this repository.
	if c.imported = isSubtreeSquash(c.message); c.imported {
		c.message = message.Message{Subject: c.message.Subject}
	}
	c.message.Prose = trimBlankLines(c.message.Prose + "\n\n" + strings.Join(c.squashed, "\n\n"))
	var conventional bool
	if c.Conventional, conventional = message.ParseConventional(c.message.Subject); !conventional {
		c.Description = c.message.Subject
		if strings.HasPrefix(c.message.Subject, `Revert "`) {
			c.Type = message.Revert
		}
	}
	body := c.message.Prose + "\n\n" + joinTrailers(c.message.Trailers)
	// A subject's "(#12)" is the pull request that it came from, and is shown with it.
	subject, _, _ := strings.Cut(c.message.Subject, " (#")
	for _, text := range append([]string{subject, body}, c.unspoken...) {
		c.issues = append(c.issues, findIssues(text)...)
	}
	var breaking bool
	c.prose, c.breakingNote, breaking = readProse(c.message)
	c.Breaking = c.Breaking || breaking
}
