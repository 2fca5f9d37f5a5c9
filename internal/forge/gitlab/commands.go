package gitlab

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// GitLab runs the quick actions in a description, and stores it without them. A later
// run would then see a difference, and send them again. So each is sent with a record,
// and the rest of the program sees the description as if GitLab had kept it whole:
//
//	composed      sent                        stored, and sent later      read
//	/label ~bug   /label ~bug                 <!-- git-zerg:ran ... -->   /label ~bug
//	              <!-- git-zerg:ran ... -->
//
// Only the user's own text has quick actions: commit text is escaped. The record is a stored format.
const recordPrefix, recordSuffix = "<!-- git-zerg:ran ", " -->"

func record(command string) string {
	return recordPrefix + strings.ReplaceAll(url.PathEscape(command), "-", "%2D") + recordSuffix
}

// recorded returns the command that a line is the record of, or "".
func recorded(line string) string {
	command, _ := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(line, recordPrefix), recordSuffix))
	if !isCommand(command) || record(command) != line {
		return ""
	}
	return command
}

// isCommand reports whether a line has the form "/name" or "/name ARGUMENTS".
func isCommand(line string) bool {
	word, _, _ := strings.Cut(strings.ToLower(line), " ")
	name, slash := strings.CutPrefix(strings.TrimSpace(word), "/")
	return slash && line[0] == '/' && name != "" &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" && !strings.ContainsAny(line, "\r\n")
}

// recordCommands returns the description to send in place of the stored one.
func recordCommands(description, stored string) string {
	if !strings.HasPrefix(description, "/") && !strings.Contains(description, "\n/") {
		return description
	}
	stored = strings.ReplaceAll(stored, "\r", "")
	storedLines := strings.Split(stored, "\n")
	left := slices.Collect(maps.Values(findCommands(stored)))
	commands := findCommands(description)
	var out strings.Builder
	at := 0
	for line := range strings.Lines(description) {
		command, found := commands[at]
		switch ending := line[len(command):]; {
		case !found || slices.Contains(left, command): // one that GitLab left in place is only text
			out.WriteString(line)
		case slices.Contains(storedLines, record(command)):
			out.WriteString(record(command) + ending)
		default:
			out.WriteString(command + "\n" + record(command) + ending)
		}
		at += len(line)
	}
	return out.String()
}

// findCommands returns the commands by their offset. GitLab looks only in top-level paragraphs.
func findCommands(markdown string) map[int]string {
	commands := map[int]string{}
	document := goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown)))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		for i := 0; block.Kind() == ast.KindParagraph && i < block.Lines().Len(); i++ {
			at := block.Lines().At(i).Start
			line, _, _ := strings.Cut(markdown[at:], "\n")
			if line = strings.TrimSuffix(line, "\r"); isCommand(line) && (at == 0 || markdown[at-1] == '\n') {
				commands[at] = line
			}
		}
	}
	return commands
}

// restoreCommands undoes recordCommands, and what GitLab did.
func restoreCommands(stored string) string {
	if !strings.Contains(stored, recordPrefix) {
		return stored
	}
	lines := strings.Split(stored, "\n")
	var out []string
	for i, line := range lines {
		bare := strings.TrimSuffix(line, "\r")
		switch command := recorded(bare); {
		case command == "":
			out = append(out, line)
		case i == 0 || strings.TrimSuffix(lines[i-1], "\r") != command: // or else GitLab did not know it
			out = append(out, command+line[len(bare):])
		}
	}
	return strings.Join(out, "\n")
}
