package action

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Outcome is the action's output of that name: a pull request's outcome, or one of those below.
type Outcome string

// The outcomes that are not those of a pull request.
const (
	Skipped Outcome = "skipped"
	Clean   Outcome = "clean"
	Untidy  Outcome = "untidy"
)

// maxListed keeps a summary far below the 1 MiB at which GitHub drops it.
const maxListed = 100

// Report is what a run of the action tells the workflow. Its text is raw.
type Report struct {
	Outcome    Outcome
	Number     int
	URL, Title string
	// Steps are the changes to the history: those needed if Outcome is Untidy
	// or Preview is set, and otherwise those made.
	Steps   []string
	Preview bool
	// Synced says what a sync did or, if Preview is set, would do.
	Synced   []string
	Warnings []string
	// Notice is why the run was skipped, if it was.
	Notice string
	// Err is why the run failed, if it did.
	Err error
}

// Write appends to the step's outputs and to its summary.
func (r Report) Write() error {
	return errors.Join(appendTo("GITHUB_OUTPUT", r.outputs()), appendTo("GITHUB_STEP_SUMMARY", r.summary()))
}

// Annotations returns workflow commands, one to a line, for the log.
func (r Report) Annotations() string {
	var b strings.Builder
	if r.Notice != "" {
		b.WriteString(annotation("notice", "git zerg", "Skipped: "+r.Notice))
	}
	for _, warning := range r.Warnings {
		b.WriteString(annotation("warning", "git zerg", warning))
	}
	if r.Outcome == Untidy {
		for _, step := range r.Steps[:min(len(r.Steps), maxListed)] {
			b.WriteString(annotation("error", "The branch needs tidying", step))
		}
	} else if r.Err != nil {
		b.WriteString(annotation("error", "git zerg", strings.Join(explanation(r.Err), "\n")))
	}
	return b.String()
}

// annotation takes a fixed title, and a message that may hold anything.
func annotation(level, title, message string) string {
	oneLine := strings.NewReplacer("%", "%25", "\n", "%0A")
	return fmt.Sprintf("::%s title=%s::%s\n", level, title, oneLine.Replace(sanitize.Terminal(message)))
}

func explanation(err error) []string { return append([]string{err.Error()}, failure.Hints(err)...) }

// outputs ends each value with a random line, so that no value can add an output.
func (r Report) outputs() string {
	number := ""
	if r.Number != 0 {
		number = strconv.Itoa(r.Number)
	}
	var b strings.Builder
	for _, output := range [][2]string{{"number", number}, {"url", r.URL}, {"outcome", string(r.Outcome)}} {
		fmt.Fprintf(&b, "%s<<%[3]s\n%[2]s\n%[3]s\n", output[0], output[1], rand.Text())
	}
	return b.String()
}

func (r Report) summary() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### git zerg: %s\n", r.headline())
	if r.Notice != "" {
		fmt.Fprintf(&b, "\n%s\n", sanitize.Inline(r.Notice))
	}
	if r.Title != "" {
		fmt.Fprintf(&b, "\n%s\n", sanitize.Inline(strings.TrimSpace(r.Title+" "+r.URL)))
	}
	if r.Outcome == Untidy || r.Preview {
		list(&b, "Needs tidying", r.Steps)
	} else {
		list(&b, "Tidied", r.Steps)
	}
	list(&b, "Sync", r.Synced)
	list(&b, "Warnings", r.Warnings)
	if r.Err != nil {
		list(&b, "What went wrong, and what to do", explanation(r.Err))
	}
	return b.String()
}

func (r Report) headline() string {
	switch {
	case r.Outcome == Skipped:
		return string(Skipped)
	case r.Outcome == Clean:
		return "the branch is tidy"
	case r.Outcome == Untidy:
		return "the branch needs tidying"
	case r.Err != nil:
		return "failed"
	case r.Preview:
		return "dry run, nothing was changed"
	case r.Number == 0:
		return "nothing to propose"
	}
	return fmt.Sprintf("pull request #%d %s", r.Number, r.Outcome)
}

func list(b *strings.Builder, heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(b, "\n**%s**\n\n", heading)
	}
	for _, item := range items[:min(len(items), maxListed)] {
		fmt.Fprintf(b, "- %s\n", sanitize.Inline(fmt.Sprintf("%.1000s", item)))
	}
	if len(items) > maxListed {
		fmt.Fprintf(b, "- and %d more\n", len(items)-maxListed)
	}
}

func appendTo(pathVariable, text string) error {
	path := os.Getenv(pathVariable)
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		_, err = f.WriteString(text)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return fmt.Errorf("write to %s: %w", pathVariable, err)
	}
	return nil
}
