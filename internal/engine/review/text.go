package review

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// The bounds on other people's text, in bytes and in items.
const (
	maxName, maxSummary, maxURL = 100, 300, 1000
	maxBody                     = 4000
	maxComments                 = 20
	maxThreads, maxChecks       = 200, 50
	// maxAllBodies is for one run. Past it, each thread keeps only the start of its comments.
	maxAllBodies, shortBody = 200_000, 200
	maxLogs                 = 10
	maxLogLines, maxLogLine = 50, 300
)

// Comment is what someone else wrote.
type Comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func oneLine(text string, limit int) string {
	return cut(strings.Join(strings.Fields(text), " "), limit)
}

func commentOf(c forge.Comment, limit int) Comment {
	body := strings.TrimSpace(strings.ReplaceAll(c.Body, "\r\n", "\n"))
	if len(body) > limit {
		body = fmt.Sprintf("%s [%d more bytes]", cut(body, limit), len(body)-limit)
	}
	// Forges call a deleted account "ghost".
	return Comment{cmp.Or(oneLine(c.Author, maxName), "ghost"), body}
}

// commentsOf keeps the first comment of a long thread, and the latest. It returns how many it left out.
func commentsOf(all []forge.Comment, limit int) (comments []Comment, omitted int) {
	omitted = max(0, len(all)-maxComments)
	for i, c := range all {
		if i == 0 || i > omitted {
			comments = append(comments, commentOf(c, limit))
		}
	}
	return comments, omitted
}

// logNoise matches colours, the time before each of GitHub's and Gitea's lines, and GitLab's section marks.
var logNoise = phrase.Pattern(
	`\x1b\[[0-9;?]*[A-Za-z]|^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z ?|section_(?:start|end):\d+:\S+\r`,
)

// endOfLog returns the last lines of a log, as a terminal would have left them.
func endOfLog(log string) string {
	lines := strings.Split(strings.TrimRight(strings.ToValidUTF8(log, "\uFFFD"), "\r\n"), "\n")
	lines = lines[max(0, len(lines)-maxLogLines):]
	for i, line := range lines {
		line = strings.TrimRight(logNoise().ReplaceAllString(line, ""), "\r")
		lines[i] = cut(line[strings.LastIndexByte(line, '\r')+1:], maxLogLine)
	}
	return strings.Join(lines, "\n")
}
