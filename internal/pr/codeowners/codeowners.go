// Package codeowners reads a CODEOWNERS file in the syntax of each forge. It does no I/O.
package codeowners

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// File is a parsed CODEOWNERS file. The zero File owns nothing.
type File struct {
	// Skipped has the numbers of the invalid lines, which the forge ignores too.
	Skipped []int

	sections []*section
}

// A section is a list of rules, of which the last that matches a file counts.
// Every section has its say. So globs make one section, and regular expressions one each.
type section struct {
	name     string
	rules    []rule
	excluded []matcher
}

type rule struct {
	matcher
	owners []string
}

// A matcher tells whether it applies to a path, which is given whole and as its names.
type matcher interface {
	matches(path string, names []string) bool
}

// Parse reads decoded text. No line can make it fail.
func Parse(text string, syntax forge.CodeOwnersSyntax) File {
	var f File
	read := f.globReader()
	switch syntax {
	case forge.OwnerSections:
		read = f.sectionReader()
	case forge.OwnerRegexps:
		read = f.readRegexp
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !read(line) {
			f.Skipped = append(f.Skipped, number)
		}
	}
	return f
}

// Owners returns who owns the file at path: @user, @org/team or e-mail addresses.
func (f File) Owners(path string) (owners []string) {
	names := strings.Split(path, "/")
	for _, s := range f.sections {
		for _, owner := range s.owners(path, names) {
			if !slices.ContainsFunc(owners, func(other string) bool { return strings.EqualFold(owner, other) }) {
				owners = append(owners, owner)
			}
		}
	}
	return owners
}

// owners returns those of the last rule that matches, even if it names nobody.
func (s *section) owners(path string, names []string) []string {
	if slices.ContainsFunc(s.excluded, func(m matcher) bool { return m.matches(path, names) }) {
		return nil
	}
	for _, r := range slices.Backward(s.rules) {
		if r.matches(path, names) {
			return r.owners
		}
	}
	return nil
}

// OwnersOfAll returns the owners of any of the files, those of most files first.
func (f File) OwnersOfAll(paths []string) []string {
	var owners []string
	files := map[string]int{} // by lower-case name, as forges ignore case
	for _, path := range paths {
		for _, owner := range f.Owners(path) {
			key := strings.ToLower(owner)
			if files[key]++; files[key] == 1 {
				owners = append(owners, owner)
			}
		}
	}
	slices.SortStableFunc(owners, func(a, b string) int {
		return files[strings.ToLower(b)] - files[strings.ToLower(a)]
	})
	return owners
}
