package forge

import "testing"

func TestReadsEachShapeOfError(t *testing.T) {
	for body, want := range map[string]string{
		`{"message":"404 Project Not Found"}`:                                        "404 Project Not Found",
		`{"message":["one","two"]}`:                                                  "one; two",
		`{"message":{"title":["is too long","is odd"],"source_branch":["is gone"]}}`: "source_branch is gone; title is too long; title is odd",
		`{"error":"insufficient_scope","error_description":"It needs more."}`:        "insufficient_scope; It needs more.",
		`{"message":"Validation Failed","errors":[{"field":"base","code":"bad"}]}`:   "the base is bad",
		`{"message":null,"errors":null}`:                                             "",
		`<html>`:                                                                     "",
	} {
		if got := readMessage([]byte(body)); got != want {
			t.Errorf("%s gave %q, want %q", body, got, want)
		}
	}
}
