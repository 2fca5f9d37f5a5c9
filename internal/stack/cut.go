package stack

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// SizeLimit reads zerg.sizeWarning: the most changed lines that one pull request should have, or 0 for any.
func SizeLimit(config git.Config) (int, error) {
	const usual = "400"
	value := config.Setting("sizeWarning")
	limit, err := strconv.Atoi(cmp.Or(value, usual))
	if err != nil || limit < 0 {
		return 0, failure.Usage.Errorf("zerg.sizeWarning (or ZERG_SIZE_WARNING) is %q, which is not a number of lines", value).
			Hint("correct it with `git config zerg.sizeWarning %s`; 0 turns the warning off", usual)
	}
	return limit, nil
}

// Size counts the changed lines between two commits that someone has to review:
// those outside generated, vendored and lock files.
func Size(ctx context.Context, repo *git.Repo, from, to object.ID) (lines int, err error) {
	files, err := repo.Numstat(ctx, from, to)
	files = slices.DeleteFunc(files, func(f git.FileStat) bool { return classify.KindOf(f.Path).MadeByTool() })
	if err != nil || len(files) == 0 {
		return 0, err
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	generated, err := repo.Generated(ctx, paths)
	for _, f := range files {
		if !generated[f.Path] {
			lines += f.Added + f.Deleted
		}
	}
	return lines, err
}

// Cuts returns the commits after which to cut a straight line, so that it has the
// fewest parts within a limit. A commit that is above the limit is a part by itself.
func Cuts(ctx context.Context, repo *git.Repo, line []*object.Commit, limit int) (cuts []object.ID, err error) {
	fits := func(first, last int) (bool, error) {
		size, err := Size(ctx, repo, line[first].Parents[0], line[last].ID)
		return size <= limit, err
	}
	for first := 0; first < len(line); {
		// Later commits may take back much of what earlier ones did, so the rest may fit though its start does not.
		if all, err := fits(first, len(line)-1); all || err != nil {
			return cuts, err
		}
		last := first
		for ok := true; ok && last+1 < len(line); {
			if ok, err = fits(first, last+1); err != nil {
				return nil, err
			} else if ok {
				last++
			}
		}
		if first = last + 1; first < len(line) {
			cuts = append(cuts, line[last].ID)
		}
	}
	return cuts, nil
}

// NameFor makes a branch name from a subject, in the folder of another branch: feat/add-the-parser.
func NameFor(subject, beside string, taken func(name string) bool) string {
	const longest = 40
	_, subject = message.CutTicket(subject)
	if c, ok := message.ParseConventional(subject); ok {
		subject = c.Description
	}
	slug := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(subject), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slug != "" && len(slug)+len(word) >= longest {
			break
		}
		slug = strings.TrimPrefix(slug+"-"+string([]rune(word)[:min(len([]rune(word)), longest)]), "-")
	}
	first := path.Join(path.Dir(beside), cmp.Or(slug, "part"))
	name := first
	for n := 2; taken(name); n++ {
		name = first + "-" + strconv.Itoa(n)
	}
	return name
}
