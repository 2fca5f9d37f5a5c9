// Package codeowners reads a CODEOWNERS file as GitHub does. It does no I/O.
package codeowners

import (
	"slices"
	"strings"
)

// File is a parsed CODEOWNERS file. The zero File owns nothing.
type File struct {
	// Skipped has the numbers of the invalid lines, which GitHub ignores too.
	Skipped []int

	rules []rule
}

type rule struct {
	pattern pattern
	owners  []string
}

// Parse reads decoded text. No line can make it fail.
func Parse(text string) File {
	var f File
	number := 0
	for line := range strings.Lines(text) {
		number++
		words := split(line)
		if len(words) == 0 {
			continue
		}
		p, valid := compile(words[0])
		if !valid || slices.ContainsFunc(words[1:], func(word string) bool { return !isOwner(word) }) {
			f.Skipped = append(f.Skipped, number)
			continue
		}
		f.rules = append(f.rules, rule{p, words[1:]})
	}
	return f
}

// Owners returns who owns the file at path: @user, @org/team or e-mail addresses.
// The last rule that matches decides, even if it names nobody.
func (f File) Owners(path string) []string {
	names := strings.Split(path, "/")
	for _, r := range slices.Backward(f.rules) {
		if r.pattern.matches(names) {
			return r.owners
		}
	}
	return nil
}

// OwnersOfAll returns the owners of any of the files, those of most files first.
func (f File) OwnersOfAll(paths []string) []string {
	var owners []string
	files := map[string]int{} // by lower-case name, as GitHub ignores case
	for _, path := range paths {
		for _, owner := range f.Owners(path) {
			key := strings.ToLower(owner)
			if files[key]++; files[key] == 1 {
				owners = append(owners, owner)
			}
		}
	}
	slices.SortStableFunc(owners, func(a, b string) int { return files[strings.ToLower(b)] - files[strings.ToLower(a)] })
	return owners
}

// split returns a line's words up to a comment. A backslash keeps a space in a word.
func split(line string) []string {
	var words []string
	for {
		if line = strings.TrimLeft(line, " \t\r\n"); line == "" || line[0] == '#' {
			return words
		}
		end := 0
		for end < len(line) && strings.IndexByte(" \t\r\n", line[end]) < 0 {
			if line[end] == '\\' && end+1 < len(line) && line[end+1] != '\n' {
				end++
			}
			end++
		}
		words, line = append(words, line[:end]), line[end:]
	}
}

func isOwner(word string) bool {
	local, name, found := strings.Cut(word, "@")
	if local != "" {
		return found && strings.Contains(name, ".") && isName(name) && isName(strings.NewReplacer("+", "", "'", "", "%", "").Replace(local))
	}
	org, team, isTeam := strings.Cut(name, "/")
	return isName(org) && (!isTeam || isName(team))
}

func isName(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}
