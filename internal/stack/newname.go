package stack

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
)

// NameFor makes a branch name from a subject, in the folder of another branch: feat/add-the-parser.
func NameFor(subject, beside string, taken func(name string) bool) string {
	const longest = 40
	_, subject = message.CutTicket(subject)
	if c, ok := message.ParseConventional(subject); ok {
		subject = c.Description
	}
	slug := ""
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(subject), isSeparator) {
		if slug != "" && len(slug)+len(word) >= longest {
			break
		}
		slug = strings.TrimPrefix(slug+"-"+string([]rune(word)[:min(len([]rune(word)), longest)]), "-")
	}
	return git.FirstFreeName(path.Join(path.Dir(beside), cmp.Or(slug, "part")), taken)
}

// IsTaken reports whether a new branch would be mistaken for a trunk, or clash with a branch here or on a remote.
func IsTaken(config git.Config, refs git.Refs, name string) bool {
	for ref := range refs {
		have := strings.TrimPrefix(strings.TrimPrefix(ref, git.BranchPrefix), git.RemotePrefix+config.RemoteOf(ref)+"/")
		if strings.HasPrefix(have+"/", name+"/") {
			return true
		}
	}
	return IsLongLived(config, name) && !strings.Contains(name, "-")
}
