package sanitize

import "testing"

func TestNewMessage(t *testing.T) {
	for _, test := range []struct {
		prose    string
		trailers []string
		want     string
	}{
		{"", nil, ""},
		{"Why.\n\n- a < b\n    code\n", nil, "Why.\n\n- a < b\n    code"},
		{"Ask @team about <script>", nil, "Ask @\u200bteam about ‹script›"},
		{"", []string{"Co-authored-by: A B <a@example.com>"}, "Co-authored-by: A B <a@example.com>"},
		{"Why.", []string{"Co-authored-by: @all <img src=x@y>"}, "Why.\n\nCo-authored-by: @\u200ball ‹img src=x@y›"},
		{"", []string{"Refs: one\nCo-authored-by: B <b@example.com>"}, "Refs: one Co-authored-by: B <b@example.com>"},
	} {
		if got := NewMessage(test.prose, test.trailers).String(); got != test.want {
			t.Errorf("%q, %q: got %q, want %q", test.prose, test.trailers, got, test.want)
		}
	}
}
