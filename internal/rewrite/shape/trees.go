package shape

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// taken reports whether a part is in the tree that is being made.
type taken func(part int) bool

// placed is a file as one tree has it.
type placed struct {
	path  string
	entry object.Entry
}

// build returns the tree on which the shared-out parts start, and then the tree after each commit of the plan.
func (c *Change) build(all shares, commits int, start object.ID) ([]object.ID, error) {
	touched := make([][]*file, commits)
	for i, commit := range all {
		if f := c.parts[i].hunk.file; commit >= 0 && (len(touched[commit]) == 0 || f != last(touched[commit])) {
			touched[commit] = append(touched[commit], f)
		}
	}
	now, holder := map[*file]placed{}, map[string]*file{}
	for _, f := range c.files {
		if now[f] = c.fileWith(f, func(part int) bool { return all[part] == grouped }); now[f].entry.Exists() {
			holder[now[f].path] = f
		}
	}
	trees := []object.ID{start}
	for commit, files := range touched {
		edits := map[string]object.Change{}
		for _, f := range files {
			if path := now[f].path; holder[path] == f {
				edits[path] = object.Change{Path: path}
				delete(holder, path)
			}
		}
		for _, f := range files {
			next := c.fileWith(f, func(part int) bool { return all[part] != nobody && all[part] <= commit })
			if now[f] = next; !next.entry.Exists() {
				continue
			}
			if other := holder[next.path]; other != nil && other != f {
				return nil, failure.Usage.Errorf("%s would hold two files named %s", ordinal(commit), next.path).
					Hint("first rename or delete the one, then add the other")
			}
			holder[next.path], edits[next.path] = f, object.Change{Path: next.path, New: next.entry}
		}
		tree, err := c.store.Edit(last(trees), slices.Collect(maps.Values(edits)))
		if err != nil {
			return nil, failure.Usage.Errorf("%s: %w", ordinal(commit), err)
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

func last[T object.ID | *file](items []T) T { return items[len(items)-1] }

// fileWith returns a file with some of its parts.
func (c *Change) fileWith(f *file, has taken) placed {
	if known, ok := f.knownVersion(has); ok {
		return known
	}
	now, edited := placed{f.steps[0].oldPath, f.steps[0].Old}, false
	lines := make([]line, len(f.steps[0].before))
	for i, l := range f.steps[0].before {
		lines[i] = line{Line: l, at: i}
	}
	for _, s := range f.steps {
		lines = s.apply(lines, has)
		if s.count(has) == 0 {
			continue
		}
		header := s.header != noPart && has(s.header)
		if !now.entry.Exists() || header && s.renames() {
			now.path = s.Path
		}
		if !now.entry.Exists() || header && s.changesMode() {
			now.entry.Mode = s.New.Mode
		}
		if edited = !s.whole; s.whole {
			now.entry = s.New
		} else {
			now.entry.ID = s.New.ID // until its lines are joined, below
		}
	}
	if edited {
		now.entry.ID = c.store.PutBlob(join(lines))
	}
	return now
}

// knownVersion returns the file as the base, the tip or the work tree has it, if the parts make just that.
func (f *file) knownVersion(has taken) (placed, bool) {
	known, stopped := placed{f.steps[0].oldPath, f.steps[0].Old}, false
	for _, s := range f.steps {
		switch count := s.count(has); {
		case count == 0:
			stopped = true
		case count == s.end-s.first && !stopped:
			known = placed{s.Path, s.New}
		default:
			return placed{}, false
		}
	}
	return known, true
}

func (s *step) count(has taken) (n int) {
	for part := s.first; part < s.end; part++ {
		if has(part) {
			n++
		}
	}
	return n
}

// line is a line of a file that has only some of its parts.
type line struct {
	linediff.Line
	// at is its place in the version that the last step ends on, or stray if that step removes it.
	at int
	// absent is set until its part is taken. It keeps its place, since the next step goes by it.
	absent bool
}

const stray = -1

// apply takes a step's parts. lines has all of the version before the step, and the result all of that after it.
func (s *step) apply(lines []line, has taken) (out []line) {
	shift := 0
	copyUpTo := func(end int) {
		for ; len(lines) > 0 && lines[0].at < end; lines = lines[1:] {
			if out = append(out, lines[0]); lines[0].at != stray {
				out[len(out)-1].at += shift
			}
		}
	}
	for _, e := range s.edits {
		copyUpTo(e.Old.Start)
		// New lines stand where the removed ones stood: one for one if they pair up, or else all at the first.
		paired, next := s.pairsUp(e, has), e.New.Start
		addUpTo := func(end int) {
			for ; next < end; next++ {
				out = append(out, line{Line: s.after[next], at: next, absent: !has(s.added[next])})
			}
		}
		for ; len(lines) > 0 && e.Old.Len() > 0 && lines[0].at < e.Old.End; lines = lines[1:] {
			switch old := lines[0]; {
			case old.at == stray || !has(s.removed[old.at]):
				out = append(out, line{Line: old.Line, at: stray, absent: old.absent})
			case paired:
				addUpTo(e.New.Start + old.at - e.Old.Start + 1)
			default:
				addUpTo(e.New.End)
			}
		}
		addUpTo(e.New.End)
		shift = e.New.End - e.Old.End
	}
	copyUpTo(len(s.before))
	return append(out, lines...)
}

// pairsUp reports whether an edit replaces lines one for one, and each pair is taken or left together.
func (s *step) pairsUp(e linediff.Hunk, has taken) bool {
	return slices.EqualFunc(s.removed[e.Old.Start:e.Old.End], s.added[e.New.Start:e.New.End],
		func(removed, added int) bool { return has(removed) == has(added) })
}

// join gives a line that lacks its newline one, unless it is the last.
func join(lines []line) (data []byte) {
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.absent })
	newline := "\n"
	if slices.ContainsFunc(lines, func(l line) bool { return strings.HasSuffix(l.Text, "\r\n") }) {
		newline = "\r\n"
	}
	for i, l := range lines {
		if data = append(data, l.Text...); l.IsOpen() && i < len(lines)-1 {
			data = append(data, newline...)
		}
	}
	return data
}
