package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A story is the history that a tidy would leave, whether or not the branch was
// tidied: follow-ups are folded into their commits, and exact inverses are gone.
type story struct {
	changes []*change // in the order of the commits
	lead    *change   // the one that matters most, or nil if all is noise
	minor   []*change // probably follow-ups, which a tidy leaves, but with something to say; they are folded away
	all     []*change // with the noise, which may still name issues
}

// A change is a commit together with those that belong to it.
type change struct {
	message   message.Message
	files     []File
	followUps []*change // not listed, but their issues and breaking notes count
	footprint           // of the commit itself

	noise    bool
	minor    bool
	imported bool // its message is another project's log
	comments bool // all that it does to code is in comments
	// reverses is the earlier change whose subject it takes back, if there is one.
	reverses *change

	// These are read from the final message.
	message.Conventional // without a Type if the subject has none
	prose                string
	breakingNotes        []string
	issues               []issue
}

func newStory(in Input, closing closingWords) story {
	var s story
	kept, ships := foldCommits(in), shipping(in.Files, in.Commits)
	anyShips := slices.ContainsFunc(kept, func(c *change) bool { return !c.noise && len(c.files) > 0 && ships(c) })
	said := map[string]bool{}
	for _, c := range kept {
		c.read(closing)
		s.all = append(s.all, c)
		switch c.noise = c.noise || c.message.Subject == "" || mergeSubject().MatchString(c.message.Subject); {
		case c.noise:
		case c.Breaking, c.reverses != nil && ships(c):
			s.changes = append(s.changes, c)
		case anyShips && !ships(c):
			c.issues = onlyRelated(c.issuesOnPurpose(closing))
		case len(s.changes) > 0 && c.isLesser(s.changes[0]):
			c.issues = c.issuesOnPurpose(closing)
			if c.isWorthFolding(s.changes[0]) && !said[c.message.Subject+c.prose] {
				s.minor = append(s.minor, c)
			}
		default:
			s.changes = append(s.changes, c)
		}
		said[c.message.Subject+c.prose] = true
	}
	s.lead = leadOf(s.changes, in.Branch)
	s.dropRepeatedEndings()
	return s
}

// mergeSubject matches what git calls a merge. A squash or a rebase may leave it on a plain commit.
var mergeSubject = phrase.Pattern(`^Merge (?:remote-tracking |remote )?branch(?:es)? '`)

// foldCommits applies the verdicts of package classify.
func foldCommits(in Input) (kept []*change) {
	verdicts := classify.Branch(in.Commits, in.Judging)
	homes := make([]*change, len(in.Commits)) // the change that each commit is part of; nil if it is gone
	generated := map[string]bool{}
	for _, f := range in.Files {
		generated[f.Path] = f.Generated
	}
	written := newTrail()
	for i, v := range verdicts {
		text := withoutColours(in.Commits[i].Message)
		c := &change{message: message.Parse(unwrapSubject(text)), files: filesOf(in.Commits[i], generated)}
		if v.Role != classify.Merge && v.Role != classify.Cancelled {
			c.footprint = written.add(in.Commits[i], c.files)
		}
		switch {
		case v.Role == classify.Merge, v.Role == classify.Cancelled, v.Role == classify.Empty:
		case v.Target == classify.None:
			c.noise, c.minor, c.comments = v.Role != classify.Real, v.Minor, onlyComments(in.Commits[i])
			if v.Reverses {
				c.reverses = homes[v.Owner]
			}
			homes[i], kept = c, append(kept, c)
		case homes[v.Target] != nil:
			homes[i] = homes[v.Target]
			homes[i].fold(c, v, in.Judging.Noise)
			homes[i].comments = homes[i].comments && (onlyComments(in.Commits[i]) || !hasKind(c.files, classify.Code))
		default: // It outlived the commit that it belongs to.
			c.noise = true
			homes[i], kept = c, append(kept, c)
		}
	}
	return kept
}

// fold takes in a later commit. Its message counts as in `git rebase --autosquash`.
func (c *change) fold(later *change, v classify.Verdict, noise message.Noise) {
	c.files = append(c.files, later.files...)
	switch m := later.message; {
	case v.Marker == message.Amend && m.Prose+joinTrailers(m.Trailers) != "":
		c.message = message.Parse(m.Prose + "\n\n" + joinTrailers(m.Trailers))
		c.message.Asides, c.noise = m.Asides, noise.Match(c.message)
	case v.Marker == message.Squash:
		c.message.AddProse(m.Prose)
		c.message.AddAsides(m.Asides)
		c.message.AddTrailers(m.Trailers...)
	default:
		if v.Marker != "" {
			later.message.Subject = "" // It only repeats the subject of its target.
		}
		c.followUps = append(c.followUps, later)
	}
}

// read takes the message apart.
func (c *change) read(closing closingWords) {
	// What `git subtree --squash` lists, issue numbers included, is not about this repository.
	if c.imported = isSubtreeSquash(c.message); c.imported {
		c.message = message.Message{Subject: c.message.Subject}
	}
	// A message that is only a list has its first item for a subject.
	c.message.Subject = strings.TrimPrefix(strings.TrimPrefix(c.message.Subject, "- "), "* ")
	var conventional bool
	if c.Conventional, conventional = message.ParseConventional(c.message.Subject); !conventional {
		c.Description = c.message.Subject
		if strings.HasPrefix(c.message.Subject, `Revert "`) {
			c.Type = message.Revert
		}
	}
	// A subject's "(#12)" is the pull request that it came from, and is shown with it.
	subject, _, _ := strings.Cut(c.message.Subject, " (#")
	c.issues = closing.forSubjectOf(c).findIssues(subject)
	rest := withoutBoilerplate(c.message) + "\n\n" + joinTrailers(c.message.Trailers)
	c.issues = append(c.issues, closing.findIssues(rest)...)

	prose, note, breaking := readProse(c.message, closing)
	c.prose = markdown.Unwrap(markdown.IndentCode(withoutSquashedNoise(prose)))
	c.Breaking = c.Breaking || breaking
	if c.Breaking {
		if note == "" {
			note = c.Description
		}
		c.breakingNotes = []string{note}
	}
	for _, f := range slices.Concat(foldedEarlier(c.message.Asides), c.followUps) {
		f.read(closing)
		c.issues = append(c.issues, f.issuesOnPurpose(closing)...)
		c.breakingNotes = append(c.breakingNotes, f.breakingNotes...)
		c.Breaking = c.Breaking || f.Breaking
	}
}

// foldedEarlier stands in for the follow-ups that a tidy has folded already. A line
// by itself among their words may have been a subject.
func foldedEarlier(asides string) (followUps []*change) {
	if asides == "" {
		return nil
	}
	for line, alone := range linesAlone(asides) {
		if line = strings.TrimSpace(line); alone && !markdown.StartsItem(line) && !phrase.EndsInAny(line, ".", ":") {
			followUps = append(followUps, &change{message: message.Message{Subject: line}})
		}
	}
	return append(followUps, &change{message: message.Message{Prose: asides}})
}

// issuesOnPurpose returns the issues that a lesser commit closes, or names in its
// subject or on a line of their own. Those in its prose are mostly talk of the review.
func (c *change) issuesOnPurpose(closing closingWords) []issue {
	issues, _ := sortIssues(c.issues)
	subject, _, _ := strings.Cut(c.message.Subject, " (#")
	named := closing.findIssues(subject)
	for line, code := range markdown.Lines(c.message.Prose + "\n" + joinTrailers(c.message.Trailers)) {
		if !code && closing.onlyNamesIssues(strings.TrimSpace(line)) {
			named = append(named, closing.findIssues(line)...)
		}
	}
	return append(issues, onlyRelated(named)...)
}

// dropRepeatedEndings keeps one copy of a last paragraph that several messages share.
func (s story) dropRepeatedEndings() {
	said := map[string]bool{}
	keepOnce := func(c *change) {
		start := strings.LastIndex(c.prose, "\n\n") + 1
		ending := strings.TrimPrefix(c.prose[start:], "\n")
		rest := markdown.TrimBlankLines(c.prose[:start])
		if said[ending] && !endsInCode(c.prose) && !announcesMore(rest) {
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

// issues returns each issue that the commits or the branch's name refer to, once.
func (s story) issues(branch string) (closing, related []issue) {
	var all []issue
	for _, c := range s.all {
		all = append(all, c.issues...)
	}
	if i, ok := issueOfBranch(branch); ok {
		all = append(all, i)
	}
	closing, related = sortIssues(all)
	return closing, related[:min(len(related), maxListed)]
}
