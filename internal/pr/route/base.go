package route

import (
	"cmp"
	"context"
	"os"

	"github.com/git-zerg/git-zerg/internal/git"
)

// ConfiguredBase returns the base that the settings give a branch's new pull request, or "".
func ConfiguredBase(config git.Config, branch string) string {
	return cmp.Or(os.Getenv("ZERG_BASE"), config.Get("branch."+branch+".gh-merge-base"), config.Setting("base"))
}

// LastBase returns what [SetLastBase] recorded, or "".
func LastBase(config git.Config, branch string) string { return config.Get(lastBaseKey(branch)) }

// SetLastBase records the base that a branch's pull request was seen to have. An
// empty one removes the record.
func SetLastBase(ctx context.Context, repo *git.Repo, branch, base string) (err error) {
	switch base {
	case LastBase(repo.Config, branch):
	case "":
		_, err = repo.Output(ctx, "config", "--unset", "--", lastBaseKey(branch))
	default:
		_, err = repo.Output(ctx, "config", "--", lastBaseKey(branch), base)
	}
	return err
}

// lastBaseKey is in the branch's section, which git renames and deletes with the branch.
func lastBaseKey(branch string) string { return "branch." + branch + ".zerg-last-base" }
