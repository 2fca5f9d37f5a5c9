package compose

import (
	"cmp"
	"fmt"
	"strings"
	"text/template"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/sanitize"
	"github.com/git-zerg/git-zerg/templates"
)

// render runs the user's template, or the built-in one if source is empty.
func render(source string, v view) (sanitize.Body, error) {
	var out boundedText
	t, err := template.New("body").
		Funcs(template.FuncMap{"join": strings.Join, "cell": sanitize.Cell}).
		Parse(cmp.Or(source, templates.PRBody()))
	if err == nil {
		err = t.Execute(&out, v)
	}
	if err != nil {
		return sanitize.Body{}, failure.Usage.Errorf("the Go template for the body failed: %w", err).
			Hint("docs/pr-text.md lists the fields that it can use")
	}
	text, err := sanitize.NewBody(defuseMarkers(markdown.TrimBlankLines(out.text.String())))
	if err != nil {
		return text, fmt.Errorf("the body: %w", err)
	}
	return text, nil
}

// boundedText stops a template that runs away.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > sanitize.MaxText {
		return 0, fmt.Errorf("it gives more than %d bytes", sanitize.MaxText)
	}
	return b.text.Write(p)
}
