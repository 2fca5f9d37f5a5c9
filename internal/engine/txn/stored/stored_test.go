package stored

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
)

func TestFormat1GetsItsRequest(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]request.Request{
		`"command": "sync", "sync": {}`:                             request.Sync{},
		`"command": "sync", "sync": {"noFetch": true, "all": true}`: request.Sync{NoFetch: true, All: true},
		`"command": "drop", "commits": ["a", "b"]`:                  request.Drop{Commits: []string{"a", "b"}},
		`"command": "move", "commits": ["a"], "to": "lower"`:        request.Move{Commits: []string{"a"}, To: "lower"},
		`"command": "tidy", "script": "pick a", "tree": "b", "reasons": {"a": "why"}, "keptScript": "zerg_1"`: request.Planned{
			For: "tidy", Script: "pick a", Tree: "b", Reasons: map[string]string{"a": "why"},
		},
	} {
		op, err := decode([]byte(`{"format": 1, "branches": ["topic"], "options": {"base": "dev", "linear": 1}, ` + fields + `}`))
		if err != nil {
			t.Fatalf("%s: %v", fields, err)
		}
		if !reflect.DeepEqual(op.Request.Request, want) || op.Reason != git.AtConflict ||
			!reflect.DeepEqual(op.Options, request.Options{Base: "dev", Linear: request.On}) {
			t.Errorf("%s became %#v", fields, op)
		}
		data, err := json.Marshal(op)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := decode(data); err != nil || !reflect.DeepEqual(again, op) {
			t.Errorf("%s came back as %#v, %v", data, again, err)
		}
	}
}

func TestALaterVersionIsToldFromDamage(t *testing.T) {
	t.Parallel()
	const head, tidy = `{"format": 2, "branches": ["topic"], `, `"request": {"kind": "tidy", "arguments": {}}`
	for text, isNewer := range map[string]bool{
		`{"format": 3, "branches": 7}`: true,
		head + `"reason": "conflict", "request": {"kind": "teleport", "arguments": {}}}`: true,
		head + `"reason": "lunch", ` + tidy + `}`:                                        true,
		head + `"reason": "conflict"}`:                                                   false,
		head + tidy + `}`:                                                                false,
		head + `"reason": "conflict", "shown": true, ` + tidy + `}`:                      false,
		head:                        false,
		`{"format": 1, "sync": {}}`: false,
	} {
		if _, err := decode([]byte(text)); err == nil || errors.Is(err, errNewer) != isNewer {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
