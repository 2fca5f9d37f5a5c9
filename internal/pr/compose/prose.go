package compose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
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
		goesOn := phrase.EndsInAny(subject, ",", ":") && unicode.IsLetter(first) ||
			len(subject) >= wrapsFrom && !phrase.EndsInAny(subject, ".", "!", "?") && unicode.IsLower(first)
		if !goesOn || len(subject)+len(next) >= sanitize.MaxTitle || namesIssue().MatchString(next) {
			break
		}
		subject, rest = subject+" "+next, after
	}
	return subject + "\n" + rest
}

var namesIssue = phrase.Pattern(`#\d|(?i:gh-)\d|/issues/\d`)

// colours matches a terminal's control sequences, and those that make a link or set a title.
var colours = phrase.Pattern(`(?:\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][0-9A-B]`)

// withoutColours removes whole sequences. Escaping alone would drop only their first byte.
func withoutColours(text string) string {
	if !strings.ContainsAny(text, "\x1b\u009b") {
		return text
	}
	return colours().ReplaceAllString(text, "")
}

func joinTrailers(trailers []message.Trailer) string {
	var text strings.Builder
	for _, t := range trailers {
		text.WriteString(string(t) + "\n")
	}
	return text.String()
}

func isSubtreeSquash(m message.Message) bool {
	return strings.HasPrefix(m.Subject, "Squashed '") &&
		slices.ContainsFunc(m.Trailers, func(t message.Trailer) bool { return t.Key() == "git-subtree-split" })
}

// readProse returns what a message says in words, without what has a section of
// its own or is meant for machines, and what it says about breaking.
func readProse(m message.Message, closing closingWords) (prose, note string, breaking bool) {
	var kept, noted []string
	inNote, dropped := false, false
	trailers := slices.DeleteFunc(slices.Clone(m.Trailers), isCredit)
	for line, code := range markdown.Lines(withoutBoilerplate(m) + "\n\n" + joinTrailers(trailers)) {
		line = strings.TrimSuffix(line, "\n")
		start, starts := cutBreaking(line)
		blank, before := strings.TrimSpace(line) == "", len(kept)
		switch {
		case starts && !code:
			breaking, inNote = true, start != ""
			if noted = append(noted, start); !inNote {
				kept = append(kept, line) // It heads a list or more, which stays in place.
			}
		case !code && (closing.onlyNamesIssues(line) || creditsSomeone(line) || isAgentsFooter(line)):
			inNote = false
		case inNote && !blank && !code && !markdown.StartsItem(line):
			noted = append(noted, line)
		case blank && dropped && (len(kept) == 0 || kept[len(kept)-1] == ""):
			inNote = false
		default:
			inNote = false
			kept = append(kept, line)
		}
		dropped = len(kept) == before
	}
	prose = markdown.TrimBlankLines(strings.Join(kept, "\n"))
	// Squash merges put a rule above the trailers, and agents above their footers.
	if last := strings.LastIndexByte(prose, '\n') + 1; markdown.IsRule(prose[last:]) {
		prose = markdown.TrimBlankLines(prose[:last])
	}
	return prose, strings.TrimSpace(strings.Join(noted, " ")), breaking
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

// withoutSquashedNoise drops the paragraphs, such as "* fix typo", that are only the
// subjects of noise which was squashed into the commit.
func withoutSquashedNoise(prose string) string {
	var kept strings.Builder
	dropped := false
	for line, alone := range linesAlone(prose) {
		switch {
		case dropped && line == "\n":
		case alone && isSquashedNoise(line) && !announcesMore(strings.TrimSpace(kept.String())):
			dropped = true
		default:
			dropped = false
			kept.WriteString(line)
		}
	}
	return markdown.TrimBlankLines(kept.String())
}

// linesAlone yields each line, and whether it is a paragraph by itself, outside code.
func linesAlone(prose string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		i, lines := 0, strings.Split(prose, "\n")
		for line, code := range markdown.Lines(prose) {
			alone := !code && (i == 0 || lines[i-1] == "") && (i+1 == len(lines) || lines[i+1] == "")
			if i++; !yield(line, alone) {
				return
			}
		}
	}
}

func isSquashedNoise(line string) bool {
	subject := strings.TrimPrefix(strings.TrimSpace(line), "* ")
	words := strings.Fields(subject)
	if len(words) == 0 || len(words) > 6 || len(markdown.Words(subject)) == 0 ||
		subject[0] == '#' || phrase.EndsInAny(subject, ".", ":") {
		return false
	}
	return len(words) == 2 && words[0] == "Update" ||
		!strings.ContainsAny(subject, "0123456789") && (message.Noise{}).Match(message.Message{Subject: subject})
}

// standsAlone reports whether prose can be read without its subject's commit in
// mind, as "Also drop the flag" and "to speed it up" cannot.
func standsAlone(prose string) bool {
	first, _, _ := strings.Cut(prose, " ")
	letter, _ := utf8.DecodeRuneInString(first)
	isFragment := phrase.IsOneOf(first, "to so since because as for in") ||
		unicode.IsLower(letter) && !strings.Contains(prose, ".")
	linksBack := phrase.IsOneOf(strings.ToLower(strings.TrimSuffix(first, ",")),
		"also and but plus additionally thanks thanks:")
	return !linksBack && !isFragment
}

const agents = `(?-i:Claude|Codex|Copilot|Cursor|Gemini|[Aa]ider|Devin|[Oo]pen[Cc]ode|Crush|Amp|Jules|Windsurf|` +
	`Cline|Roo|Kiro|Qwen|OpenHands|Goose|Junie|Warp|Augment|Happy|ChatGPT|AI)(?:\b|_)`

var agentsFooter = phrase.Pattern(`(?i)^[^\pL\pN-]*(?:` +
	`(?:(?:this (?:commit|change|pr) was )?(?:co-)?` +
	`(?:generated|made|created|written|authored|assisted|built) (?:with|by|using)|via) ` +
	`\[?(?:github |openai |google )?` + agents + `[^,;]{0,80}` +
	`|(?:[\w -]{0,30}: *)?https://(?:claude\.ai/code|chatgpt\.com/codex|ampcode\.com/threads|` +
	`app\.devin\.ai/sessions|cursor\.com/agents|github\.com/\S+/sessions)/\S+` +
	`|for more details, open the \[copilot workspace session.*` +
	`)$`)

// isAgentsFooter recognises the line with which a coding agent signs a commit, or links to its log.
func isAgentsFooter(line string) bool {
	lower := strings.ToLower(line)
	start := strings.TrimLeftFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) })
	first, _, _ := strings.Cut(strings.TrimPrefix(start, "co-"), " ")
	logPaths := []string{"/code/", "/codex/", "/threads/", "session", "/agents/"}
	linksToLog := strings.Contains(lower, "https://") &&
		slices.ContainsFunc(logPaths, func(part string) bool { return strings.Contains(lower, part) })
	// Most branches then never compile the pattern.
	maybe := phrase.IsOneOf(first, "generated made created written authored assisted built via") ||
		first == "this" && strings.Contains(lower, " was ") || linksToLog
	return maybe && agentsFooter().MatchString(line)
}

// creditsSomeone recognises a trailer that squashing left in the midst of the prose.
func creditsSomeone(line string) bool {
	key, _, _ := strings.Cut(strings.ToLower(line), " ")
	return strings.HasSuffix(key, "-by:") && strings.HasSuffix(line, ">") ||
		phrase.IsOneOf(key, "assisted-by: generated-by: made-with:")
}

// isCredit tells the trailers that record people and ids, such as Signed-off-by
// and Change-Id, from a last paragraph that happens to start with "Note:" or "Follow-up:".
func isCredit(t message.Trailer) bool {
	key := strings.ToLower(t.Key())
	if strings.HasPrefix(key, "(") || key == "cc" || phrase.EndsInAny(key, "-by", "-with", "-to") {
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

// announcesMore reports whether text ends in a heading or a colon.
func announcesMore(text string) bool {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.HasPrefix(last, "#") || strings.HasSuffix(last, ":")
}

func endsInCode(text string) (inCode bool) {
	for _, code := range markdown.Lines(text) {
		inCode = code
	}
	return inCode
}
