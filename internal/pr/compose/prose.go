package compose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/sanitize"
)

// unwrapSubject joins a subject that was wrapped like prose, as git does. Other lines
// right under a subject are prose whose blank line was forgotten, and stay.
func unwrapSubject(text string) string {
	const wrapsFrom = 50 // bytes; nobody wraps a shorter line
	subject, rest, _ := strings.Cut(text, "\n")
	for rest != "" {
		next, after, _ := strings.Cut(rest, "\n")
		subject, next = strings.TrimSpace(subject), strings.TrimSpace(next)
		first, _ := utf8.DecodeRuneInString(next)
		goesOn := endsInAny(subject, ",", ":") && unicode.IsLetter(first) ||
			len(subject) >= wrapsFrom && !endsInAny(subject, ".", "!", "?") && unicode.IsLower(first)
		if !goesOn || len(subject)+len(next) >= sanitize.MaxTitle || findIssues(next) != nil {
			break
		}
		subject, rest = subject+" "+next, after
	}
	return subject + "\n" + rest
}

func isSubtreeSquash(m message.Message) bool {
	return strings.HasPrefix(m.Subject, "Squashed '") &&
		slices.ContainsFunc(m.Trailers, func(t message.Trailer) bool { return t.Key() == "git-subtree-split" })
}

// readProse returns what a message says in words, without what has a section of
// its own or is meant for machines, and what it says about breaking.
func readProse(m message.Message) (prose, note string, breaking bool) {
	var kept, noted []string
	inNote, dropped := false, false
	for line, code := range markdownLines(withoutBoilerplate(m) + "\n\n" + joinTrailers(slices.DeleteFunc(slices.Clone(m.Trailers), isCredit))) {
		line = strings.TrimSuffix(line, "\n")
		start, starts := cutBreaking(line)
		blank, before := strings.TrimSpace(line) == "", len(kept)
		switch {
		case starts && !code:
			breaking, inNote = true, start != ""
			if noted = append(noted, start); !inNote {
				kept = append(kept, line) // It heads a list or more, which stays in place.
			}
		case !code && (onlyNamesIssues(line) || creditsSomeone(line)):
			inNote = false
		case inNote && !blank && !code && !startsItem(line):
			noted = append(noted, line)
		case blank && dropped && (len(kept) == 0 || kept[len(kept)-1] == ""):
			inNote = false
		default:
			inNote = false
			kept = append(kept, line)
		}
		dropped = len(kept) == before
	}
	prose = trimBlankLines(strings.Join(kept, "\n"))
	// GitHub's squash merges put this line above the trailers.
	return trimBlankLines(strings.TrimSuffix(prose, "---------")), strings.TrimSpace(strings.Join(noted, " ")), breaking
}

// withoutBoilerplate returns the prose less what tools put there: the subject, which
// a squash merge repeats as a first item, Dependabot's block of YAML, and git's list of conflicts.
func withoutBoilerplate(m message.Message) string {
	subject, _, _ := strings.Cut(m.Subject, " (#")
	prose := strings.TrimPrefix(m.Prose+"\n\n", "* "+subject+"\n\n")
	if before, rest, found := strings.Cut(prose, "---\nupdated-dependencies:\n"); found {
		if _, after, closed := strings.Cut(rest, "\n...\n"); closed {
			prose = before + strings.TrimLeft(after, "\n")
		}
	}
	if before, rest, found := strings.Cut("\n"+prose, "\n# Conflicts:\n#\t"); found {
		_, after, _ := strings.Cut(rest, "\n\n")
		prose = strings.TrimLeft(before+"\n"+after, "\n")
	}
	return strings.TrimRight(prose, "\n")
}

// creditsSomeone recognises a trailer that squashing left in the midst of the prose.
func creditsSomeone(line string) bool {
	key, _, _ := strings.Cut(line, " ")
	return strings.HasSuffix(strings.ToLower(key), "-by:") && strings.HasSuffix(line, ">")
}

// isCredit tells the trailers that record people and ids, such as Signed-off-by
// and Change-Id, from a last paragraph that happens to start with "Note:" or "Follow-up:".
func isCredit(t message.Trailer) bool {
	key := strings.ToLower(t.Key())
	if strings.HasPrefix(key, "(") || key == "cc" || endsInAny(key, "-by", "-with", "-to") {
		return true
	}
	inWords := strings.Contains(t.Value(), " ") && !strings.HasSuffix(t.Value(), ">")
	return strings.Contains(key, "-") && !inWords && key != "breaking-change" && key != "see-also"
}

func cutBreaking(line string) (note string, found bool) {
	key, note, _ := strings.Cut(line, ":")
	found = slices.Contains([]string{"BREAKING CHANGE", "BREAKING-CHANGE", "BREAKING CHANGES"}, key)
	return strings.TrimSpace(note), found
}

func startsItem(line string) bool {
	line = strings.TrimLeft(line, " \t0123456789")
	return len(line) > 1 && strings.Contains("-*+.)", line[:1]) && line[1] == ' '
}

// markdownLines yields each line with its ending, and whether it is in a block of
// code. It knows no containers, so it serves to read text, never to escape it.
func markdownLines(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		fence, mayIndent, inList := "", true, false
		for line := range strings.Lines(text) {
			content := strings.TrimSpace(line)
			indented := strings.HasPrefix(line, "    ") || line[0] == '\t'
			code := true
			switch {
			case fence != "":
				if strings.HasPrefix(content, fence) && strings.Trim(content, fence[:1]) == "" {
					fence = ""
				}
			case indented && mayIndent && !inList && content != "":
			case strings.HasPrefix(content, "~~~"), strings.HasPrefix(content, "```") && !strings.Contains(strings.TrimLeft(content, "`"), "`"):
				fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
			default:
				code = false
				inList = startsItem(line) || inList && (content == "" || line[0] == ' ' || line[0] == '\t')
			}
			mayIndent = code || content == ""
			if !yield(line, code) {
				return
			}
		}
	}
}

// announcesMore reports whether text ends in a heading or a colon.
func announcesMore(text string) bool {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.HasPrefix(last, "#") || strings.HasSuffix(last, ":")
}

func endsInCode(text string) (inCode bool) {
	for _, code := range markdownLines(text) {
		inCode = code
	}
	return inCode
}

// trimBlankLines keeps the indentation of the first line, which may make it code.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	indent := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:indent], '\n')+1:]
}
