package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Style says who will read a script.
type Style int

const (
	// Exact scripts give git every message ready-made, so that it needs no editor.
	Exact Style = iota
	// Portable scripts are Exact ones that may be run by hand. After a conflict
	// git strips a message of its # lines, so these scripts put them back.
	Portable
	// Editable scripts say squash and fixup wherever that gives the same
	// messages, so that lines can be moved and changed.
	Editable
)

// Compile writes the script for a whole plan, with the reasons as comments.
func Compile(store *odb.Store, p *plan.Plan, style Style) Script {
	var s Script
	// A stretch is named by a label if a later one, other than the next, starts from it or merges it.
	name := func(id object.ID) string {
		if p.StretchOf(id) != nil {
			return fmt.Sprintf("zerg-%.12s", id)
		}
		return string(id)
	}
	labelled := map[object.ID]bool{}
	for i, stretch := range p.Stretches {
		for n, parent := range stretch.Commits[0].Parents {
			labelled[parent] = labelled[parent] || n > 0 || i == 0 || p.Stretches[i-1].Tip().ID != parent
		}
	}
	named := map[*object.Commit]bool{}
	for _, g := range plan.Groups(p.Stretches) {
		for _, c := range g.Applied() {
			named[c] = true
		}
	}
	if p.StopsFirst {
		s.add(Break, "", "")
	}
	for i, stretch := range p.Stretches {
		if onto := stretch.Onto(); onto == "" {
			s.add(Reset, "", string(stretch.Tip().ID))
		} else if i > 0 && p.Stretches[i-1].Tip().ID != onto || i == 0 && !stretch.Own {
			s.add(Reset, "", name(onto))
		}
		if merge := stretch.Tip(); merge.IsMerge() {
			parents := ""
			for _, parent := range merge.Parents[1:] {
				parents += name(parent) + " "
			}
			g := stretch.Groups[0]
			s.add(Merge, g.Applied()[0].ID, parents+"# "+merge.Subject())
			s.folds(g, false)
			s.finish(store, g, g.Text() != g.Applied()[0].Text())
			s.stop(g, style)
		} else if !stretch.Fixed {
			s.stretch(store, stretch, style, named)
		}
		if labelled[stretch.Tip().ID] {
			s.add(Label, "", name(stretch.Tip().ID))
		}
	}
	return s
}

// CompileStretch writes the script that rebuilds one stretch on its own parent.
// A merge becomes a pick of what it changes against its first parent.
func CompileStretch(store *odb.Store, stretch *plan.Stretch, style Style) (Script, error) {
	var s Script
	s.stretch(store, stretch, style, map[*object.Commit]bool{})
	merge := stretch.Tip()
	if !merge.IsMerge() {
		return s, nil
	}
	from, err := store.ParentTree(merge)
	change := plan.Helper{
		From: from, To: merge.Tree, Text: merge.Text(), Author: merge, Sources: []*object.Commit{merge},
	}.Put(store)
	s.Lines = slices.DeleteFunc(s.Lines, func(line Line) bool { return line.Verb == Drop })
	for i, line := range s.Lines {
		if line.Commit == string(merge.ID) {
			s.Lines[i].Commit = string(change.ID)
		}
	}
	return s, err
}

// stretch adds the lines of a stretch. used holds commits that other lines name.
func (s *Script) stretch(store *odb.Store, stretch *plan.Stretch, style Style, used map[*object.Commit]bool) {
	inPlace := true // so far, nothing can conflict
	for i, g := range stretch.Groups {
		inPlace = inPlace && i < len(stretch.Commits) && slices.Equal(g.Applied(), stretch.Commits[i:i+1])
		needsMessage := s.group(g, style)
		mayLoseLines := style == Portable && !inPlace && strings.Contains("\n"+g.Text(), "\n#")
		s.finish(store, g, needsMessage || mayLoseLines)
		s.stop(g, style)
		for _, c := range g.Applied() {
			used[c] = true
		}
	}
	for _, drop := range stretch.Drops {
		used[drop.Commit] = true
		s.add(Comment, "", drop.Reason)
		s.add(Drop, drop.Commit.ID, drop.Commit.Subject())
	}
	restated := slices.DeleteFunc(slices.Clone(stretch.Commits), func(c *object.Commit) bool { return used[c] })
	if len(restated) > 0 {
		s.add(Comment, "", "helper commits hold the changes of these:")
	}
	for _, c := range restated {
		s.add(Drop, c.ID, c.Subject())
	}
}

func (s *Script) add(verb Verb, commit object.ID, rest string) {
	s.Lines = append(s.Lines, Line{Verb: verb, Commit: string(commit), Rest: rest})
}

// group adds the lines that make a commit, and reports whether they leave it
// with another message than its own.
func (s *Script) group(g *plan.Group, style Style) (needsMessage bool) {
	if g.Reason != "" {
		s.add(Comment, "", g.Reason)
	}
	picks := g.Applied()
	s.add(Pick, picks[0].ID, picks[0].Subject())

	text := g.Text()
	useVerbs := style == Editable && text == plan.Compose(picks[0].Text(), g.Lead, foldsAsLoaded(g))
	s.folds(g, useVerbs)
	return !useVerbs && (style == Editable || text != picks[0].Text())
}

// folds adds the lines that follow a group's first. Without useVerbs, all are fixups.
func (s *Script) folds(g *plan.Group, useVerbs bool) {
	picks, folds := g.Applied(), map[*object.Commit]plan.Fold{}
	for _, f := range g.Folds {
		folds[f.Commit] = f
	}
	for _, c := range picks[1:] {
		verb, subject := Fixup, c.Subject()
		if f, ok := folds[c]; ok {
			delete(folds, c)
			s.add(Comment, "", f.Reason)
			if useVerbs {
				verb = verbFor(f)
			}
		} else if _, helper := plan.HelperSources(c); helper {
			subject = "the hunks that belong here"
		}
		s.add(verb, c.ID, subject)
	}
	for _, f := range g.Folds {
		if _, unnamed := folds[f.Commit]; unnamed && f.Commit != picks[0] {
			s.add(Comment, "", "with hunks of "+f.Commit.Label()+": "+f.Reason)
		}
	}
}

// foldsAsLoaded returns a group's folds as Load reads them from an Editable script.
func foldsAsLoaded(g *plan.Group) []plan.Fold {
	named := map[*object.Commit]bool{}
	for _, c := range g.Applied() {
		named[c] = true
	}
	folds := slices.Clone(g.Folds)
	for i, f := range folds {
		folds[i].Keep = plan.KeepTrailers
		if named[f.Commit] {
			folds[i].Keep = keepFor(verbFor(f), f.Commit)
		}
	}
	return folds
}

// finish adds the group's commands, after its message if that is needed. The
// message is in an empty amend! commit, so that no shell reads it.
func (s *Script) finish(store *odb.Store, g *plan.Group, needsMessage bool) {
	if needsMessage {
		text := g.Text()
		carrier := plan.Helper{From: g.Lead.Tree, To: g.Lead.Tree, Author: g.Lead, Text: carrierSubject + text}
		s.add(Amend, carrier.Put(store).ID, "the message: "+message.Parse(text).Subject)
	}
	for _, command := range g.Exec {
		s.add(Exec, "", command)
	}
}

// stop adds the group's pause. A runner's script has none, since the pause comes after the run.
func (s *Script) stop(g *plan.Group, style Style) {
	if g.Stop && style != Exact {
		s.add(Break, "", "")
	}
}

const carrierSubject = "amend! the message\n\n"

func verbFor(f plan.Fold) Verb {
	switch {
	case f.Keep == plan.Replace:
		return Amend
	case f.Keep == plan.KeepAll, f.Keep != plan.KeepTrailers && message.Parse(f.Commit.Text()).HasBody():
		return Squash
	}
	return Fixup
}

func keepFor(verb Verb, c *object.Commit) plan.Keep {
	switch verb {
	case Squash:
		return plan.KeepOnSquash(c, message.Noise{})
	case Amend, AmendEdit:
		return plan.Replace
	}
	return plan.KeepTrailers
}

// Commits lists the commits that a script of ours names.
func (s Script) Commits() []object.ID {
	var ids []object.ID
	for _, line := range s.Lines {
		if line.Commit != "" {
			ids = append(ids, object.ID(line.Commit))
		}
	}
	return ids
}

// Embed makes the script carry those of its objects that only the store has.
func (s *Script) Embed(store *odb.Store) error {
	ids, err := store.Fresh(s.Commits())
	s.Objects = make([]object.Raw, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		s.Objects[i], err = store.Get(ids[i])
	}
	return err
}
