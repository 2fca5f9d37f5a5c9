package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/sanitize"
)

// checkSettings reads those settings of `git zerg pr` that no other check does.
func (f *findings) checkSettings(context.Context) Check {
	config := f.repo.Config
	_, noiseErr := message.NewNoise(config.Settings("noisePattern"))
	_, sizeErr := stack.SizeLimit(config)
	_, timeoutErr := forge.ParseTimeout(config.Setting("timeout"))
	_, checksErr := stack.ChecksStartWithin(config)
	_, labelsErr := config.BoolSetting("autoLabels", true)
	_, titleErr := sanitize.ParseTitleMode(config.Setting("titleEscape"))
	if titleErr != nil {
		titleErr = fmt.Errorf("zerg.titleEscape: %w", titleErr)
	}
	var problems []string
	var fixes []advice.Hint
	for _, err := range []error{noiseErr, sizeErr, timeoutErr, checksErr, labelsErr, titleErr} {
		if err != nil {
			problems, fixes = append(problems, err.Error()), append(fixes, failure.Advice(err)...)
		}
	}
	if len(problems) > 0 {
		return found(Failed, "%s", strings.Join(problems, "; ")).with(fixes...)
	}
	return found(OK, "those for pull requests are valid")
}
