package e2e

import (
	"bytes"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestRequestsFitGitHubsOpenAPIDescription(t *testing.T) {
	t.Parallel()
	path := os.Getenv("ZERG_TEST_OPENAPI")
	if path == "" {
		t.Skip("skipped: set ZERG_TEST_OPENAPI to the absolute path of GitHub's OpenAPI description")
	}
	description, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		t.Fatal(err)
	}
	description.Servers = nil // so that it matches any host
	router, err := legacy.NewRouter(description, openapi3.DisableExamplesValidation())
	if err != nil {
		t.Fatal(err)
	}

	checked := map[string]bool{}
	for _, sent := range everyKindOfRequest(t) {
		req := httptest.NewRequest(sent.Method, sent.URI, bytes.NewReader(sent.Body))
		req.Header = sent.Header
		route, params, err := router.FindRoute(req)
		if err != nil {
			// A cut-down description may lack these, and GraphQL is not REST.
			if !slices.Contains([]string{"/repos/acme/app/labels", "/repos/acme/app/pulls/1/reviews", "/repos/acme/.github/contents/", "/graphql"}, req.URL.Path) {
				t.Errorf("%s %s: %v", sent.Method, sent.URI, err)
			}
			continue
		}
		checked[route.Method+" "+route.Path] = true
		input := &openapi3filter.RequestValidationInput{Request: req, PathParams: params, Route: route}
		if err := openapi3filter.ValidateRequest(t.Context(), input); err != nil {
			t.Errorf("%s %s %s: %v", sent.Method, sent.URI, sent.Body, err)
		}
	}
	if len(checked) < 8 {
		t.Errorf("only these operations were checked: %v", checked)
	}
}

func everyKindOfRequest(t *testing.T) []forgetest.Request {
	r := newPRRig(t)
	submitPR(t, r.Repo, "created", "--draft", "-l", "bug", "-a", "@me")
	r.Commit("feat!: drop passwords", "login.go", "package app // keys only\n")
	r.Git("push", "-q", "origin", "main:release")
	submitPR(t, r.Repo, "updated", "--ready", "-r", "bob,acme/core", "-B", "release", "-t", "New title")

	fork := gittest.New(t, "--bare")
	r.hub.AddRepo(forgetest.Repo{Name: "acme/fork", Parent: scriptRepo, GitDir: fork.Dir})
	r.Git("config", "url."+fork.Dir+".insteadOf", "https://github.com/acme/fork")
	r.Git("remote", "set-url", "--push", "origin", "https://github.com/acme/fork")
	submitPR(t, r.Repo, "created")
	return r.hub.TakeRequests()
}
