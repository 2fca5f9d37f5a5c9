package sanitize

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// MaxTitle is GitHub's limit on a title, in code points.
const MaxTitle = 256

// TitleMode says how a title is made inert. The zero value acts as [TitleReadable].
type TitleMode string

const (
	// TitleReadable turns the brackets of anything like a tag into ‹ and › and
	// leaves the rest as typed, because titles become commit subjects. The
	// result is inert as the content of an HTML element, not in an attribute.
	TitleReadable TitleMode = "readable"
	// TitleHTML writes & < > " and ' as entities.
	TitleHTML TitleMode = "html"
)

// ParseTitleMode returns the mode with the given name. Empty means [TitleReadable].
func ParseTitleMode(name string) (TitleMode, error) {
	switch mode := TitleMode(name); mode {
	case "":
		return TitleReadable, nil
	case TitleReadable, TitleHTML:
		return mode, nil
	}
	return "", failure.Usage.Errorf("unknown title escaping %q", name).Hint("use %s or %s", TitleReadable, TitleHTML)
}

// Title is an escaped pull request title. The zero value is the empty title.
type Title struct{ text string }

// NewTitle makes raw one inert line of at most [MaxTitle] code points. A longer
// one is cut between words and ends in an ellipsis. In either mode, a zero-width
// space follows the @ of a mention.
func NewTitle(raw string, mode TitleMode) Title {
	line := breakMentions(oneLine(raw))
	if mode == TitleHTML {
		return Title{shorten(entities.Replace(line), MaxTitle)}
	}
	return Title{softenTags(shorten(line, MaxTitle))}
}

// Cut returns t within a forge's lower limit, in code points. A limit under 2 means none.
func (t Title) Cut(limit int) Title {
	if limit < 2 {
		return t
	}
	return Title{shorten(t.text, limit)}
}

// String returns the escaped text.
func (t Title) String() string { return t.text }

// breakMentions keeps a title from notifying anyone once it is a commit subject,
// where not even backticks would. Addresses, pkg@version and URLs stay as typed.
func breakMentions(line string) string {
	var out strings.Builder
	for word := range strings.SplitAfterSeq(line, " ") {
		isURL := strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")
		for i := range len(word) {
			out.WriteByte(word[i])
			if word[i] == '@' && !isURL && (i == 0 || !isAlnum(word[i-1])) && startsLogin(word[i+1:]) {
				out.WriteString(zeroWidthSpace)
			}
		}
	}
	return out.String()
}

// entities maps its own output to itself, so that escaping twice changes nothing.
var entities = strings.NewReplacer(
	"&amp;", "&amp;", "&lt;", "&lt;", "&gt;", "&gt;", "&quot;", "&quot;", "&#x27;", "&#x27;",
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;",
)

// shorten cuts line to limit code points, never inside an entity or a character as the
// reader sees it, and between words unless that would lose too much.
func shorten(line string, limit int) string {
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	end, count := 0, 0
	for {
		cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(line[end:], -1)
		if count += utf8.RuneCountInString(cluster); count >= limit {
			break
		}
		end += len(cluster)
	}
	if end == 0 {
		end = len(string([]rune(line)[:limit-1]))
	}
	if space := strings.LastIndexByte(line[:end+1], ' '); space > end*3/4 {
		end = space
	}
	amp := strings.LastIndexByte(line[:end], '&')
	if amp >= 0 && end-amp < len("&quot;") && !strings.Contains(line[amp:end], ";") {
		end = amp
	}
	return strings.TrimRight(line[:end], " ") + "…"
}

// softenTags replaces each "<" that could open a tag, and its ">". It avoids
// the fullwidth forms, which NFKC turns back into ASCII.
func softenTags(line string) string {
	var out strings.Builder
	open := 0
	for i := range len(line) {
		switch c := line[i]; {
		case c == '<' && (i+1 == len(line) || opensTag(line[i+1])):
			open++
			out.WriteRune('‹')
		case c == '>' && open > 0 && !isArrow(line[:i]):
			open--
			out.WriteRune('›')
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// isArrow reports whether a ">" after before is the head of -> or =>.
func isArrow(before string) bool {
	return strings.HasSuffix(before, "=") || strings.HasSuffix(before, "-") && !strings.HasSuffix(before, "--")
}
