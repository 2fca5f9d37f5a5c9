package shape

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// shares gives, for each part, the commit of the plan that takes it, or one of the values below.
type shares []int

const (
	nobody = -1
	// grouped is for a part that stays in its commit, since the plan groups whole commits.
	grouped = -2
)

// share gives out the parts as a plan says. Only uncommitted ones may be left over.
func (c *Change) share(spec Spec) (shares, error) {
	all, groups := make(shares, len(c.parts)), spec.GroupsCommits()
	for i, p := range c.parts {
		if all[i] = nobody; groups && !p.hunk.Uncommitted() {
			all[i] = grouped
		}
	}
	paths := c.indexPaths(groups)
	for commit, wanted := range spec.Commits {
		named, err := c.partsNamed(wanted, paths)
		if err != nil {
			return nil, failure.Usage.Errorf("%s: %w", ordinal(commit), err)
		}
		if err := c.give(all, named, commit); err != nil {
			return nil, err
		}
	}
	var forgotten []int
	for i, commit := range all {
		if commit != nobody {
			continue
		}
		if all[i] = spec.rest(); all[i] == nobody && !c.parts[i].hunk.Uncommitted() {
			forgotten = append(forgotten, i)
		}
	}
	if len(forgotten) > 0 {
		return nil, failure.Usage.Errorf("the plan forgets %s", c.name(forgotten)).
			Hint(`all that is committed needs a place: name it, or give one commit "rest": true`)
	}
	return all, nil
}

func (c *Change) give(all shares, named []int, commit int) error {
	for _, i := range named {
		switch other := all[i]; other {
		case nobody, commit:
			all[i] = commit
		case grouped:
			return failure.Usage.Errorf("%s names %s, which is committed", ordinal(commit), c.name([]int{i})).
				Hint(`beside "from", a plan can only share out uncommitted work`)
		default:
			twice := slices.DeleteFunc(named, func(i int) bool { return all[i] != other })
			return repeated(c.name(twice), other, commit).
				Hint("each line goes into one commit, and a path stands for all of its hunks")
		}
	}
	return nil
}

// pathIndex finds hunks by the names of their files.
type pathIndex struct {
	names []object.Change
	hunks map[string][]*Hunk
}

// indexPaths lets each name that a file has had stand for all of its hunks.
func (c *Change) indexPaths(onlyUncommitted bool) pathIndex {
	index := pathIndex{hunks: map[string][]*Hunk{}}
	for _, h := range c.Hunks {
		if onlyUncommitted && !h.Uncommitted() {
			continue
		}
		knownAs := []string{h.file.steps[0].oldPath, h.step.oldPath, h.step.Path, h.file.path()}
		for _, name := range slices.Compact(knownAs) {
			if index.hunks[name] == nil {
				index.names = append(index.names, object.Change{Path: name})
			}
			index.hunks[name] = append(index.hunks[name], h)
		}
	}
	return index
}

func (f *file) path() string { return f.steps[len(f.steps)-1].Path }

func (c *Change) partsNamed(wanted Wanted, paths pathIndex) (parts []int, err error) {
	for _, pattern := range wanted.Paths {
		pattern = git.UnquotePath(pattern)
		names := []string{pattern}
		if paths.hunks[pattern] == nil {
			names = planner.Select(paths.names, path.Clean(pattern))
		}
		if len(names) == 0 || pattern == "" {
			return nil, failure.Usage.Errorf("no change is at the path %q", pattern).
				Hint("paths start at the top of the work tree")
		}
		for _, name := range names {
			for _, h := range paths.hunks[name] {
				parts = appendRange(parts, h.first, h.end)
			}
		}
	}
	for _, name := range wanted.Hunks {
		if parts, err = c.appendLines(parts, name); err != nil {
			return nil, err
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts), nil
}

// appendLines adds the parts of a name such as h3, h5-h9 or h4:1-10,12.
func (c *Change) appendLines(parts []int, name string) ([]int, error) {
	id, lines, some := strings.Cut(strings.ReplaceAll(name, " ", ""), ":")
	id, lastID, isRange := strings.Cut(id, "-")
	h, err := c.hunk(id)
	if err != nil {
		return nil, err
	}
	if isRange {
		last, err := c.hunk("h" + strings.TrimPrefix(lastID, "h"))
		if err != nil {
			return nil, err
		}
		if some || last.first < h.first {
			return nil, fmt.Errorf("%.40q is no range of whole hunks, such as h5-h9", name)
		}
		return appendRange(parts, h.first, last.end), nil
	}
	if !some {
		return appendRange(parts, h.first, h.end), nil
	}
	if len(h.edits) == 0 {
		return nil, fmt.Errorf("%s has no lines to choose from, so name it whole", id)
	}
	for span := range strings.SplitSeq(lines, ",") {
		ends := strings.SplitN(span, "-", 2)
		from, _ := strconv.Atoi(ends[0])
		to, _ := strconv.Atoi(ends[len(ends)-1])
		if from < 1 || to < from || to > h.end-h.first {
			return nil, fmt.Errorf("%.40q does not fit %s, whose changed lines are 1-%d", name, id, h.end-h.first)
		}
		parts = appendRange(parts, h.first+from-1, h.first+to)
	}
	return parts, nil
}

func (c *Change) hunk(id string) (*Hunk, error) {
	n, _ := strconv.Atoi(strings.TrimPrefix(id, "h"))
	if n < 1 || n > len(c.Hunks) || c.Hunks[n-1].ID != id {
		return nil, fmt.Errorf("there is no hunk %.30q among the %d", id, len(c.Hunks))
	}
	return c.Hunks[n-1], nil
}

func appendRange(parts []int, first, end int) []int {
	for i := first; i < end; i++ {
		parts = append(parts, i)
	}
	return parts
}

// name spells parts, which come in order, as a plan would, each with its file.
func (c *Change) name(parts []int) string {
	var names []string
	for len(parts) > 0 {
		h, run := c.parts[parts[0]].hunk, 1
		for run < len(parts) && parts[run] == parts[0]+run && parts[run] < h.end {
			run++
		}
		name, line := h.ID, parts[0]-h.first+1
		switch run {
		case h.end - h.first:
		case 1:
			name += fmt.Sprintf(":%d", line)
		default:
			name += fmt.Sprintf(":%d-%d", line, line+run-1)
		}
		names, parts = append(names, name+" ("+h.Path()+")"), parts[run:]
	}
	return phrase.Some(names)
}
