package show

import (
	"testing"

	"github.com/git-zerg/git-zerg/internal/advice"
)

func TestAReplyHasNextAndNoticesOnce(t *testing.T) {
	late := advice.Code("late").Noticef("it is late").Next("to get more", advice.Git("fetch"))
	const fetch, notice = `{"argv":["git","fetch"],"why":"to get more"}`, `{"code":"late","message":"it is late"}`
	for name, c := range map[string]struct {
		reply        reply
		result, want string
	}{
		"no members": {reply{}, `{}`, `{"next":[],"notices":[]}`},
		"the order of the keys stays": {
			reply{}, `{"z":{"next":1},"a":"<b>"}`, `{"z":{"next":1},"a":"<b>","next":[],"notices":[]}`,
		},
		"null becomes a list": {reply{}, `{"next":null,"a":1,"notices":null}`, `{"a":1,"next":[],"notices":[]}`},
		"a notice's hints are in next": {
			reply{notices: []advice.Notice{late}}, `{}`, `{"next":[` + fetch + `],"notices":[` + notice + `]}`,
		},
		"what the result has too is said once": {
			reply{notices: []advice.Notice{late}},
			`{"next":[` + fetch + `],"notices":[` + notice + `]}`,
			`{"next":[` + fetch + `],"notices":[` + notice + `]}`,
		},
		"a failure keeps its result": {
			reply{err: &errorJSON{Code: "failed", ExitCode: 1, Message: "no", Hints: []string{}}}, `{"a":1}`,
			`{"a":1,"error":{"code":"failed","exitCode":1,"message":"no","hints":[]},"next":[],"notices":[]}`,
		},
	} {
		r, err := c.reply.withResult([]byte(c.result))
		if got := string(r.encode(false)); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
	if _, err := (reply{}).withResult([]byte(`[1]`)); err == nil {
		t.Error("a list was taken as a result")
	}
}
