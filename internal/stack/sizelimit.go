package stack

import (
	"cmp"
	"strconv"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// SizeLimit reads zerg.sizeWarning: the most changed lines that one pull request should have, or 0 for any.
func SizeLimit(config git.Config) (int, error) {
	const usual = "400"
	value := config.Setting("sizeWarning")
	limit, err := strconv.Atoi(cmp.Or(value, usual))
	if err != nil || limit < 0 {
		return 0, failure.Usage.Errorf("zerg.sizeWarning (or ZERG_SIZE_WARNING) is %q, "+
			"which is not a number of lines", value).
			Next("0 turns the warning off; correct it with", advice.Git("config", "zerg.sizeWarning", usual))
	}
	return limit, nil
}
