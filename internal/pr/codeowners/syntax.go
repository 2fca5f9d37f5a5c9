package codeowners

import (
	"regexp"
	"slices"
	"strings"
)

// A lineReader takes a line that is neither blank nor a comment, and reports whether it is valid.
type lineReader func(line string) bool

// globReader reads lines such as "*.go @ann @acme/core # why".
func (f *File) globReader() lineReader {
	all := f.section("")
	return func(line string) bool {
		words := split(line)
		p, valid := compile(words[0])
		invalidOwner := func(word string) bool { return !isOwner(word) || strings.Count(word, "/") > 1 }
		unsupported := strings.HasPrefix(line, "!") || strings.HasPrefix(line, `\#`)
		if !valid || unsupported || slices.ContainsFunc(words[1:], invalidOwner) {
			return false
		}
		all.rules = append(all.rules, rule{p, words[1:]})
		return true
	}
}

// sectionReader reads globs under headings. A heading may be optional, need several
// approvals, and name the owners of the lines below it that name none:
//
//	^[Docs][2] @writers
//	docs/
//	!docs/generated/
func (f *File) sectionReader() lineReader {
	heading := regexp.MustCompile(`^\^?\[([^\]]+)\](?:\[\d+\])?(\s.*)?$`)
	current, defaults := f.section(""), []string(nil)
	return func(line string) bool {
		if m := heading.FindStringSubmatch(line); m != nil {
			current, defaults = f.section(strings.ToLower(m[1])), ownersAmong(m[2])
			return true
		}
		line, excludes := strings.CutPrefix(line, "!")
		words := split(line)
		if len(words) == 0 {
			return false
		}
		glob := words[0]
		if !strings.HasPrefix(glob, "/") { // It matches at any depth, even with a slash inside.
			glob = "**/" + glob
		}
		p, valid := compile(glob)
		owners := ownersAmong(line[strings.Index(line, words[0])+len(words[0]):])
		if len(owners) == 0 {
			owners = defaults
		}
		if valid && excludes {
			current.excluded = append(current.excluded, p)
		} else if valid {
			current.rules = append(current.rules, rule{p, owners})
		}
		return valid
	}
}

// ownersAmong skips the words that name nobody. A role, such as @@maintainer, is an owner.
func ownersAmong(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return !isOwner(strings.Replace(word, "@@", "@", 1))
	})
}

// readRegexp reads a line such as `!docs/.*\\.md @ann`. A backslash is doubled,
// because one is taken off before the expression is compiled.
func (f *File) readRegexp(line string) bool {
	words := split(line)
	source, negated := strings.CutPrefix(unescape(words[0]), "!")
	compiled, err := regexp.Compile("^" + source + "$")
	var owners []string
	for _, word := range words[1:] {
		if owner := "@" + strings.TrimPrefix(word, "@"); isOwner(owner) {
			owners = append(owners, owner)
		}
	}
	if err != nil || owners == nil {
		return false
	}
	f.sections = append(f.sections, &section{rules: []rule{{expression{compiled, negated}, owners}}})
	return true
}

type expression struct {
	*regexp.Regexp
	negated bool
}

func (e expression) matches(path string, _ []string) bool { return e.MatchString(path) != e.negated }

func unescape(word string) string { return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word) }

// section returns the section of that name, and adds it if it is new.
func (f *File) section(name string) *section {
	if i := slices.IndexFunc(f.sections, func(s *section) bool { return s.name == name }); i >= 0 {
		return f.sections[i]
	}
	f.sections = append(f.sections, &section{name: name})
	return f.sections[len(f.sections)-1]
}

// split returns a line's words up to a comment. A backslash keeps a space in a word.
func split(line string) []string {
	var words []string
	for {
		if line = strings.TrimLeft(line, " \t\r"); line == "" || line[0] == '#' {
			return words
		}
		end := 0
		for end < len(line) && strings.IndexByte(" \t\r", line[end]) < 0 {
			if line[end] == '\\' && end+1 < len(line) {
				end++
			}
			end++
		}
		words, line = append(words, line[:end]), line[end:]
	}
}

// isOwner accepts an e-mail address, @user, and @group/team at any depth.
func isOwner(word string) bool {
	local, name, found := strings.Cut(word, "@")
	if local != "" {
		punctuation := strings.NewReplacer("+", "", "'", "", "%", "")
		return found && strings.Contains(name, ".") && isName(name) && isName(punctuation.Replace(local))
	}
	return !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return !isName(part) })
}

func isName(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}
