package sound

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// CheckRestated judges the names of a commit that has been made again on a new base. Each file has the base's
// version as Before and the branch's last as After, and written gives the one that the commit's author had.
// It looks only for ties in which the tree differs from the author's, so even a doubt is news to the author.
func (c *Checker) CheckRestated(files []File, written map[string]object.Entry) (*Flaw, error) {
	for _, group := range byScope(files) {
		if flaw, err := c.checkRestatedScope(group, written); flaw != nil || err != nil {
			return flaw, err
		}
	}
	return nil, nil
}

func (c *Checker) checkRestatedScope(files []File, written map[string]object.Entry) (*Flaw, error) {
	if !slices.ContainsFunc(files, func(f File) bool { return f.Made != written[f.Path] }) {
		return nil, nil
	}
	known, foreign, err := c.lateChanges(files, written)
	if err != nil || len(known) == 0 {
		return nil, err
	}
	news, err := c.newsToAuthor(files, written)
	if err != nil {
		return nil, err
	}
	flaw, err := findTie(news, known, c.usedTooSoon, c.removedTooSoon, c.retypedApart, c.heldBack(files))
	if flaw != nil || err != nil || len(foreign) == 0 {
		return flaw, err
	}
	early, err := c.compare(files, func(f File) (_, _ object.Entry) { return f.Before, f.Made })
	if err != nil {
		return nil, err
	}
	return findTie(early, foreign, c.removedTooSoon)
}

// lateChanges returns what is still to come, twice. Of the lines that go for good, known has those that the
// author had, and foreign those that the base or a resolution has brought.
func (c *Checker) lateChanges(files []File, written map[string]object.Entry) (known, foreign []change, err error) {
	late, err := c.compare(files, func(f File) (_, _ object.Entry) { return f.Made, f.After })
	if err != nil {
		return nil, nil, err
	}
	for _, l := range late {
		if len(l.removed.lines) == 0 {
			known = append(known, l)
			continue
		}
		final, finalErr := c.linesOf(l.After)
		had, err := c.linesOf(written[l.Path])
		if err := cmp.Or(finalErr, err); err != nil {
			return nil, nil, err
		}
		removed := l.removed
		l.removed = removed.only(l.Path, func(line string) bool { return final[line] == 0 && had[line] > 0 })
		if known = append(known, l); l.Made != written[l.Path] {
			l.removed = removed.only(l.Path, func(line string) bool { return final[line] == 0 && had[line] == 0 })
			foreign = append(foreign, l)
		}
	}
	return known, foreign, nil
}

// newsToAuthor returns how the files differ from the author's. The base's own lines fit the base, and so use
// nothing too soon. Where it has declared a name anew, that mostly suits the old calls, unless it counts its
// parameters differently.
func (c *Checker) newsToAuthor(files []File, written map[string]object.Entry) ([]change, error) {
	news, err := c.compare(files, func(f File) (_, _ object.Entry) { return written[f.Path], f.Made })
	if err != nil {
		return nil, err
	}
	for i := range news {
		e := &news[i]
		base, err := c.linesOf(e.Before)
		if err != nil {
			return nil, err
		}
		e.Before = written[e.Path]
		e.added = e.added.only(e.Path, func(line string) bool { return base[line] == 0 })
		e.removed.declared = maps.Clone(e.removed.declared)
		maps.DeleteFunc(e.removed.declared, func(name string, was declaration) bool {
			now := e.added.declared[name]
			return base[now.text] > 0 && strings.Count(was.line, ",") == strings.Count(now.line, ",")
		})
	}
	return news, nil
}

// heldBack finds a name that a file declares for its author, and again in the end, but not while it is needed.
func (c *Checker) heldBack(files []File) rule {
	return func(e, l change, _ []change) (*Flaw, error) {
		if e.Path != l.Path {
			return nil, nil
		}
		home, err := c.read(e.Path, e.Made)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(e.removed.declared)) {
			if !declares([]change{l}, name) || home.declares(name) {
				continue
			}
			if needed, err := c.isNeeded(name, files); needed || err != nil {
				return &Flaw{Path: e.Path, Reason: "lack " + name + " for a while", Needs: e.Path}, err
			}
		}
		return nil, nil
	}
}

// isNeeded reports whether one of some files uses a name, or the base declares it there, for any file to use.
func (c *Checker) isNeeded(name string, files []File) (bool, error) {
	for _, f := range files {
		base, baseErr := c.read(f.Path, f.Before)
		made, err := c.read(f.Path, f.Made)
		if err := cmp.Or(baseErr, err); err != nil {
			return false, err
		}
		if !made.declares(name) && (made.mentions(name) || base.declares(name)) {
			return true, nil
		}
	}
	return false, nil
}

func (c *Checker) linesOf(version object.Entry) (lineCounts, error) {
	if c.lines[version.ID] == nil {
		text, _, err := c.source.Text(version)
		if err != nil {
			return nil, err
		}
		c.lines[version.ID] = countLines(text)
	}
	return c.lines[version.ID], nil
}

// only returns a side with all of its declarations, and the uses of some lines. To declare a name is no use of it.
func (s side) only(file string, keep func(trimmed string) bool) side {
	if len(s.lines) == 0 {
		return s
	}
	kept := newSide()
	for _, line := range s.lines {
		if !keep(strings.TrimSpace(line.text)) {
			continue
		}
		found := languageOf(file).statement(line.code, indentOf(line.text))
		for _, b := range found.bindings {
			if at := slices.Index(found.tokens, b.name); b.isType {
				found.tokens = nil
			} else if b.typed && at >= 0 {
				found.tokens[at] = ""
			}
		}
		kept.add(found, line.text)
	}
	s.uses, s.members = kept.uses, kept.members
	return s
}
