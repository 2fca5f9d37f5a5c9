package github

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/sanitize"
)

func TestOurGraphQLFitsGitHubsSchema(t *testing.T) {
	t.Parallel()
	path := os.Getenv("ZERG_TEST_GRAPHQL_SCHEMA")
	if path == "" && os.Getenv("ZERG_TEST_REQUIRE_TOOLS") == "" {
		t.Skip("skipped: set ZERG_TEST_GRAPHQL_SCHEMA to schema.graphql of the npm package @octokit/graphql-schema")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("ZERG_TEST_GRAPHQL_SCHEMA is required here: %v", err)
	}
	published := must(parser.ParseSchemas(validator.Prelude, &ast.Source{Name: path, Input: string(text)}))
	// GitHub deprecates some fields that an interface still has, which the parser refuses.
	for _, definition := range published.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	schema, err := validator.ValidateSchemaDocument(published)
	if err != nil {
		t.Fatal(err)
	}
	checked := map[string]bool{}
	for _, sent := range everyGraphQLRequest(t) {
		document := must(parser.ParseQuery(&ast.Source{Input: sent.Query}))
		operation := document.Operations[0]
		if problems := validator.ValidateWithRules(schema, document, nil); len(problems) > 0 {
			t.Errorf("%v in\n%s", problems, sent.Query)
		} else if _, err := validator.VariableValues(schema, operation, sent.Variables); err != nil {
			t.Errorf("%v in the variables of %s", err, operation.Name)
		}
		checked[operation.Name] = true
	}
	for _, name := range []string{
		"", "Statuses", "Status", "MoreChecks", "MoreThreadStates", "Threads", "MoreComments",
		"Reply", "Resolve", "MergeRules", "Enqueue", "PastChecks",
	} {
		if !checked[name] {
			t.Errorf("the request %q was not checked", name)
		}
	}
}

type graphQLRequest struct {
	Query     string
	Variables variables
}

// everyGraphQLRequest makes each list longer than a page, and asks an older server too.
func everyGraphQLRequest(t *testing.T) (sent []graphQLRequest) {
	r, ctx, name := newRig(t), t.Context(), app.String()
	p := r.create(t)
	comments := slices.Repeat([]forgetest.Comment{{Author: "bob", Body: "text"}}, 101)
	r.hub.AddThread(name, 1, forgetest.Thread{Comments: comments})
	for i := range 101 {
		r.hub.AddThread(name, 1, forgetest.Thread{Comments: comments[:1]})
		r.hub.AddCheck(name, 1, forgetest.Check{Name: strconv.Itoa(i), Outcome: forgetest.Passed})
	}
	must(r.HasHadChecks(ctx, forge.Repo{Name: app}))
	thread := must(r.Threads(ctx, p))[0]
	must(r.Reply(ctx, p, thread, must(sanitize.NewBody("answer"))))
	if err := errors.Join(r.Resolve(ctx, p, thread), r.SetDraft(ctx, p, true), r.SetDraft(ctx, p, false)); err != nil {
		t.Fatal(err)
	}
	for _, merging := range []forgetest.Merging{{Older: true}, {Oldest: true}} {
		r.hub.SetMerging(name, merging)
		must(r.Statuses(ctx, app, app, []string{"topic", "other"}))
		must(r.MergeRules(ctx, p))
		if status := must(
			r.Status(ctx, p),
		); len(status.Checks) != 101 || *status.OpenThreads != 101 ||
			len(thread.Comments) != 101 {
			t.Errorf(
				"a page was lost: %d checks, %d threads, %d comments",
				len(status.Checks),
				*status.OpenThreads,
				len(thread.Comments),
			)
		}
	}
	must(r.Merge(ctx, p, forge.Merge{Tip: p.Commit(), Queue: true}))
	for _, request := range r.hub.TakeRequests() {
		var one graphQLRequest
		if request.URI == "/graphql" && json.Unmarshal(request.Body, &one) == nil {
			sent = append(sent, one)
		}
	}
	return sent
}
