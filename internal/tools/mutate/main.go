// Command mutate shows that each guard matters: it removes one at a time, and
// requires a named test to fail. The checkout is never edited, because the
// changed file reaches the compiler as an overlay.
//
// Run it from the top of the repository. Arguments pick mutations by part of their name.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A mutation removes a guard by replacing text that occurs once in a file.
type mutation struct {
	name           string
	file, old, new string
	test           test
	// symptom is in the output of the test that fails for the right reason.
	symptom string
}

// test is a test or subtest, by its package's directory and its full name.
type test struct{ dir, name string }

func main() {
	passed := map[test]bool{}
	tried, survived := 0, 0
	for _, m := range mutations {
		if len(os.Args) > 1 && !slices.ContainsFunc(os.Args[1:], func(part string) bool { return strings.Contains(m.name, part) }) {
			continue
		}
		tried++
		if err := m.try(passed); err != nil {
			survived++
			fmt.Printf("NOT CAUGHT  %s: %v\n", m.name, err)
		} else {
			fmt.Printf("caught      %-42s %s\n", m.name, m.test.name)
		}
	}
	fmt.Printf("%d of %d mutations were caught\n", tried-survived, tried)
	if survived > 0 || tried == 0 {
		os.Exit(1)
	}
}

func (m mutation) try(passed map[test]bool) error {
	dir, err := os.MkdirTemp("", "zerg-mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	overlay, err := m.writeOverlay(dir)
	if err != nil {
		return err
	}
	if !passed[m.test] {
		if verdict, output := m.test.run(""); verdict != pass {
			return fmt.Errorf("%s must pass with the guard in place, but it %s:\n%s", m.test.name, verdict, output)
		}
		passed[m.test] = true
	}
	// In GOFLAGS, the overlay also reaches a `go build` that the test starts.
	switch verdict, output := m.test.run(`"-overlay=` + overlay + `"`); {
	case verdict != fail:
		return fmt.Errorf("%s %s:\n%s", m.test.name, verdict, output)
	case !strings.Contains(output, m.symptom):
		return fmt.Errorf("%s failed, but not with %q:\n%s", m.test.name, m.symptom, output)
	}
	return nil
}

// apply returns the file without its guard.
func (m mutation) apply() (string, error) {
	source, err := os.ReadFile(m.file)
	if n := strings.Count(string(source), m.old); err == nil && n != 1 {
		err = fmt.Errorf("%s must hold %q once, and does %d times", m.file, m.old, n)
	}
	return strings.Replace(string(source), m.old, m.new, 1), err
}

func (m mutation) writeOverlay(dir string) (string, error) {
	source, applyErr := m.apply()
	original, absErr := filepath.Abs(m.file)
	mutant, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
	data, jsonErr := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: mutant}})
	return overlay, errors.Join(applyErr, absErr, jsonErr, os.WriteFile(mutant, []byte(source), 0o600), os.WriteFile(overlay, data, 0o600))
}

type verdict string

const (
	pass verdict = "passed"
	fail verdict = "failed"
	// A compile error or a missing tool is no verdict on the guard.
	notRun verdict = "did not run"
)

func (t test) run(goFlag string) (verdict, string) {
	pattern := "^" + strings.ReplaceAll(t.name, "/", "$/^") + "$"
	cmd := exec.Command("go", "test", "-json", "-count=1", "-vet=off", "-run", pattern, "./"+t.dir)
	cmd.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" "+goFlag)
	var output strings.Builder
	cmd.Stderr = &output
	events, _ := cmd.Output() // the events say how it went
	result := notRun
	for line := range bytes.Lines(events) {
		var event struct{ Action, Test, Output string }
		if json.Unmarshal(line, &event) != nil {
			continue
		}
		output.WriteString(event.Output)
		if v, final := map[string]verdict{"pass": pass, "fail": fail}[event.Action]; final && event.Test == t.name {
			result = v
		}
	}
	return result, output.String()
}
