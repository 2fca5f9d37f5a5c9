package edit

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const codeStaysUnsigned advice.Code = "staysUnsigned"

// tellOfUnsigned says so where -S does less than it seems to. As in git, it signs only the commits that
// are written anew: none if nothing changes, and not all that a shape lists.
func tellOfUnsigned(t *txn.Txn, w *ranges.Written) {
	if t.Options.Sign != request.On || t.Command != report.CommandShape && w.Place(t.Tip) != t.Tip {
		return
	}
	var unsigned []*object.Commit
	old, isStraight := w.IDs(), true
	for _, g := range plan.Groups(w.Planner.Stretches) {
		if c := w.CommitOf(g); c != nil {
			if old[c.ID] && !c.Signed {
				unsigned = append(unsigned, c)
			}
			isStraight = isStraight && len(c.Parents) == 1
		}
	}
	if len(unsigned) == 0 {
		return
	}
	notice := codeStaysUnsigned.Noticef("-S signs only the commits that change, which leaves %s unsigned",
		phrase.Count(len(unsigned), "commit"))
	if isStraight && t.Options.ToBranch == "" && !t.DryRun {
		sign := "--gpg-sign"
		if t.Options.SigningKey != "" {
			sign += "=" + t.Options.SigningKey
		}
		notice = notice.Next("to write the branch anew from there, signed",
			advice.Git("rebase", "--force-rebase", sign, unsigned[0].Parents[0].Short()))
	}
	t.User.Notify(notice)
}
