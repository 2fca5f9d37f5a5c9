package sound

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// change is the names in the lines by which two versions of a file differ.
type change struct {
	File
	removed, added side
	retyped        []string // the types that both declare, in different ways
}

// side is the names in some lines.
type side struct {
	uses     map[string]bool
	members  map[string]bool // those of them that are used as a field, a method or a keyword argument
	bound    map[string]bool // for certain, by these lines
	declared map[string]declaration
	lines    []maskedLine
}

type maskedLine struct{ text, code string }

type declaration struct {
	binding
	line string // without spaces
	text string // as it is written, without its indent
}

// maxLateFiles is the most files that are searched for a name. Only a merge changes more.
const maxLateFiles = 300

// checkNames looks for a name that ties an early change to a late one.
func (c *Checker) checkNames(files []File) (doubt *Flaw, err error) {
	for _, group := range byScope(files) {
		flaw, err := c.checkNamesOfScope(group)
		if err != nil || flaw != nil && flaw.Sure {
			return flaw, err
		}
		doubt = cmp.Or(doubt, flaw)
	}
	return doubt, nil
}

// scope is the same for files that may share names.
type scope struct {
	language *language
	// file is set for one without an extension. A Makefile, a LICENSE and a script have no language
	// in common, so none of them is read for the sake of another.
	file string
}

// byScope groups the files that have names.
func byScope(files []File) (groups [][]File) {
	index := map[scope]int{}
	for _, f := range files {
		if s := scopeOf(f.Path); s.language.hasNames {
			if _, seen := index[s]; !seen {
				index[s], groups = len(groups), append(groups, nil)
			}
			groups[index[s]] = append(groups[index[s]], f)
		}
	}
	return groups
}

func scopeOf(file string) scope {
	if path.Ext(file) == "" {
		return scope{languageOf(file), file}
	}
	return scope{language: languageOf(file)}
}

func (c *Checker) checkNamesOfScope(files []File) (doubt *Flaw, err error) {
	if !slices.ContainsFunc(files, func(f File) bool { return f.Made != f.After }) {
		return nil, nil
	}
	early, err := c.compare(files, func(f File) (_, _ object.Entry) { return f.Before, f.Made })
	early = slices.DeleteFunc(early, func(e change) bool { return len(e.added.uses)+len(e.removed.declared) == 0 })
	if err != nil || len(early) == 0 {
		return nil, err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Made == f.After })
	if len(files) > maxLateFiles {
		return &Flaw{Path: early[0].Path, Reason: "pass more changes than can be checked", Needs: files[0].Path}, nil
	}
	late, err := c.compare(files, func(f File) (_, _ object.Entry) { return f.Made, f.After })
	if err != nil {
		return nil, err
	}
	return findTie(early, late, c.usedTooSoon, c.removedTooSoon, c.retypedApart, movedApart)
}

// rule looks for a tie between one of the early changes and a late one.
type rule func(e, l change, early []change) (*Flaw, error)

// findTie returns the first sure flaw that a rule finds, or else the first doubt.
func findTie(early, late []change, rules ...rule) (doubt *Flaw, err error) {
	for _, e := range early {
		for _, l := range late {
			for _, rule := range rules {
				flaw, err := rule(e, l, early)
				if err != nil || flaw != nil && flaw.Sure {
					return flaw, err
				}
				doubt = cmp.Or(doubt, flaw)
			}
		}
	}
	return doubt, nil
}

// usedTooSoon finds a name that the early lines use, and that the late ones bring or give another signature.
func (c *Checker) usedTooSoon(e, l change, early []change) (doubt *Flaw, err error) {
	for _, name := range shared(l.added, e.added) {
		now, was := l.added.declared[name], l.removed.declared[name]
		if was.name != "" {
			if was.typed && was.line != now.line && !e.added.bound[name] {
				doubt = &Flaw{Path: e.Path, Reason: "use " + name + " before its declaration changes", Needs: l.Path}
			}
			continue
		}
		user, err := c.read(e.Path, e.Before)
		if err != nil {
			return nil, err
		}
		home, err := c.read(l.Path, l.Made)
		if err != nil {
			return nil, err
		}
		if user.mentions(name) || home.declares(name) || e.added.bound[name] ||
			declares(inPackagesOf(early, e, l), name) {
			continue
		}
		doubt = &Flaw{Path: e.Path, Reason: "use " + name + " before it is there", Needs: l.Path,
			Sure: now.reach == global}
		if doubt.Sure {
			break
		}
	}
	return doubt, nil
}

// removedTooSoon finds a name that the early lines remove or give another signature, while only the late ones
// mend its uses.
func (c *Checker) removedTooSoon(e, l change, early []change) (doubt *Flaw, err error) {
	for _, name := range shared(e.removed, l.removed) {
		was, now := e.removed.declared[name], e.added.declared[name]
		if now.name != "" {
			if was.typed && was.line != now.line {
				doubt = &Flaw{Path: l.Path, Reason: "still use " + name + " as it was declared before", Needs: l.Path}
			}
			continue
		}
		home, err := c.read(e.Path, e.Made)
		if err != nil {
			return nil, err
		}
		user, err := c.read(l.Path, l.Made)
		if err != nil {
			return nil, err
		}
		if !user.mentions(name) && e.Made.Exists() || home.declares(name) || user.declares(name) {
			continue
		}
		// A name that has only moved to another file may still have to be imported from there.
		sure := was.reach == global && !declares(early, name)
		doubt = &Flaw{Path: l.Path, Reason: "use " + name + " after it is gone", Needs: l.Path, Sure: sure}
		if sure {
			break
		}
	}
	return doubt, nil
}

// retypedApart finds a type that changes on one side, while the other changes a file that has values of it.
// The lines that use such a value do not name its type, so any of them may be the ones that have to follow.
func (c *Checker) retypedApart(e, l change, _ []change) (*Flaw, error) {
	for _, pair := range []struct {
		home, user change
		lines      side
	}{{e, l, l.removed}, {l, e, e.added}} {
		for _, name := range pair.home.retyped {
			user, err := c.read(pair.user.Path, pair.user.Made)
			if err != nil {
				return nil, err
			}
			if len(pair.lines.uses) > 0 && user.mentions(name) {
				return &Flaw{Path: pair.user.Path, Reason: "be out of step with the type " + name, Needs: l.Path}, nil
			}
		}
	}
	return nil, nil
}

// movedApart finds a name that the early lines remove, and that the late ones bring back in another file.
// Its users need not change at all, so nothing else shows that they would lack it in between.
func movedApart(e, l change, early []change) (*Flaw, error) {
	for _, name := range slices.Sorted(maps.Keys(e.removed.declared)) {
		if e.Path != l.Path && e.removed.declared[name].reach == global && l.added.declared[name].reach == global &&
			l.removed.declared[name].name == "" && !declares(inPackagesOf(early, e, l), name) {
			return &Flaw{Path: e.Path, Reason: "lose " + name + " before it has its new place", Needs: l.Path}, nil
		}
	}
	return nil, nil
}

// inPackagesOf leaves out the changes to Go's other packages, where the same name is another thing.
func inPackagesOf(changes []change, user, home change) []change {
	if !languageOf(user.Path).nameFirst {
		return changes
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c change) bool {
		return path.Dir(c.Path) != path.Dir(user.Path) && path.Dir(c.Path) != path.Dir(home.Path)
	})
}

func declares(changes []change, name string) bool {
	return slices.ContainsFunc(changes, func(c change) bool {
		d := c.added.declared[name]
		return d.reach == global || d.typed
	})
}

// shared lists the names that one side declares and another uses.
func shared(home, user side) (names []string) {
	for name, d := range home.declared {
		if user.members[name] || user.uses[name] && (d.reach == global || unicode.IsUpper(rune(name[0]))) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// compare returns the change of each file between two of its versions, unless they are the same.
func (c *Checker) compare(files []File, versions func(File) (from, to object.Entry)) (changes []change, err error) {
	var unread []object.ID
	for _, f := range files {
		if from, to := versions(f); from != to {
			for _, entry := range []object.Entry{from, to} {
				if _, known := c.digests[entry.ID]; !known && entry.IsFile() {
					unread = append(unread, entry.ID)
				}
			}
		}
	}
	if err := c.source.Prefetch(unread); err != nil {
		return nil, err
	}
	for _, f := range files {
		from, to := versions(f)
		if from == to {
			continue
		}
		found, err := c.changeOf(f.Path, from, to)
		if err != nil {
			return nil, err
		}
		if found.File = f; !from.Exists() {
			found.added = found.added.withModule(f.Path)
		} else if !to.Exists() {
			found.removed = found.removed.withModule(f.Path)
		}
		changes = append(changes, found)
	}
	return changes, nil
}

func (c *Checker) changeOf(path string, from, to object.Entry) (change, error) {
	before, beforeErr := c.versionOf(path, from)
	after, err := c.versionOf(path, to)
	if err := cmp.Or(beforeErr, err); err != nil {
		return change{}, err
	}
	key := [2]version{before, after}
	if c.changes[key] == nil {
		found, err := c.diff(before.language, from, to)
		if err != nil {
			return change{}, err
		}
		c.changes[key] = found
	}
	return *c.changes[key], nil
}

func (c *Checker) diff(l *language, from, to object.Entry) (*change, error) {
	before, _, err := c.source.Text(from)
	if err != nil {
		return nil, err
	}
	after, _, err := c.source.Text(to)
	found := &change{removed: newSide(), added: newSide()}
	removed := cursor{masker: masker{language: l}, text: before, known: c.pieces}
	added := cursor{masker: masker{language: l}, text: after, known: c.pieces}
	for _, h := range linediff.Diff(before, after) {
		inStep := removed.closer == added.closer
		if removed.skipTo(h.Old.Start); inStep { // the lines since the last hunk are the same on both sides
			added.closer, added.at = removed.closer, h.New.Start
		}
		added.skipTo(h.New.Start)
		removed.readTo(h.Old.End, &found.removed)
		added.readTo(h.New.End, &found.added)
	}
	for name, was := range found.removed.declared {
		if now := found.added.declared[name]; was.isType && now.isType && was.line != now.line {
			found.retyped = append(found.retyped, name)
		}
	}
	slices.Sort(found.retyped)
	return found, err
}

func newSide() side {
	return side{
		uses: map[string]bool{}, members: map[string]bool{}, bound: map[string]bool{},
		declared: map[string]declaration{},
	}
}

// cursor goes down a text, so that it knows which lines lie within a string or a comment.
type cursor struct {
	masker
	text  linediff.Text
	at    int
	known pieces
}

// skipTo masks only the few lines that can open or close something which outlasts them.
func (c *cursor) skipTo(end int) {
	for ; c.at < end; c.at++ {
		line := c.text[c.at].Text
		has := func(opener string) bool { return strings.Contains(line, opener) }
		if c.closer != "" || has("/*") || slices.ContainsFunc(c.longQuotes, has) {
			c.mask(line)
		}
	}
}

func (c *cursor) readTo(end int, into *side) {
	for ; c.at < end; c.at++ {
		line := c.text[c.at].Text
		if code := c.mask(line); !isBlank(code) {
			into.add(c.known.statement(c.language, code, indentOf(line)), line)
			into.lines = append(into.lines, maskedLine{line, code})
		}
	}
}

func (s side) add(found statement, line string) {
	if found.form == importStatement { // which may name a file in a string
		found.tokens = tokenize(line)
	}
	for i, token := range found.tokens {
		isMember := found.isMemberAt(i) || found.isLabelAt(i) || found.at(i+1) == ":" && i == 0
		if isName(token) && (isMember || !isKeyword(token)) {
			if s.uses[token] = true; isMember {
				s.members[token] = true
			}
		}
	}
	for _, b := range found.bindings {
		if b.reach >= member && b.reach >= s.declared[b.name].reach {
			s.declared[b.name] = declaration{b, strings.Join(found.tokens, ""), strings.TrimSpace(line)}
		}
		if found.form != importStatement && (b.reach != member || b.typed) {
			s.bound[b.name] = true
		}
	}
}

// withModule adds the name by which other files import one that comes or goes as a whole.
func (s side) withModule(file string) side {
	if languageOf(file).nameFirst { // Go imports folders
		return s
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	if name == "__init__" || name == "index" || name == "mod" {
		name = path.Base(path.Dir(file))
	}
	s.declared = maps.Clone(s.declared)
	s.declared[name] = declaration{binding: binding{name: name, reach: global}}
	return s
}
