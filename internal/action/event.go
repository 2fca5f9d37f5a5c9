// Package action owns what is particular to GitHub Actions: the event, the
// action's inputs, making a default checkout fit to work in, and the files and
// workflow commands through which a step reports.
package action

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// running reports whether this process is a step of a workflow.
func running() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// event is the part that we use of the payload that started the workflow.
type event struct {
	Repository  repository   `json:"repository"`
	PullRequest *pullRequest `json:"pull_request"`
	MergeGroup  *mergeGroup  `json:"merge_group"`
}

type mergeGroup struct {
	HeadSHA string `json:"head_sha"`
	BaseSHA string `json:"base_sha"`
}

type repository struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
}

type pullRequest struct {
	Number int `json:"number"`
	Head   end `json:"head"`
	Base   end `json:"base"`
}

// end is one of the two branches of a pull request.
type end struct {
	Ref  string     `json:"ref"`
	SHA  string     `json:"sha"`
	Repo repository `json:"repo"`
}

func readEvent() (event, error) {
	var e event
	path := os.Getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return e, nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	if err != nil {
		return e, failure.Failed.Errorf("cannot read the workflow's event: %w", err).
			Hint("GITHUB_EVENT_PATH must name the event's JSON file; in a container, mount that file")
	}
	return e, nil
}

// fromFork is true for a fork that has been deleted too: its name is then empty.
func (p *pullRequest) fromFork() bool {
	return !strings.EqualFold(p.Head.Repo.FullName, p.Base.Repo.FullName)
}
