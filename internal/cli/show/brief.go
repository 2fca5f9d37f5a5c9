package show

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// --brief is for callers that pay by the byte. It takes away from the full JSON, and adds no key:
// the keys below, whatever is empty or false, and all but the first digits of an id.

const briefIDLength = 12

// keysNotInBrief lists the paths that are left out of a kind of result. A path is the keys that lead to a
// value, joined by dots. A kind is a command, or "history" for any that gives a [history.Result].
func keysNotInBrief(kind string) string {
	const ofPull = "body repo headRepo head tip forced commits files added deleted " +
		"labels reviewers assignees codeOwners"
	switch kind {
	case "history":
		return `command branch base oldTip before steps refs operation mergesHint trunk left.hint remains.hint
			branches.oldTip branches.before branches.after branches.steps branches.left.hint
			conflict.paths conflict.ours conflict.theirs conflict.files.reason`
	case "sync":
		return "summary newTip after left branches.parent"
	case "new":
		return "newTip branches"
	case "changes":
		return "branch base references hunks.uncommitted"
	case "pr":
		return ofPull + strings.ReplaceAll(" "+ofPull, " ", " stack.") + " branch tidy.left.hint tidy.operation"
	case "review":
		return "pullRequests.url threads.subject"
	case "reply", "resolve":
		return "id branch pullRequest url"
	case "land":
		return `branch pullRequests.ref pullRequests.url pullRequests.merged`
	case "stack", "status":
		return "branches.files branches.added branches.deleted"
	}
	return ""
}

// isNoNews reports whether a notice is left out, with its commands.
// The skill says the one, and nothing needs the other.
func isNoNews(n advice.Notice) bool {
	return n.Code == codeNoUndo || n.Code == restack.CodeTrunkElsewhere
}

// briefly returns the reply as --brief gives it.
func (r reply) briefly() reply {
	kinds := []string{r.command}
	if command := r.members.text("command"); command != "" { // which `continue` has from what was paused
		kinds = []string{"history", command}
	}
	leftOut := omissions{"warnings", "error.exitCode"}
	for _, kind := range kinds {
		leftOut = append(leftOut, strings.Fields(keysNotInBrief(kind))...)
	}
	r.members = leftOut.members("", withOnlyNewCommits(r.members))

	for _, n := range r.notices {
		if isNoNews(n) {
			r.next = advice.StepsWithout(r.next, n.Hints...)
		}
	}
	r.notices, r.next = slices.DeleteFunc(slices.Clone(r.notices), isNoNews), slices.Clone(r.next)
	for i, step := range r.next {
		if r.next[i] = step.WithFlag("--brief"); step.Continues {
			r.next[i].Why = ""
		}
	}
	return r
}

// withOnlyNewCommits takes out of "after" the commits that "before" has too, unless no other is left to name the tip.
func withOnlyNewCommits(result members) members {
	var before, after []json.RawMessage
	at := slices.IndexFunc(result, func(m member) bool { return m.key == "after" })
	was := slices.IndexFunc(result, func(m member) bool { return m.key == "before" })
	if at < 0 || was < 0 || json.Unmarshal(result[was].value, &before) != nil ||
		json.Unmarshal(result[at].value, &after) != nil {
		return result
	}
	same := 0
	for same < min(len(before), len(after)-1) && bytes.Equal(before[same], after[same]) {
		same++
	}
	result = slices.Clone(result)
	result[at].value = arrayOf(after[same:])
	return result
}

func arrayOf(items []json.RawMessage) json.RawMessage {
	encoded := make([][]byte, len(items))
	for i, item := range items {
		encoded[i] = item
	}
	return slices.Concat([]byte("["), bytes.Join(encoded, []byte(",")), []byte("]"))
}

// repeated lists the keys of an object that its other members make needless. A path leads to the object.
func repeated(path string, object members) (keys []string) {
	switch path {
	case "":
		outcome := object.text("outcome")
		if outcome == "updated" || outcome == "unchanged" { // the caller has had these
			keys = append(keys, "url", "title", "base", "newTip", "after")
		}
		if object.has("conflict") {
			keys = append(keys, "newTip", "paused")
		}
		if object.has("after") {
			keys = append(keys, "summary", "newTip")
		}
	case "conflict.files.":
		if object.has("markers") && object.text("kind") == "content" {
			keys = append(keys, "kind", "takeOurs", "takeTheirs")
		}
	case "branches.":
		if object.text("state") == "unchanged" || object.text("state") == "landed" {
			keys = append(keys, "newTip")
		}
	}
	return keys
}

// omissions are the paths that one reply leaves out.
type omissions []string

// members shortens the members of an object, to which a path leads.
func (o omissions) members(path string, object members) (kept members) {
	needless := repeated(path, object)
	for _, m := range object {
		if slices.Contains(o, path+m.key) || slices.Contains(needless, m.key) {
			continue
		}
		m.value = o.value(path+m.key, m.value)
		// These answer what the caller has asked, so a no is said too.
		isAnswer := slices.Contains([]string{"ready", "resolved", "online"}, m.key)
		if !m.isEmpty() || string(m.value) == "false" && isAnswer {
			kept = append(kept, m)
		}
	}
	return kept
}

func (o omissions) value(path string, value json.RawMessage) json.RawMessage {
	var items []json.RawMessage
	var text string
	if object, err := membersOf(value); err == nil {
		return o.members(path+".", object).encode()
	}
	if json.Unmarshal(value, &items) == nil && items != nil {
		for i, item := range items {
			items[i] = o.value(path, item)
		}
		return arrayOf(items)
	}
	if json.Unmarshal(value, &text) == nil && namesCommit(path) {
		if _, err := object.ParseID(text); err == nil {
			return []byte(`"` + text[:briefIDLength] + `"`)
		}
	}
	return value
}

// namesCommit tells an id from someone's text that only looks like one.
func namesCommit(path string) bool {
	key := path[strings.LastIndexByte(path, '.')+1:]
	return slices.Contains([]string{"id", "tip", "newTip", "commit", "commits"}, key) && path != "threads.id"
}
