package show

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// reply is the one object that --json prints, for every command: the members of its
// result, then "error" if it failed, then "next" and "notices".
type reply struct {
	// command is the last word of the command's name.
	command   string
	hasResult bool
	members   members
	next      []advice.Step
	notices   []advice.Notice
	err       *errorJSON
}

// member is a key of an object, and its encoded value. A list of them keeps their order.
type member struct {
	key   string
	value json.RawMessage
}

func (m member) isEmpty() bool {
	return slices.Contains([]string{"null", "[]", "{}", `""`, "false"}, string(m.value))
}

// members are those of one object.
type members []member

// has reports whether a key has a value that is not empty.
func (ms members) has(key string) bool {
	return slices.ContainsFunc(ms, func(m member) bool { return m.key == key && !m.isEmpty() })
}

// text returns the value of a key, if that is a string.
func (ms members) text(key string) (text string) {
	if i := slices.IndexFunc(ms, func(m member) bool { return m.key == key }); i >= 0 {
		_ = json.Unmarshal(ms[i].value, &text)
	}
	return text
}

// withResult returns the reply with the members of an encoded object. The object's own
// "next" and "notices", such as an engine's result has, join those of the reply.
func (r reply) withResult(object []byte) (reply, error) {
	all, err := membersOf(object)
	if err != nil {
		return r, fmt.Errorf("encode the result: %w", err)
	}
	var own struct {
		Next    []advice.Step   `json:"next"`
		Notices []advice.Notice `json:"notices"`
	}
	if err := json.Unmarshal(object, &own); err != nil {
		return r, fmt.Errorf("encode the result: %w", err)
	}
	r.hasResult = true
	r.members = slices.DeleteFunc(all, func(m member) bool { return m.key == "next" || m.key == "notices" })
	r.next, r.notices = slices.Concat(r.next, own.Next), slices.Concat(r.notices, own.Notices)
	return r, nil
}

func membersOf(object []byte) (all members, err error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, fmt.Errorf("%.20s is no object", object)
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		m := member{key: fmt.Sprint(key)}
		if err := decoder.Decode(&m.value); err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return all, nil
}

// isEmpty reports whether there is nothing to print, as after --help.
func (r reply) isEmpty() bool { return !r.hasResult && r.err == nil }

func (r reply) encode(brief bool) []byte {
	if r.err != nil {
		r.members = append(slices.Clone(r.members), newMember("error", r.err))
	}
	r.next = slices.Concat(r.next, advice.Steps(advice.HintsOf(r.notices)...))
	for i, step := range r.next {
		r.next[i] = step.Unattended()
	}
	if brief {
		r = r.briefly()
	}
	ending := members{
		newMember("next", advice.DistinctSteps(r.next)), newMember("notices", advice.DistinctNotices(r.notices)),
	}
	if brief {
		ending = slices.DeleteFunc(ending, member.isEmpty)
	}
	return slices.Concat(r.members, ending).encode()
}

func (ms members) encode() []byte {
	encoded := make([][]byte, len(ms))
	for i, m := range ms {
		key, _ := marshal(m.key)
		encoded[i] = slices.Concat(key, []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(encoded, []byte(",")), []byte("}"))
}

func newMember[T []advice.Step | []advice.Notice | *errorJSON](key string, value T) member {
	encoded, _ := marshal(value) // strings and numbers always encode
	return member{key, encoded}
}

func marshal[T any](value T) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(b.Bytes()), err
}
