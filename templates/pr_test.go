package templates_test

import (
	"log"
	"os"
	"strings"
	"text/template"

	"github.com/git-zerg/git-zerg/templates"
)

func ExamplePRBody() {
	body := template.Must(template.New("body").Funcs(template.FuncMap{"join": strings.Join}).Parse(templates.PRBody()))
	if err := body.Execute(os.Stdout, map[string]any{"Why": "It read past the end.", "Closes": []string{"Fixes #12"}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// It read past the end.
	//
	// Fixes #12
}
