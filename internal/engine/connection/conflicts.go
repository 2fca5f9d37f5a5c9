package connection

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// When a base moves, a server goes on saying what it found before, or says nothing, until it has looked
// again. A trial merge here needs no waiting.

// Conflicts reports whether a commit is known to conflict with a branch of the receiving repository. baseTip is
// where the server has that branch, or empty if it has not said. The tip is downloaded if need be, and no ref moves.
func (c *Connection) Conflicts(ctx context.Context, head object.ID, base string, baseTip object.ID) bool {
	// Nobody asked for this, so it asks for no password.
	repo := c.local.WithEnv("GIT_TERMINAL_PROMPT=0")
	has := func(id object.ID) bool {
		found, _ := repo.ResolveCommit(ctx, string(id))
		return found != ""
	}
	if head == "" || c.baseRemote == "" || repo.IsShallow() {
		return false
	}
	if baseTip == "" {
		if _, asked := c.baseTips[base]; !asked {
			tips, _ := repo.RemoteTips(ctx, git.Remote{Name: c.baseRemote}, base)
			c.baseTips[base] = tips[base]
		}
		baseTip = c.baseTips[base]
	}
	pair := [2]object.ID{baseTip, head}
	if conflicts, tried := c.conflicts[pair]; tried || baseTip == "" {
		return conflicts
	}
	c.conflicts[pair] = false
	if upToDate, _ := repo.Contains(ctx, []object.ID{head}, baseTip); upToDate || !has(head) {
		return false
	}
	if !has(baseTip) && repo.Download(ctx, c.baseRemote, git.BranchPrefix+base) != nil {
		return false
	}
	store, done := odb.NewForReading(ctx, repo)
	defer done()
	merged, _ := store.MergeCommits(baseTip, head) // if git cannot tell, the server's word stands
	c.conflicts[pair] = len(merged.Conflicts) > 0
	return c.conflicts[pair]
}
