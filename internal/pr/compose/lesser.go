package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A tidy leaves a commit alone when in doubt, since a wrong fold spoils history. A
// list of changes has the opposite bias: a line that only tells how the branch was
// polished has to be edited out. This file decides what is not worth a line.

// isLesser reports whether a change only completes or polishes the earlier ones, of
// which first gives the branch its theme.
func (c *change) isLesser(first *change) bool {
	adds := c.Type == message.Feat || phrase.IsOneOf(verbOf(c.Description), adding)
	switch {
	case c.minor && !c.outweighs() && (c.reworks || !c.parallels(first)):
		return true
	case c.imported, message.Landed(c.message.Subject), c.closesMoreThan(first):
		return false
	case c.overlaps && !first.talksOfReview() && (talksOfReview(c.message.Subject) || !adds && c.talksOfReview()):
		return true
	case c.Type == message.Feat, c.isPatchOfSeries():
		return false
	case c.saysNothing():
		return c.revisits || c.Type == "" && (c.overlaps || c.size < c.before || !hasKind(c.files, classify.Code))
	case c.afterCode && c.onlyAnnounces() && !c.changesBehaviour(),
		c.overlaps && c.mendsTests() && !first.isAboutTests():
		return true
	case !c.overlaps, c.parallels(first) && !c.reworks:
		return false
	case c.touchesUp(first):
		cleansBase := c.editsBase && c.changesBehaviour() && 2*c.size > fewLines
		return c.revisits && c.reworks || 2*c.size < c.before && !cleansBase
	case !c.revisits:
		return c.reworks && !adds && 2*c.size <= c.before
	case c.afterCode && !c.changesBehaviour():
		return true
	case c.editsBase:
		return false
	case c.reworks && adds:
		return c.size <= fewLines && 5*c.size < c.before
	case c.reworks:
		return c.size <= c.before
	case !adds && (c.inNewFiles || c.Type == message.Docs || c.Type == message.Test):
		return 4*c.size < c.before
	case c.prose != "" || c.Type != "" && len(c.words()) > 2:
		return false
	}
	return 2*c.size <= fewLines && 4*c.size < c.before || !adds && c.size <= fewLines && 8*c.size < c.before
}

// fewLines is the size up to which a change is a detail.
const fewLines = 10

// parallels recognises "Remove the -b flag" after "Remove the -a flag".
func (c *change) parallels(first *change) bool {
	words, firsts := c.words(), first.words()
	shared := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(firsts, word) })
	return len(shared) > 1 && words[0] == firsts[0] && 2*len(shared) > len(words)
}

func (c *change) words() []string { return markdown.Words(strings.ToLower(c.Description)) }

func (c *change) closesMoreThan(first *change) bool {
	return slices.ContainsFunc(unstated(c.issues, first.issues), func(i issue) bool { return i.keyword != "" })
}

// isPatchOfSeries recognises a commit that was written to stand on its own.
func (c *change) isPatchOfSeries() bool {
	isSignOff := func(t message.Trailer) bool { return strings.EqualFold(t.Key(), "Signed-off-by") }
	return c.prose != "" && slices.ContainsFunc(c.message.Trailers, isSignOff)
}

func (c *change) changesBehaviour() bool {
	return slices.ContainsFunc(c.files, func(f File) bool {
		return f.kind() != classify.Test && f.kind() != classify.Docs
	})
}

var reviewTalk = phrase.Pattern(`\b(?:(?:code|pr|per|from|after|in|the|copilot|address\w*) review(?:ers?|s)?|` +
	`review(?:ers?'?s?)? (?:comment|point|note|finding|suggestion|feedback|fix|follow)\w*|` +
	`(?:pr|per|on|address\w*|maintainer'?s?|copilot) feedback|(?:as|per) (?:suggested|requested|discussed)|` +
	`suggested by|requested (?:changes|updates)|(?:pr|cr) comments?|` +
	`comments? (?:from|by) @\w+|pull request finding)\b|\(review\)`)

// talksOfReview recognises a message that is written to the reviewers of an open pull request.
func (c *change) talksOfReview() bool { return talksOfReview(c.message.Subject + "\n" + c.prose) }

func talksOfReview(text string) bool {
	text = strings.ToLower(text)
	cues := []string{"review", "feedback", "suggested", "requested", "discussed", "comment", "finding"}
	maybe := slices.ContainsFunc(cues, func(word string) bool { return strings.Contains(text, word) })
	return maybe && reviewTalk().MatchString(text)
}

const (
	adding = "add adds added support implement implements implemented introduce allow"
	// bland words name an activity or a kind of file, and no part of any product.
	bland = `add adds added adding update updates updated updating fix fixes fixed fixing improve improves improved improvement improvements
		change changes changed adjust adjusted tweak tweaks refactor refactored refactoring cleanup clean simplify complete finish write writing
		remove removed use better handle address modify modified revise rework optimize polish correct extend documented try
		lint linting format formatting bug bugs example examples
		test tests testcase testcases testing unit case cases coverage doc docs documentation readme changelog changeset comment comments
		screenshot screenshots todo todos code logic implementation file files`
	empty = "actually a an the and for to of in on up with some more few new missing " +
		"minor slightly small min little bit also too again other it this"
	// touchUps name what is put right once the work is done.
	touchUps = `comment comments typo typos spelling grammar wording word rephrase reword unused unnecessary redundant leftover useless
		rename renamed naming indent indentation whitespace blank format formatting reformat style lint linter warnings import imports
		tweak tweaks minor cleanup nit todo todos missing forgot forgotten back undo restore coverage accidental
		docblock docstring docstrings jsdoc javadoc prose pragma pragmas timestamp timestamps`
)

// saysNothing recognises "Add more tests" and "Update parser.go".
func (c *change) saysNothing() bool {
	subject := strings.ToLower(c.Description)
	for _, f := range c.files {
		for _, name := range []string{strings.ToLower(f.Path), strings.ToLower(path.Base(f.Path))} {
			if strings.Contains(name, ".") {
				subject = strings.ReplaceAll(subject, name, " ")
			}
		}
	}
	words := slices.DeleteFunc(markdown.Words(subject), func(word string) bool { return phrase.IsOneOf(word, empty) })
	telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return phrase.IsOneOf(word, bland) })
	// One other word does not save a list of chores, as in "Add docs, tests and polishing".
	listsChores := len(telling) == 1 && len(words) > 3 && c.overlaps && strings.Contains(subject, " and ")
	return len(words) > 0 && (len(telling) == 0 || listsChores)
}

// touchesUp recognises a subject about a touch-up, unless the branch is about that too.
func (c *change) touchesUp(first *change) bool {
	theme := first.words()
	isTouchUp := func(word string) bool { return phrase.IsOneOf(word, touchUps) && !slices.Contains(theme, word) }
	return c.Type == message.Style && first.Type != message.Style || slices.ContainsFunc(c.words(), isTouchUp)
}

func (c *change) isAboutTests() bool {
	namesTests := func(word string) bool { return phrase.IsOneOf(word, "test tests testcase testcases") }
	return c.Type == message.Test || slices.ContainsFunc(c.words(), namesTests)
}

// mendsTests recognises "Fix the failing test for leap years".
func (c *change) mendsTests() bool {
	return c.isAboutTests() &&
		phrase.IsOneOf(verbOf(c.Description), "fix fixes fixed fixing fixup update updated adjust")
}

// outweighs reports whether a change says what it does, and is larger than all before it.
func (c *change) outweighs() bool {
	return c.size > c.before && c.size > 2*fewLines && hasKind(c.files, classify.Code) && len(c.words()) > 3
}

// onlyAnnounces recognises a changelog entry, which repeats the other commits.
func (c *change) onlyAnnounces() bool {
	return slices.ContainsFunc(c.words(), func(word string) bool {
		return phrase.IsOneOf(word, "changelog changeset history")
	})
}

// isWorthFolding reports whether a lesser change explains code, or may be a small
// change of its own after all. It is then folded away rather than left out.
func (c *change) isWorthFolding(first *change) bool {
	if c.afterCode && !c.changesBehaviour() || c.saysNothing() && c.prose == "" ||
		c.talksOfReview() || c.touchesUp(first) {
		return false
	}
	return c.prose != "" || len(c.words()) > 2 && !c.onlyOwn && !c.inNewFiles && !c.onlyAnnounces()
}
