package forge

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// readMessage puts the text of an error reply into one line. A reply that is not
// JSON, such as a proxy's page, gives "".
func readMessage(body []byte) string {
	var envelope struct {
		Message, Errors, Error json.RawMessage
		Description            json.RawMessage `json:"error_description"`
	}
	_ = json.Unmarshal(body, &envelope)
	parts := slices.Concat(
		flatten(envelope.Message), flatten(envelope.Errors), flatten(envelope.Error), flatten(envelope.Description),
	)
	if len(parts) > 1 && parts[0] == "Validation Failed" {
		parts = parts[1:]
	}
	return strings.Join(parts, "; ")
}

// flatten returns the sentences in a string, in a list, in one of GitHub's
// {"field", "code", "message"} or in one of GitLab's {"FIELD": [...]}.
func flatten(value json.RawMessage) (parts []string) {
	var (
		text   string
		list   []json.RawMessage
		detail struct{ Message, Field, Code string }
		fields map[string]json.RawMessage
	)
	switch {
	case json.Unmarshal(value, &text) == nil && text != "":
		return []string{text}
	case json.Unmarshal(value, &list) == nil:
		for _, item := range list {
			parts = append(parts, flatten(item)...)
		}
	case json.Unmarshal(value, &detail) == nil && detail.Message != "":
		return []string{detail.Message}
	case detail.Field != "":
		return []string{fmt.Sprintf("the %s is %s", detail.Field, detail.Code)}
	case json.Unmarshal(value, &fields) == nil:
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			var problems []string
			_ = json.Unmarshal(fields[field], &problems)
			for _, problem := range problems {
				parts = append(parts, field+" "+problem)
			}
		}
	}
	return parts
}
