package planner

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Reword gives a commit a new subject and prose or, without words, asks for the editor.
func (p *Planner) Reword(c *object.Commit, words string) {
	g := p.StretchOf(c.ID).Group(c)
	if words == "" {
		g.Edit, g.Reason = true, "edited"
		return
	}
	g.SetWords(words)
	g.Reason = "given with -m"
}

// RewordConventional gives every real subject the Conventional Commits form.
func (p *Planner) RewordConventional() error {
	marks := p.Marks()
	for _, s := range p.OwnStretches() {
		changes, err := p.Store.Changes(s.Commits)
		if err != nil {
			return err
		}
		for i, g := range s.Groups {
			subject := g.Lead.Subject()
			_, conforms := message.ParseConventional(subject)
			_, marked := marks[g.Lead]
			switch {
			case conforms || marked:
			case p.IsNoise(g.Text()):
				p.leave(g.Lead, "its message says nothing to go by", plan.Rewrite(""))
			default:
				setSubject(g, describe(subject, changes[i]).String())
				g.Reason = "inferred from its words and paths"
			}
		}
	}
	return nil
}

// setSubject changes the first line and no other byte.
func setSubject(g *plan.Group, subject string) {
	_, rest, _ := strings.Cut(strings.TrimLeft(g.Text(), " \t\r\n"), "\n")
	g.SetText(subject + "\n" + rest)
}
