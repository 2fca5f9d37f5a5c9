package planner

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// piece is one of the commits that a split makes.
type piece struct {
	changes      []object.Change
	text, reason string
}

// SplitPaths makes a commit of the changes to some paths, before one with the
// rest. Paths start at the top of the work tree, and name files, directories or
// glob patterns. words, unless empty, are the first commit's message.
func (p *Planner) SplitPaths(c *object.Commit, paths []string, words string) error {
	changes, tied, err := p.splittable(c)
	if err != nil {
		return err
	}
	selected := map[string]bool{}
	for _, pattern := range paths {
		files := Select(changes, pattern)
		if len(files) == 0 {
			return failure.Usage.Errorf("%s does not change %s", c.Label(), pattern).
				Next("see what it changes with", advice.Git("show", "--stat", c.KnownAs().Short()))
		}
		for _, file := range files {
			selected[file] = true
		}
	}
	for file, with := range tied {
		selected[with] = selected[with] || selected[file]
	}
	named := partition(changes, tied, func(file string) bool { return selected[file] })
	if len(named) == 1 {
		return failure.Usage.Errorf("those paths cannot be parted from the rest of %s: "+
			"it has no other change that stands alone", c.Label()).
			Next("name only the paths for the first commit; see them with",
				advice.Git("show", "--stat", c.KnownAs().Short()))
	}
	first := firstMessage(c, words, strings.Join(paths[:min(len(paths), 2)], ", "))
	return p.split(c, []piece{{named[true], first, "the named paths"}, {named[false], c.Text(), "the other paths"}})
}

// SplitHunks makes a commit of some hunks, before one with the rest. pick returns
// the tree before the commit with those hunks.
func (p *Planner) SplitHunks(c *object.Commit, words string, pick func(before object.ID) (object.ID, error)) error {
	if _, err := p.commonStretch([]*object.Commit{c}); err != nil {
		return err
	}
	before, err := p.Store.ParentTree(c)
	if err != nil {
		return err
	}
	picked, err := pick(before)
	if err != nil {
		return err
	}
	if picked == before || picked == c.Tree {
		return failure.Usage.Errorf("a split needs hunks on both sides, and none or all of %s were picked", c.Label()).
			Hint("answer y for the hunks of the first commit, n for the others, and s or e to cut one finer")
	}
	first, err := p.Store.Diff(before, picked)
	if err != nil {
		return err
	}
	rest, err := p.Store.Diff(picked, c.Tree)
	if err != nil {
		return err
	}
	return p.split(c, []piece{
		{first, firstMessage(c, words, "first part"), "the picked hunks"},
		{rest, c.Text(), "the other hunks"},
	})
}

// firstMessage is for the commit that is split off: the given words, or else the subject with a label.
func firstMessage(c *object.Commit, words, label string) string {
	original := message.Parse(c.Text())
	first := message.Parse(cmp.Or(words, original.Subject+" ("+label+")"))
	first.AddTrailers(message.WithoutChangeID(original.Trailers)...)
	return first.String()
}

// Select returns the changed files at or below a path. Only a path that names
// none is read as a glob, since real names such as [id].tsx look like one.
func Select(changes []object.Change, pattern string) []string {
	var literal, globbed []string
	for _, c := range changes {
		if pattern == "." || strings.HasPrefix(c.Path+"/", pattern+"/") {
			literal = append(literal, c.Path)
		}
		for name := c.Path; name != "."; name = path.Dir(name) {
			if match, _ := path.Match(pattern, name); match {
				globbed = append(globbed, c.Path)
			}
		}
	}
	if len(literal) > 0 {
		return literal
	}
	return globbed
}

// SplitByDir makes a commit of each directory, at the first level where there are several.
func (p *Planner) SplitByDir(c *object.Commit) error {
	changes, tied, err := p.splittable(c)
	if err != nil {
		return err
	}
	common := path.Dir(changes[0].Path)
	isOutside := func(c object.Change) bool { return !strings.HasPrefix(c.Path, common+"/") }
	for common != "." && slices.ContainsFunc(changes, isOutside) {
		common = path.Dir(common)
	}
	dirs := partition(changes, tied, func(file string) string {
		if dir, _, nested := strings.Cut(strings.TrimPrefix(file, common+"/"), "/"); nested {
			return path.Join(common, dir)
		}
		return common
	})
	if len(dirs) == 1 {
		return failure.Usage.Errorf("all that %s changes is in one directory, or moves to it", c.Label()).
			Next("split it by paths", advice.Zerg("rewrite", "split", c.KnownAs().Short()).Needing("PATH"))
	}
	var pieces []piece
	m := message.Parse(c.Text())
	subject := m.Subject
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		name := dir
		if dir == "." {
			name = "top level"
		}
		m.Subject = subject + " (" + name + ")"
		pieces = append(pieces, piece{dirs[dir], m.String(), "its changes in " + name})
		m.Prose, m.Asides, m.Trailers = "", "", message.WithoutChangeID(m.Trailers) // the first piece tells the story
	}
	return p.split(c, pieces)
}

func (p *Planner) splittable(c *object.Commit) ([]object.Change, ties, error) {
	if _, err := p.commonStretch([]*object.Commit{c}); err != nil {
		return nil, nil, err
	}
	changes, err := p.Store.Changes([]*object.Commit{c})
	if err != nil {
		return nil, nil, err
	}
	if len(changes[0]) < 2 {
		return nil, nil, failure.Usage.Errorf("%s changes fewer than two files", c.Label()).
			Next("to pick its hunks", advice.Zerg("rewrite", "split", "-p", c.KnownAs().Short()))
	}
	tied, err := p.findTies(changes[0])
	return changes[0], tied, err
}

func (p *Planner) split(c *object.Commit, pieces []piece) error {
	tree, err := p.Store.ParentTree(c)
	if err != nil {
		return err
	}
	groups := make([]*plan.Group, len(pieces))
	for i, piece := range pieces {
		helper := plan.Helper{From: tree, Text: piece.text, Author: c, Sources: []*object.Commit{c}}
		if tree, err = p.Store.Edit(tree, piece.changes); err != nil {
			return err
		}
		helper.To = tree
		groups[i] = &plan.Group{
			Lead: c, Picks: []*object.Commit{helper.Put(p.Store)}, Message: &piece.text, Reason: piece.reason,
		}
	}
	s := p.StretchOf(c.ID)
	at := slices.Index(s.Groups, s.Group(c))
	s.Groups = slices.Replace(s.Groups, at, at+1, groups...)
	return p.followPieces(c, pieces)
}

// followPieces points each mark for a split commit at the last piece that has one of its files.
func (p *Planner) followPieces(c *object.Commit, pieces []piece) error {
	for marked, m := range p.Marks() {
		if m.Target != c || !p.StretchOf(marked.ID).Own {
			continue
		}
		changes, err := p.Store.Changes([]*object.Commit{marked})
		if err != nil {
			return err
		}
		touches := map[string]bool{}
		for _, change := range changes[0] {
			touches[change.Path] = true
		}
		for _, piece := range pieces {
			subject := message.Oneline(piece.text)
			namesake := func(other *object.Commit) bool {
				return p.Order(other, c) < 0 && message.Oneline(other.Text()) == subject
			}
			isTouched := func(c object.Change) bool { return touches[c.Path] }
			if slices.ContainsFunc(piece.changes, isTouched) && !slices.ContainsFunc(p.Commits, namesake) {
				m.point(p.StretchOf(marked.ID).Group(marked), subject)
			}
		}
	}
	return nil
}
