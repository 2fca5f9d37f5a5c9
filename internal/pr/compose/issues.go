package compose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An issue is a reference as GitHub reads it.
type issue struct {
	ref     string // #12, owner/repo#12 or a URL, in characters that need no escaping
	keyword string // Fixes, Closes or Resolves if the reference closes the issue
}

func (i issue) String() string { return strings.TrimSpace(i.keyword + " " + i.ref) }

var issueRef = sync.OnceValue(func() *regexp.Regexp {
	const repo, number = `[a-zA-Z0-9][a-zA-Z0-9-]*/[\w.-]+`, `[1-9]\d{0,6}`
	return regexp.MustCompile(`^(?:(?:` + repo + `)?#|(?i:gh-)|https?://[a-zA-Z0-9.:-]+/` + repo + `/(?:issues|pull)/)` + number + `\b`)
})

var closingKeywords = map[string]string{
	"fix": "Fixes", "fixes": "Fixes", "fixed": "Fixes",
	"close": "Closes", "closes": "Closes", "closed": "Closes",
	"resolve": "Resolves", "resolves": "Resolves", "resolved": "Resolves",
}

// findIssues returns the references in text, outside code. As on GitHub, a
// keyword closes only the issue right after it. Unlike there, "does not fix"
// closes nothing. Nor does "Small fixes (#1)", which names a pull request.
func findIssues(text string) []issue {
	var found []issue
	var previous, beforeThat string
	inSpan := false
	for line, code := range markdownLines(text) {
		if code || strings.TrimSpace(line) == "" {
			previous, beforeThat, inSpan = "", "", false
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if ref := refIn(word); ref != "" && !inSpan {
				keyword := closingKeywords[bare(previous)]
				if negates(bare(beforeThat)) || word[0] == '(' {
					keyword = ""
				}
				found = append(found, issue{ref, keyword})
			}
			inSpan = inSpan != (strings.Count(word, "`")%2 == 1)
			previous, beforeThat = word, previous
		}
	}
	return found
}

// refIn returns the reference that word is, apart from punctuation around it.
func refIn(word string) string {
	if !strings.ContainsAny(word, "123456789") {
		return ""
	}
	ref := issueRef().FindString(strings.TrimLeft(word, "([<*"))
	if len(ref) > 3 && strings.EqualFold(ref[:3], "gh-") && !strings.Contains(ref, "#") {
		return "#" + ref[3:]
	}
	return ref
}

func bare(word string) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimLeft(word, "([*"), ":"))
}

func negates(word string) bool {
	return strings.HasSuffix(word, "n't") || slices.Contains([]string{"not", "cannot", "never", "partly", "partially"}, word)
}

// onlyNamesIssues reports whether line is like "Fixes #1, refs #2", and so says
// nothing that the list of issues will not.
func onlyNamesIssues(line string) bool {
	linking := []string{"and", "also", "see", "see-also", "ref", "refs", "references", "related", "relates", "to", "issue", "issues", "pr"}
	named := false
	for word := range strings.FieldsSeq(line) {
		word = strings.TrimRight(word, ",.;")
		switch ref := issueRef().FindString(word); {
		case ref == word && word != "" && line[0] != '#':
			named = true
		case closingKeywords[bare(word)] == "" && !slices.Contains(linking, bare(word)):
			return false
		}
	}
	// A line that starts in lower case or with the reference may end a wrapped sentence.
	first, _, _ := strings.Cut(line, " ")
	return named && refIn(first) == "" && (first != strings.ToLower(first) || strings.HasSuffix(first, ":"))
}

var branchIssue = sync.OnceValue(func() *regexp.Regexp {
	const number = `([1-9]\d{0,6})`
	return regexp.MustCompile(`(?i)(?:(?:^|[/_-])(?:issues?|gh|bug)[/_-]?|#)` + number + `(?:$|[/_-])` +
		`|(?:^|/)(?:fix[_-])?` + number + `(?:$|[/_-]\pL)`)
})

// issueOfBranch finds the number in 12-login, fix/12-login or issue-12, and not
// in utf-8, patch-1 or release/2024-01. A name never closes an issue.
func issueOfBranch(branch string) (issue, bool) {
	match := branchIssue().FindStringSubmatch(branch)
	if match == nil || strings.HasPrefix(branch, "release") || strings.HasPrefix(branch, "dependabot/") {
		return issue{}, false
	}
	return issue{ref: "#" + match[1] + match[2]}, true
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
