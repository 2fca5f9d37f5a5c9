package restack

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const codeBaseRewritten advice.Code = "baseRewritten"

// noteWithdrawn says that a branch has left behind what was forced off its base, since no step shows those commits.
func noteWithdrawn(t *txn.Txn, b *stack.Branch) {
	if n := len(b.Withdrawn); n > 0 {
		const text = "%s was rewritten, so %s leaves behind %s of the old one, up to %s"
		count, last := phrase.Count(n, "commit"), b.Withdrawn[n-1].Short()
		t.User.Notify(codeBaseRewritten.Noticef(text, b.ParentName(), b.Name, count, last))
	}
}
