package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// facts are what the signals of a follow-up look at.
type facts struct {
	work
	commit  Commit
	message message.Message
	intent  intent
	noise   bool
	series  bool // the branch is mostly real steps
	repeats bool // an earlier commit has the same subject
	next    bool // the commit that it mainly works on is the one right before it
	// collected is set if it is one of several that each name a pull request of their own.
	collected bool
}

// signal is one reason for or against calling a commit a follow-up.
type signal struct {
	points int
	holds  func(f facts) bool
	words  string // for the preview, if it is worth saying
}

// followUpPoints make a commit a follow-up.
const followUpPoints = 4

// signals are weighted on five of the repositories that `make accuracy` scores,
// on older topic branches of git/git, and on the main lines of cobra, flask, ripgrep
// and express. Run it before and after any change.
var signals = []signal{
	{3, func(f facts) bool { return f.removed > 0 && 3*f.own >= 2*f.places }, "reworks the branch's own lines"},
	{
		1, func(f facts) bool { return f.removed == 0 && f.added <= 2 && f.own == f.places },
		"touches up the branch's own lines",
	},
	{1, func(f facts) bool { return 2*f.own >= f.places }, ""},
	{1, func(f facts) bool { return 3*f.ownFiles >= 2*f.files }, ""},
	{3, func(f facts) bool { return f.intent == answersReview && (f.own > 0 || f.noise) }, "answers a review"},
	{3, func(f facts) bool { return f.namesOnlyFile() }, "its subject only names the file"},
	{2, func(f facts) bool { return f.committedByGitHub() }, "made in the web editor"},
	{2, func(f facts) bool { return f.repeats && !f.noise }, "repeats a subject"},
	{1, func(f facts) bool { return f.onlySpace }, "only white space"},
	{1, func(f facts) bool { return f.intent == repairs }, ""},
	// Most follow-ups belong to the commit right before them, and that fold can break nothing.
	{2, func(f facts) bool {
		return f.next && f.mendsOwnLines() && 3*f.own >= f.places && 3*f.ownFiles >= 2*f.files
	}, ""},
	{3, func(f facts) bool {
		return f.next && !f.noise && f.ownFiles == f.files && f.isWordless()
	}, "its subject says nothing"},

	{-2, func(f facts) bool { return f.added > 2*f.removed+10 && f.intent != answersReview }, ""},
	{-2, func(f facts) bool { return f.intent == adds && (f.added > f.removed+3 || f.apart > f.removed) }, ""},
	{-4, func(f facts) bool { return f.intent == releases }, ""},
	// A body makes it a step of its own, unless the subject says that it is a lesser one.
	{-3, func(f facts) bool { return f.explained() && (f.intent == unstated || f.intent == adds) }, ""},
	// Among many real steps, a full sentence is likely one more, even from the web editor.
	{-5, func(f facts) bool {
		return f.series && !f.noise && f.intent != answersReview && isSentence(f.message.Subject)
	}, ""},
	// Explained and signed off is how the commits of a finished patch series look.
	{-4, func(f facts) bool { return f.explained() && f.signedOff() && f.intent != answersReview }, ""},
}

// weigh adds up the signals, and puts those that are worth saying into words.
func weigh(f facts) (points int, evidence string) {
	if f.ownFiles == 0 || f.isSquashedPullRequest() {
		return 0, ""
	}
	var reasons []string
	for _, s := range signals {
		if !s.holds(f) {
			continue
		}
		if points += s.points; s.words != "" {
			reasons = append(reasons, s.words)
		}
	}
	return points, cmp.Or(strings.Join(reasons, "; "), "repairs the branch's own work")
}

// isSentence reports whether a subject is long enough to describe a change.
func isSentence(subject string) bool { return len(strings.Fields(subject)) >= 4 }

// explained reports whether the body argues for the change. One sentence on a line
// or two is only a remark.
func (f facts) explained() bool {
	words := len(strings.Fields(f.message.Prose))
	return words >= 15 || words >= 8 && (f.added+f.removed > 4 || f.signedOff())
}

func (f facts) signedOff() bool {
	isSignOff := func(t message.Trailer) bool { return strings.EqualFold(t.Key(), "Signed-off-by") }
	return slices.ContainsFunc(f.message.Trailers, isSignOff)
}

// mendsOwnLines reports whether it changes some of the branch's lines, and does not claim to be a step of its own.
func (f facts) mendsOwnLines() bool {
	return f.own > 0 && f.removed > 0 && f.intent != adds && f.intent != releases && !f.series &&
		(!f.explained() || f.intent != unstated && !f.signedOff())
}

// isWordless recognises an edit whose message says nothing, though no word of it is noise.
func (f facts) isWordless() bool {
	return f.removed > 0 && f.intent != adds && f.message.Prose == "" && SaysNothing(f.commit.Message, nil)
}

func (f facts) hasOwnSubject() bool {
	return f.intent != answersReview && !f.repeats && !f.namesOnlyFile() &&
		!message.OnlyIdleWords(strings.ReplaceAll(strings.ToLower(f.message.Subject), "readme", ""))
}

// namesOnlyFile recognises the subject that forges propose for an edit.
func (f facts) namesOnlyFile() bool { return namesOnlyFile(f.commit, f.message) }

func namesOnlyFile(c Commit, m message.Message) bool {
	file, proposed := strings.CutPrefix(m.Subject, "Update ")
	return proposed && slices.ContainsFunc(c.Changes, func(c Change) bool {
		return strings.HasSuffix("/"+c.Path, "/"+file)
	})
}

// committedByGitHub holds for an edit in the web editor, and for a squashed pull request.
func (f facts) committedByGitHub() bool {
	return message.Address(f.commit.Committer) == "<noreply@github.com>"
}

// isSquashedPullRequest recognises a whole, reviewed change, however small. Any rebase
// replaces the committer, and "(#12)" alone may be an issue that a follow-up names.
func (f facts) isSquashedPullRequest() bool {
	return f.collected || f.committedByGitHub() && message.Landed(f.message.Subject)
}

// collectedPulls returns the subjects that end in a "(#12)" which no other has, if there are several.
func collectedPulls(messages []message.Message) map[string]bool {
	byNumber, subjects := map[string][]string{}, map[string]bool{}
	for _, m := range messages {
		if message.Landed(m.Subject) {
			number := m.Subject[strings.LastIndex(m.Subject, "(#"):]
			byNumber[number] = append(byNumber[number], m.Subject)
		}
	}
	for _, naming := range byNumber {
		if len(naming) == 1 {
			subjects[naming[0]] = true
		}
	}
	if len(subjects) < 2 {
		return nil
	}
	return subjects
}

// saysNothing reports whether the message of an empty commit can go with it. One
// that is there for its message has a body, a number, a trailer or a real sentence.
func saysNothing(m message.Message, noise bool) bool {
	instructs := slices.ContainsFunc(m.Trailers, func(t message.Trailer) bool {
		return !strings.HasSuffix(strings.ToLower(t.Key()), "-by")
	})
	if m.HasBody() || instructs || message.Consequential(m.Subject, "") {
		return false
	}
	subject := strings.ToLower(m.Subject)
	words := strings.Fields(subject)
	prodsCI := strings.Contains(subject, "trigger") || slices.Contains(words, "ci") || slices.Contains(words, "empty")
	if noise {
		return true
	}
	return !strings.ContainsAny(subject, "0123456789") && !strings.Contains(subject, "release") &&
		(len(words) <= 2 || prodsCI)
}
