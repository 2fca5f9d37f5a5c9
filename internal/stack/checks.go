package stack

import (
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// ChecksStartWithin reads how long after a push a check may yet appear.
func ChecksStartWithin(config git.Config) (time.Duration, error) {
	value := config.Setting("checksStartWithin")
	if value == "" {
		return 30 * time.Second, nil
	}
	limit, err := time.ParseDuration(value)
	if err != nil || limit < 0 {
		return 0, failure.Usage.Errorf("zerg.checksStartWithin is %q, which is not a duration", value).
			Hint("write it as 30s or 2m")
	}
	return limit, nil
}
