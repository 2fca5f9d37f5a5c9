package gitlab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func TestCreateSendsTheProjectsDefaults(t *testing.T) {
	type choices struct {
		Remove bool `json:"remove_source_branch"`
		Squash bool `json:"squash"`
	}
	for option, want := range map[string]choices{
		"always": {true, true}, "default_on": {false, true}, "default_off": {true, false}, "never": {false, false},
	} {
		sent := make(chan choices, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				fmt.Fprintf(w, `{"id":1,"squash_option":%q,"remove_source_branch_after_merge":%t}`, option, want.Remove)
				return
			}
			var got choices
			_ = json.NewDecoder(r.Body).Decode(&got) // the comparison below tells
			sent <- got
			fmt.Fprint(w, `{"iid":1}`)
		}))
		t.Cleanup(server.Close)
		web, _ := forge.ParseSite(server.URL)
		at, repo := forge.Server{Provider: Provider{}, Web: web, API: Provider{}.API(web)}, forge.NameOrZero("a/b")
		client, err := forge.Connect(t.Context(), at, forge.Options{Token: "made-up"})
		if err == nil {
			_, _, err = client.CreatePull(t.Context(), forge.NewPull{Repo: repo, Head: forge.Head{Repo: repo}})
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := <-sent; got != want {
			t.Errorf("%s: sent %+v, want %+v", option, got, want)
		}
	}
}
