package shape_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
)

const onePlan = `{"tip": "abc", "commits": [{"message": "Use {\"tip\": 1}", "rest": true}]}`

func TestAPlanIsFoundInAnAnswer(t *testing.T) {
	for _, text := range []string{onePlan, "Sure {ok}:\n```json\n" + onePlan + "\n```\nDone.", onePlan + "\n" + onePlan} {
		if spec, err := shape.Parse(text); err != nil || spec.Tip != "abc" || len(spec.Commits) != 1 {
			t.Errorf("%q gives %+v, %v", text, spec, err)
		}
	}
}

func TestABadPlanIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		"": "there is no plan",
		onePlan + strings.Replace(onePlan, "abc", "def", 1): "2 different plans",
		"{\n\"commits\": [,]}":                              "line 2",
		`{"commits": []}`:                                   "lists 0 commits",
		`{"commits": [{"path": ["a"]}]}`:                    `unknown field "path"`,
		`{"commits": [{"paths": "a"}]}`:                     "paths cannot be given as string",
		`{"commits": [{"rest": true}]}`:                     "commit 1 of the plan has no message",
		`{"commits": [{"message": "x"}]}`:                   "names nothing",
	} {
		if _, err := shape.Parse(text); !errors.Is(err, failure.Usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
