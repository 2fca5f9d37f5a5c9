package show

import (
	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/engine/checkout"
)

// Checkout prints the branches that `checkout` has brought here.
func Checkout(p *Printer, r checkout.Result) error {
	return result(p, r, func() []line { return checkoutLines(r, p.Quiet) })
}

func checkoutLines(r checkout.Result, quiet bool) (lines []line) {
	if quiet {
		return nil
	}
	for i, p := range r.Pulls {
		stateWords := map[history.BranchState]string{
			history.BranchCreated: "new",
			history.BranchMoved:   "fast-forwarded",
		}
		state := stateWords[r.Branches[i].State]
		lines = append(lines, line{bold(p.Branch), plain(" on " + r.Branches[i].Parent + "  "), yellow(p.Ref),
			plain(" " + Fit(p.Title, 60) + ", by " + Fit(p.Author, 40) + "  "), dim(state)})
	}
	if r.SwitchedTo != "" {
		lines = append(lines, line{}, line{plain("You are now on "), bold(r.SwitchedTo), plain(".")})
	}
	return lines
}
