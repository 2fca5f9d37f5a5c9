package compose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// An issue is a reference to an issue or a pull request.
type issue struct {
	ref     string // #12, owner/repo#12 or a URL, in characters that need no escaping
	keyword string // such as Fixes, if the reference closes the issue
}

func (i issue) String() string { return strings.TrimSpace(i.keyword + " " + i.ref) }

const (
	repoPath    = `[a-zA-Z0-9][\w.-]*(?:/[\w.-]+)+`
	issueNumber = `[1-9]\d{0,6}`
)

var issueRef = phrase.Pattern(`^(?:(?:` + repoPath + `)?[#!]|(?i:gh-)|` +
	`https?://[a-zA-Z0-9.:-]+/` + repoPath + `/(?:issues|pulls?|merge_requests)/)` + issueNumber + `\b`)

// refIn returns the reference that word is, apart from punctuation around it.
func (w closingWords) refIn(word string) string {
	if w.keys {
		return leadingKey().FindString(word)
	}
	if !strings.ContainsAny(word, "123456789") || !strings.ContainsAny(word, "#/-"+w.pullMark) {
		return ""
	}
	ref := issueRef().FindString(strings.TrimLeft(word, "([<*\"'“‘"))
	switch {
	case strings.Contains(ref, "!") && w.pullMark != "!":
		return ""
	case len(ref) > 3 && strings.EqualFold(ref[:3], "gh-") && !strings.ContainsAny(ref, "#!"):
		return "#" + ref[3:]
	}
	return ref
}

// onlyNamesIssues reports whether line is like "Fixes #1, refs #2", and so says
// nothing that the list of issues will not.
func (w closingWords) onlyNamesIssues(line string) bool {
	linking := []string{
		"and", "also", "see", "see-also", "ref", "refs", "references",
		"related", "relates", "to", "issue", "issues", "pr",
	}
	named := false
	for word := range strings.FieldsSeq(line) {
		word = strings.TrimRight(word, ",.;")
		switch ref := w.refIn(word); {
		case ref != "" && issueRef().FindString(word) == word && line[0] != '#':
			named = true
		case w.keyword(word) == "" && !slices.Contains(linking, bare(word)):
			return false
		}
	}
	// A line that starts in lower case or with the reference may end a wrapped sentence.
	first, _, _ := strings.Cut(line, " ")
	return named && w.refIn(first) == "" && (first != strings.ToLower(first) || strings.HasSuffix(first, ":"))
}

var (
	namedIssue   = phrase.Pattern(`(?i)(?:(?:^|[/_-])(?:issues?|gh|bug)[/_-]?|#)(` + issueNumber + `)(?:$|[/_-])`)
	leadingIssue = phrase.Pattern(`(?i)(?:^|/)(?:fix[_-])?(` + issueNumber + `)(?:$|[/_-](\pL+))`)
	httpStatus   = phrase.Pattern(`^(?:20[0-6]|30[1-8]|4[01]\d|42[2-9]|50[0-4])$`)
	year         = phrase.Pattern(`^20[1-3]\d$`)
)

// issueOfBranch finds the number in 12-login, fix/12-login or issue-12, and not in
// utf-8, patch-1, 404-page, 64-bit or release/2024-01. A name never closes an issue.
func issueOfBranch(branch string) (issue, bool) {
	if !strings.ContainsAny(branch, "123456789") ||
		strings.HasPrefix(branch, "release") || strings.HasPrefix(branch, "dependabot/") {
		return issue{}, false
	}
	if match := namedIssue().FindStringSubmatch(branch); match != nil {
		return issue{ref: "#" + match[1]}, true
	}
	match := leadingIssue().FindStringSubmatch(branch)
	if match == nil {
		return issue{}, false
	}
	number, next := match[1], strings.ToLower(match[2])
	const units = "bit bits byte bytes px ms second seconds minute minutes hour hours day days " +
		"column columns factor step way character char colour color colors degree percent d"
	isQuantity := phrase.IsOneOf(next, units) ||
		next != "" && year().MatchString(number) || httpStatus().MatchString(number)
	return issue{ref: "#" + number}, !isQuantity
}

// sortIssues returns each issue once: as closing if any reference closes it.
func sortIssues(all []issue) (closing, related []issue) {
	seen := map[string]bool{}
	for _, i := range all {
		if i.keyword != "" && !seen[i.ref] {
			seen[i.ref], closing = true, append(closing, i)
		}
	}
	for _, i := range all {
		if !seen[i.ref] {
			seen[i.ref], related = true, append(related, i)
		}
	}
	return closing, related
}

func onlyRelated(issues []issue) (related []issue) {
	for _, i := range issues {
		related = append(related, issue{ref: i.ref})
	}
	return related
}

// unstated returns the issues that stated does not cover. One that closes is only
// covered by one that closes.
func unstated(issues, stated []issue) []issue {
	closes := map[string]bool{}
	for _, i := range stated {
		closes[i.ref] = closes[i.ref] || i.keyword != ""
	}
	return slices.DeleteFunc(slices.Clone(issues), func(i issue) bool {
		closed, named := closes[i.ref]
		return closed || named && i.keyword == ""
	})
}

func names(issues []issue) (names []string) {
	for _, i := range issues {
		names = append(names, i.String())
	}
	return names
}

func closingIssue(number int) issue { return issue{ref: "#" + strconv.Itoa(number), keyword: "Closes"} }

// issues returns those of the story, and the one that the branch was made for.
func (w *writer) issues() (closing, related []issue) {
	if closing, related = w.story.issues(w.Branch); w.Issue == 0 {
		return closing, related
	}
	return sortIssues(slices.Concat(closing, []issue{closingIssue(w.Issue)}, related))
}

// withIssue makes the user's own body close the branch's issue, unless it speaks of that issue
// already or came from a draft of ours.
func (w closingWords) withIssue(body string, number int) string {
	named := func(i issue) bool { return i.ref == closingIssue(number).ref }
	if _, ours := findBlock(body); number == 0 || ours || slices.ContainsFunc(w.findIssues(body), named) {
		return body
	}
	return strings.TrimRight(body, "\r\n") + "\n\n" + closingIssue(number).String()
}
