package repofiles

import (
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxWorkflow is the size from which a workflow is not read, and is taken to run.
const maxWorkflow = 1 << 20

// HasWorkflowFor reports whether the forge's own CI has a workflow that a push to a branch, or its pull request,
// may start. Filters by path and by base are not read: a wrong yes costs only a short wait.
func (s *Snapshot) HasWorkflowFor(branch string) (bool, error) {
	for _, dir := range s.dialect.WorkflowFolders {
		entries, err := s.list(dir)
		if err != nil {
			return false, err
		}
		for _, e := range entries {
			if ext := path.Ext(e.Path); !e.New.IsFile() || ext != ".yml" && ext != ".yaml" {
				continue
			}
			if text, err := s.Read(File{dir + e.Path, e.New.ID}, maxWorkflow); err != nil || runsFor(text, branch) {
				return true, nil //nolint:nilerr // one that cannot be read may well run
			}
		}
	}
	return false, nil
}

// HasOtherCI reports whether a file sets up a well-known CI service, other than by workflows.
func (s *Snapshot) HasOtherCI() bool {
	files := []string{
		".gitlab-ci.yml", ".circleci/", ".buildkite/", ".woodpecker/", ".woodpecker.yml", ".woodpecker.yaml",
		".drone.yml", ".travis.yml", ".cirrus.yml", "azure-pipelines.yml", "Jenkinsfile",
	}
	for _, e := range s.dirs[""] {
		if slices.Contains(files, e.Path) {
			return true
		}
	}
	return false
}

// runsFor reads a workflow's events. What is no YAML names none, and the forge runs nothing for it.
func runsFor(workflow, branch string) bool {
	var file struct{ On yaml.Node }
	_ = yaml.Unmarshal([]byte(workflow), &file)
	var events map[string]yaml.Node
	_ = file.On.Decode(&events) // it may be a name or a list instead
	starts := func(event string) bool {
		return event == "pull_request" || event == "pull_request_target" ||
			event == "push" && pushStarts(events[event], branch)
	}
	for event := range events {
		if starts(event) {
			return true
		}
	}
	return slices.ContainsFunc(words(file.On), starts)
}

func pushStarts(filters yaml.Node, branch string) bool {
	var only struct {
		Branches, Tags yaml.Node
		Except         yaml.Node `yaml:"branches-ignore"`
	}
	_ = filters.Decode(&only)
	if only.Branches.IsZero() {
		return only.Tags.IsZero() || !only.Except.IsZero()
	}
	return slices.ContainsFunc(words(only.Branches), func(pattern string) bool {
		if at := strings.IndexAny(pattern, "*?+["); at >= 0 {
			return strings.HasPrefix(branch, pattern[:max(0, at-1)]) // "?" makes the character before it optional
		}
		return pattern == branch
	})
}

// words reads a string, or a list of them.
func words(node yaml.Node) (list []string) {
	if node.Decode(&list) != nil {
		return []string{node.Value}
	}
	return list
}
