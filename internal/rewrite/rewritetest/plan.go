package rewritetest

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Outline writes a plan by subjects: each new commit and what folds into it, then what is
// dropped, then what is left. For example: "Add a + typo; Add b; drop Try c; left wip".
func Outline(p *plan.Plan) string {
	var parts []string
	for _, g := range plan.Groups(p.Stretches) {
		part := g.Lead.Subject()
		for _, f := range g.Folds {
			if part += " + "; f.Partial {
				part += "part of "
			}
			part += f.Commit.Subject()
		}
		parts = append(parts, part)
	}
	for _, s := range p.Stretches {
		for _, d := range s.Drops {
			parts = append(parts, "drop "+d.Commit.Subject())
		}
	}
	for _, left := range p.Left {
		parts = append(parts, "left "+left.Commit.Subject())
	}
	return strings.Join(parts, "; ")
}
