package codeowners

import (
	"path"
	"strings"
)

// A pattern is a glob for each name of a path. The glob "**" stands for any
// number of names.
type pattern []string

// compile reads gitignore's syntax, less what forges leave out: brackets are plain
// characters, and "docs/*" does not reach into folders.
func compile(text string) (pattern, bool) {
	if strings.Contains(text, "***") {
		return nil, false
	}
	text = strings.NewReplacer(`\\`, `\\`, `\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`).Replace(text)
	text, folder := strings.CutSuffix(text, "/")
	p := pattern(strings.Split(strings.TrimPrefix(text, "/"), "/"))
	for _, glob := range p {
		if _, err := path.Match(glob, ""); glob == "" || err != nil {
			return nil, false
		}
	}
	if !strings.Contains(text, "/") {
		p = append(pattern{"**"}, p...)
	}
	switch last := p[len(p)-1]; {
	case folder, last == "**":
		return append(p, "*", "**"), true
	case last == "*":
		return p, true
	}
	return append(p, "**"), true
}

// matches goes back only to the latest "**", so that no pattern takes more than
// its length times the path's.
func (p pattern) matches(_ string, names []string) bool {
	glob, name := 0, 0
	retryGlob, retryName := -1, 0
	for name < len(names) {
		switch {
		case glob < len(p) && p[glob] == "**":
			glob++
			retryGlob, retryName = glob, name
		case glob < len(p) && matchName(p[glob], names[name]):
			glob, name = glob+1, name+1
		case retryGlob < 0:
			return false
		default:
			retryName++
			glob, name = retryGlob, retryName
		}
	}
	for glob < len(p) && p[glob] == "**" {
		glob++
	}
	return glob == len(p)
}

func matchName(glob, name string) bool {
	if !strings.ContainsAny(glob, `*?\`) { // as most are, in a file of thousands of rules
		return glob == name
	}
	matched, _ := path.Match(glob, name) // compile has checked the syntax
	return matched
}
