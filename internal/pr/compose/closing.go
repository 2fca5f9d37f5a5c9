package compose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// closingWords is how a forge closes issues. A forge acts on a verb before a
// reference whatever the sentence means. We take only a clear statement as one.
type closingWords struct {
	verbs    []string // in lower case
	lists    bool     // one verb closes all of "#1, #2 and #3"
	pullMark string
	keys     bool // it reads an outside tracker's keys, and no other reference
	quoting  bool // the text repeats another commit's words, so it states nothing
}

// forSubjectOf allows for a revert, whose subject is that of the commit that it undoes.
func (w closingWords) forSubjectOf(c *change) closingWords {
	w.quoting = c.Type == message.Revert
	return w
}

// keyword returns how we write a closing verb ("fixed:" gives "Fixes"), or "" for another word.
func (w closingWords) keyword(word string) string {
	verb := bare(word)
	if len(verb) < 3 || !slices.Contains(w.verbs, verb) {
		return ""
	}
	isThirdPerson := func(v string) bool { return strings.HasPrefix(v, verb[:3]) && strings.HasSuffix(v, "s") }
	if i := slices.IndexFunc(w.verbs, isThirdPerson); i >= 0 {
		verb = w.verbs[i]
	}
	return strings.ToUpper(verb[:1]) + verb[1:]
}

func bare(word string) string { return strings.ToLower(strings.Trim(word, "([*_\"'“‘:")) }

// findIssues returns the references in text, outside code.
func (w closingWords) findIssues(text string) (found []issue) {
	for _, m := range w.mentions(text) {
		if found = append(found, issue{ref: m.ref}); m.clear {
			found[len(found)-1].keyword = w.keyword(m.verb.text)
		}
	}
	return found
}

// defuse puts a zero-width space into each closing verb that is no clear statement,
// so that the forge does not act on "won't fix #23" either.
func (w closingWords) defuse(text string) string {
	var out strings.Builder
	copied := 0
	for _, m := range w.mentions(text) {
		at := m.verb.at + strings.IndexFunc(m.verb.text, unicode.IsLetter) + 1
		if m.verb.text != "" && !m.clear && at > copied {
			out.WriteString(text[copied:at] + "\u200b")
			copied = at
		}
	}
	return out.String() + text[copied:]
}

// A mention is a reference, with the closing verb that the forge would apply to it.
type mention struct {
	ref   string
	verb  word
	clear bool
}

// A word is a run of characters outside code, between spaces.
type word struct {
	text   string
	at     int
	quoted bool // it is in a block quote or between quotation marks
}

func (w closingWords) mentions(text string) (found []mention) {
	if !strings.ContainsAny(text, "123456789") {
		return nil
	}
	for _, words := range paragraphs(text) {
		var list mention // the one before, while a list of references goes on
		for i, current := range words {
			m := mention{ref: w.refIn(current.text)}
			switch {
			case m.ref == "":
				if !phrase.IsOneOf(current.text, "and ,") {
					list = mention{}
				}
				continue
			case i > 0 && w.keyword(words[i-1].text) != "" && current.text[0] != '(':
				before := words[max(i-longestClause, 0) : i-1]
				m.verb, m.clear = words[i-1], !w.quoting && isClearStatement(before, words[i-1], words[i:])
			case w.lists:
				m.verb, m.clear = list.verb, list.clear
			}
			if found, list = append(found, m), m; endsSentence(current.text) {
				list = mention{}
			}
		}
	}
	return found
}

// paragraphs returns the words of each paragraph and list item.
func paragraphs(text string) [][]word {
	all := [][]word{nil}
	offset, inSpan, inQuotes, inBlockQuote := 0, false, false, false
	for line, code := range markdown.Lines(text) {
		content, at := strings.TrimSpace(line), offset
		offset += len(line)
		if code || content == "" || markdown.StartsItem(line) {
			all, inSpan, inQuotes, inBlockQuote = append(all, nil), false, false, false
		}
		if code {
			continue
		}
		inBlockQuote = strings.HasPrefix(content, ">") || inBlockQuote && !startsUpper(content)
		last := &all[len(all)-1]
		for field := range strings.FieldsSeq(line) {
			at += strings.Index(text[at:], field)
			opens := strings.IndexAny(strings.TrimLeft(field, "("), "\"“'‘") == 0
			if inQuotes = inQuotes || opens; !inSpan {
				unmarked := strings.TrimLeft(field, ">")
				*last = append(*last, word{unmarked, at + len(field) - len(unmarked), inQuotes || inBlockQuote})
			}
			end := strings.TrimRight(field, ".,;:!?)")
			inQuotes = inQuotes && !phrase.EndsInAny(end, `"`, "”", "'", "’")
			isBacktick := func(r rune) bool { return r == '`' }
			togglesSpan := strings.Contains(field, "`") && len(strings.FieldsFunc(" "+field+" ", isBacktick))%2 == 0
			inSpan = inSpan != togglesSpan
			at += len(field)
		}
	}
	return all
}

// longestClause is how many words before a reference are read.
const longestClause = 40

// hedges make the rest of their clause less than a statement.
const hedges = `not cannot never no nor neither without longer yet wont dont doesnt cant didnt unable fail fails failed
	partly partially partial almost mostly half may might could would maybe perhaps possibly probably hopefully
	if unless whether once until try tries trying tried attempt attempts attempted help helps towards toward
	will later future next follow-up followup todo need needs needed still prepare prepares preparation step supposed claimed`

// isClearStatement reports whether a sentence plainly says that this change closes
// the issue. The words after the verb start with the reference.
func isClearStatement(before []word, verb word, after []word) bool {
	if verb.quoted || isQualified(after) {
		return false
	}
	if startsUpper(strings.TrimLeft(verb.text, "([*_")) &&
		(len(before) == 0 || !isHedge(before[len(before)-1].text) || endsSentence(before[len(before)-1].text)) {
		return true // It starts a sentence of its own.
	}
	clause := clauseAtEnd(before)
	if len(clause) == 0 || verb.text[0] == '(' {
		return true
	}
	previous := plain(clause[len(clause)-1].text)
	isNoun := phrase.IsOneOf(previous, "a the its earlier previous")
	isHistory := strings.HasSuffix(bare(verb.text), "ed") && !phrase.IsOneOf(previous, "this i we also now")
	return !isNoun && !isHistory && !slices.ContainsFunc(clause, func(w word) bool { return isHedge(w.text) })
}

// isQualified recognises "#1?", "#1 in part" and "#1 (partially)".
func isQualified(words []word) bool {
	for i, w := range words[:min(len(words), 3)] {
		if i > 0 && startsUpper(w.text) {
			break
		}
		if strings.HasSuffix(w.text, "?") || phrase.IsOneOf(plain(w.text), "partly partially part maybe") {
			return true
		}
		if endsSentence(w.text) {
			break
		}
	}
	return false
}

// clauseAtEnd returns the words after the last comma, full stop or joining word.
func clauseAtEnd(words []word) []word {
	for i, w := range slices.Backward(words) {
		text := plain(w.text)
		// Neither comma of "does not, sadly, fix" ends the clause.
		interrupts := slices.ContainsFunc(words[max(i-3, 0):i+1], func(w word) bool {
			return isHedge(w.text) && phrase.EndsInAny(w.text, ",", ":")
		})
		ends := endsSentence(w.text) || phrase.EndsInAny(w.text, ",", ";", ":") && !interrupts
		if ends || phrase.IsOneOf(text, "and but which so") || phrase.IsOneOf(w.text, "- * + – — --") {
			return words[i+1:]
		}
	}
	return words
}

func isHedge(word string) bool {
	word = plain(word)
	return phrase.EndsInAny(word, "n't", "n’t") || phrase.IsOneOf(word, hedges)
}

// plain returns a word in lower case, without punctuation around it.
func plain(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}))
}

func endsSentence(word string) bool { return phrase.EndsInAny(word, ".", "!", "?") }

func startsUpper(word string) bool { return word != "" && 'A' <= word[0] && word[0] <= 'Z' }
