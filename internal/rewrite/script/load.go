package script

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Resolver returns the commit that a script names.
type Resolver func(name string) (*object.Commit, error)

// Load makes the plan that a script describes for a range of commits. As in
// git, a commit that it leaves out is dropped. Labels and resets are not
// followed: the shape of the range stays, and lines say what each stretch becomes.
func Load(s Script, commits []*object.Commit, resolve Resolver) (*plan.Plan, error) {
	l := loader{
		Plan: plan.New(commits), resolve: resolve,
		seen: map[*object.Commit]int{}, covered: map[*object.Commit]bool{}, passed: map[object.ID]bool{},
	}
	for _, stretch := range l.Stretches {
		if !stretch.Fixed {
			stretch.Groups = nil
		}
		if stretch.Own && stretch.Tip() != commits[len(commits)-1] {
			stretch.Tree = "" // folds may cross its end
		}
	}
	for _, line := range s.Lines {
		if err := l.load(line); err != nil {
			return nil, atLine(line.Number, err)
		}
	}
	for _, stretch := range l.Stretches {
		for _, g := range stretch.Groups {
			// The user may have added folds that a ready-made message does not include yet.
			if g.Message != nil {
				g.SetText(plan.Compose(*g.Message, g.Lead, g.Folds))
			}
		}
	}
	if len(l.seen)+len(l.covered) == 0 {
		return nil, failure.Usage.Errorf("the script names no commit, so there is nothing to do").
			Next("see what a script looks like with",
				advice.Zerg("rewrite", "--dry-run", "--save-script").Needing("FILE"))
	}
	for _, c := range commits {
		switch stretch := l.StretchOf(c.ID); {
		case c.IsMerge() && !l.covered[c]:
			return nil, failure.Usage.Errorf("the script leaves out the merge %s, "+
				"and merges are never flattened", c.Label()).
				Hint("make the todo list with git rebase's --rebase-merges, or with --save-script")
		case stretch.Fixed || l.covered[c]:
		case l.seen[c] == 0:
			stretch.Drops = append(stretch.Drops, plan.Drop{Commit: c, Reason: "the script leaves it out"})
		default:
			stretch.Drops = append(stretch.Drops, plan.Drop{Commit: c, Reason: "the script drops it"})
		}
	}
	return l.Plan, nil
}

type loader struct {
	*plan.Plan
	resolve Resolver
	seen    map[*object.Commit]int  // the line that names a commit
	covered map[*object.Commit]bool // whether a group stands for it
	passed  map[object.ID]bool      // the tips of stretches that the script has built on
	stretch *plan.Stretch
	group   *plan.Group
}

const scripted = "the script says so"

func (l *loader) load(line Line) error {
	switch line.Verb {
	case Comment, Label, Reset, UpdateRef:
		return nil
	case Break:
		return l.stop()
	case Exec:
		if l.group == nil || l.stretch.Fixed {
			return failure.Usage.Errorf("exec must follow the commit that it checks, which cannot be a merge").
				Hint("move the line down")
		}
		l.group.Exec = append(l.group.Exec, line.Rest)
		return nil
	}
	c, err := l.resolve(line.Commit)
	if err != nil {
		return err
	}
	sources, err := l.sources(c, line)
	if err != nil || line.Verb == Drop {
		return err
	}
	for _, source := range sources {
		l.covered[source] = true
	}
	switch line.Verb {
	case Pick, Reword, Edit, Merge, MergeEdit:
		err = l.start(c, sources)
	default:
		err = l.fold(c, sources, line.Verb)
	}
	if err == nil && (line.Verb == Reword || line.Verb == AmendEdit || line.Verb == MergeEdit) {
		l.group.Edit = true
	}
	if err == nil && line.Verb == Edit {
		return l.stop()
	}
	return err
}

// stop pauses at the commit that is being made, once all has been folded into it.
func (l *loader) stop() error {
	switch {
	case l.group == nil:
		l.StopsFirst = true
	case l.stretch.Onto() == "":
		return failure.Usage.Errorf("a root commit stays as it is").Hint("stop at another commit")
	default:
		l.group.Stop = true
	}
	return nil
}

// sources returns the commits of the range that c is or stands for.
func (l *loader) sources(c *object.Commit, line Line) ([]*object.Commit, error) {
	ids, helper := plan.HelperSources(c)
	if !helper || l.Commit(c.ID) != nil {
		if first := l.seen[c]; first != 0 {
			return nil, failure.Usage.Errorf("%s is already named on line %d", c.Label(), first).
				Hint("remove one of the two lines")
		}
		ids, l.seen[c] = []object.ID{c.ID}, max(line.Number, 1)
	}
	sources := make([]*object.Commit, len(ids))
	for i, id := range ids {
		if l.Commit(id) == nil && helper { // its source may have been restated since
			if source, err := l.resolve(string(id)); err == nil {
				id = source.ID
			}
		}
		if sources[i] = l.Commit(id); sources[i] == nil {
			return nil, failure.Usage.Errorf("%s is not among this branch's commits", c.Label()).
				Hint("a script fits the commits that it was made for; " +
					"make it again, or name an earlier base with --base REF")
		}
	}
	if slices.ContainsFunc(sources, (*object.Commit).IsMerge) != (line.Verb == Merge || line.Verb == MergeEdit) {
		return nil, failure.Usage.Errorf("cannot %s %s: merge -C is for merges, "+
			"and the only thing to do with one", line.Verb, c.Label()).
			Hint("restore the line")
	}
	return sources, nil
}

func (l *loader) start(c *object.Commit, sources []*object.Commit) error {
	if len(sources) == 0 {
		return failure.Usage.Errorf("%s only adds to the commit before it", c.Label()).Hint("restore the line's fixup")
	}
	stretch := l.StretchOf(sources[0].ID)
	if stretch != l.stretch && (len(stretch.Groups) > 0 && !stretch.Fixed || l.passed[stretch.Tip().ID]) {
		return CrossesMerge(sources[0])
	}
	for _, parent := range stretch.Commits[0].Parents {
		l.passed[parent] = true
	}
	l.stretch, l.group = stretch, &plan.Group{Lead: sources[0], Reason: scripted}
	if stretch.Fixed {
		stretch.Groups = nil
	}
	stretch.Groups = append(stretch.Groups, l.group)
	if c == sources[0] {
		return nil
	}
	l.group.Picks = []*object.Commit{c}
	l.group.SetText(c.Text())
	return l.addFolds(c, sources[1:], Fixup)
}

func (l *loader) fold(c *object.Commit, sources []*object.Commit, verb Verb) error {
	g := l.group
	if g == nil {
		return failure.Usage.Errorf("there is no commit before %s to fold it into", c.Label()).
			Hint("make the line a pick")
	}
	if text, carrier := strings.CutPrefix(c.Text(), carrierSubject); carrier && len(sources) == 0 {
		g.SetText(text)
		leadByAuthor(g, c.Author)
		return nil
	}
	if l.stretch.Onto() == "" {
		return CrossesMerge(c)
	}
	if g.Picks != nil || l.Commit(c.ID) == nil {
		g.Picks = append(g.Applied(), c)
	}
	return l.addFolds(c, sources, verb)
}

// leadByAuthor makes the folded commit with the message's author the lead. The
// commit that is picked first may be a wip, which gives neither author nor message.
func leadByAuthor(g *plan.Group, author object.Ident) {
	i := slices.IndexFunc(g.Folds, func(f plan.Fold) bool { return f.Commit.Author == author && !f.Partial })
	if i >= 0 && g.Lead.Author != author && !g.Lead.IsMerge() {
		g.Picks = g.Applied()
		g.Lead, g.Folds[i].Commit = g.Folds[i].Commit, g.Lead
	}
}

func (l *loader) addFolds(c *object.Commit, sources []*object.Commit, verb Verb) error {
	g := l.group
	for _, source := range sources {
		if from := l.StretchOf(source.ID); from.Fixed || from != l.stretch && (!from.Own || !l.stretch.Own) {
			return CrossesMerge(source)
		}
		g.Folds = append(g.Folds, plan.Fold{
			Commit: source, Keep: keepFor(verb, source), Partial: source != c, Reason: scripted,
		})
	}
	return nil
}

// CrossesMerge is the refusal to take a commit out of its stretch.
func CrossesMerge(c *object.Commit) error {
	return failure.Usage.Errorf("%s would have to cross a merge, or the point where a merged branch forked", c.Label()).
		Next("merges are kept, and so commits keep their place between them; to be rid of the merges, first run",
			advice.Zerg("rewrite", "--linear"))
}
