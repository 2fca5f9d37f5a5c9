package arrange

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// verb is what a line of a stack's list does with its branch.
type verb int

const (
	pickBranch verb = iota
	foldBranch
	dropBranch
)

// listLine is one line of the list that `stack edit` takes.
type listLine struct {
	verb   verb
	branch string
}

const listHelp = `
# These are the branches on %s, bottom first. Move lines to reorder, or change a verb:
#   pick  keep the branch
#   fold  add its commits to the branch of the line before, and delete it
#   drop  delete it, and take its commits out of the stack
# Every branch needs a line. An empty list changes nothing.
`

// parseList reads a list, which must have exactly one line for each of the branches, or else none at all.
// landed names those that the user may have expected among them.
func parseList(text string, branches, landed []string) (lines []listLine, err error) {
	named, hasPick := map[string]bool{}, false
	for i, row := range strings.Split(text, "\n") {
		words := strings.Fields(row)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		line, err := parseLine(words, branches, landed)
		switch {
		case err != nil:
		case named[line.branch]:
			err = fmt.Errorf("%s has a line already", line.branch)
		case line.verb == foldBranch && !hasPick:
			err = fmt.Errorf("no branch is picked before it, for %s to fold into", line.branch)
		}
		if err != nil {
			return nil, failure.Usage.Errorf("line %d of the list: %w", i+1, err).
				Hint("write pick, fold or drop before each of these, bottom first: %s", strings.Join(branches, ", "))
		}
		named[line.branch], hasPick, lines = true, hasPick || line.verb == pickBranch, append(lines, line)
	}
	if i := slices.IndexFunc(branches, func(name string) bool { return !named[name] }); i >= 0 && len(lines) > 0 {
		return nil, failure.Usage.Errorf("the list has no line for %s", branches[i]).
			Hint("to keep it, add the line: pick %s", branches[i]).
			Hint("to delete it with its commits, add the line: drop %s", branches[i])
	}
	return lines, nil
}

func parseLine(words, branches, landed []string) (listLine, error) {
	verbs := map[string]verb{
		"pick": pickBranch, "p": pickBranch, "fold": foldBranch, "f": foldBranch, "drop": dropBranch, "d": dropBranch,
	}
	v, known := verbs[strings.ToLower(words[0])]
	switch {
	case !known:
		return listLine{}, fmt.Errorf("%.40q is not pick, fold or drop", words[0])
	case len(words) == 1:
		return listLine{}, fmt.Errorf("%s needs a branch", words[0])
	case slices.Contains(landed, words[1]):
		return listLine{}, fmt.Errorf("%s has landed, so it is not one of the branches to edit", words[1])
	case !slices.Contains(branches, words[1]):
		return listLine{}, fmt.Errorf("%.70q is not one of the branches to edit", words[1])
	case len(words) > 2 && !strings.HasPrefix(words[2], "#"):
		return listLine{}, fmt.Errorf("%.40q follows the branch, and a comment starts with #", words[2])
	}
	return listLine{v, words[1]}, nil
}
