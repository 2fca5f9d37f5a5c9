// Package shape makes the commits that a user describes. It cuts a branch's whole change into
// hunks with ids, reads a plan that shares those out or groups the commits, and turns that into
// the groups of a rewrite. It checks the plan, and decides nothing itself.
package shape

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// MaxSize bounds the text that holds a plan.
const MaxSize = 8 << 20

// Spec is a plan as the user writes it.
type Spec struct {
	// Tip says which changes the plan was made for. Only a plan that names ids needs it.
	Tip string `json:"tip"`
	// Commits are the new commits, oldest first.
	Commits []Wanted `json:"commits"`
}

// Wanted is one new commit.
type Wanted struct {
	// Message may be left out with From, whose messages are then joined.
	Message *string  `json:"message"`
	From    []string `json:"from"`
	Paths   []string `json:"paths"`
	// Hunks holds ids, ranges of them, and ids with a list of lines: h3, h5-h9, h4:1-10,12.
	Hunks []string `json:"hunks"`
	// Rest takes all that no commit names.
	Rest bool `json:"rest"`
}

// GroupsCommits reports whether the plan names whole commits.
func (s Spec) GroupsCommits() bool {
	return slices.ContainsFunc(s.Commits, func(w Wanted) bool { return len(w.From) > 0 })
}

// NamesIDs reports whether the plan names commits or hunks, whose ids hold only for one tip.
func (s Spec) NamesIDs() bool {
	return slices.ContainsFunc(s.Commits, func(w Wanted) bool { return len(w.From)+len(w.Hunks) > 0 })
}

// rest returns the commit that takes the rest, or nobody.
func (s Spec) rest() int { return slices.IndexFunc(s.Commits, func(w Wanted) bool { return w.Rest }) }

func (w Wanted) namesChanges() bool { return len(w.Paths)+len(w.Hunks) > 0 }

var planStart = phrase.Pattern(`\A\s*\{|\{\s*"(?:tip|commits)"`)

// Parse reads the plan in a text. A code fence or prose may stand around it, as in a model's answer.
func Parse(text string) (Spec, error) {
	var found []Spec
	var problem error
	for at := 0; ; {
		match := planStart().FindStringIndex(text[at:])
		if match == nil {
			break
		}
		spec, end, err := decodeAt(text, at+match[0])
		if at = max(end, at+match[1]); err == nil {
			found = append(found, spec)
		} else if problem == nil {
			problem = err
		}
	}
	found = slices.CompactFunc(found, func(a, b Spec) bool { return reflect.DeepEqual(a, b) })
	switch {
	case problem != nil: // even beside a sound plan, which may be a draft that this one corrects
		return Spec{}, problem
	case len(found) == 0:
		return Spec{}, failure.Usage.Errorf(
			`there is no plan, which is a JSON object with "tip" and "commits", in %.80q`,
			strings.TrimSpace(text))
	case len(found) > 1:
		return Spec{}, failure.Usage.Errorf("the text holds %d different plans, and must hold one", len(found))
	}
	return found[0], found[0].check()
}

// decodeAt reads the object that starts at an offset, and says where it ends.
func decodeAt(text string, start int) (spec Spec, end int, err error) {
	decoder := json.NewDecoder(strings.NewReader(text[start:]))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&spec); err == nil {
		return spec, start + int(decoder.InputOffset()), nil
	}
	why := strings.TrimPrefix(err.Error(), "json: ")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		why = fmt.Sprintf("line %d: %s", 1+strings.Count(text[:min(start+int(syntax.Offset), len(text))], "\n"), why)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		why = fmt.Sprintf("%s cannot be given as %s", wrong.Field, wrong.Value)
	}
	return spec, len(text), failure.Usage.Errorf("the plan cannot be read: %s", why).
		Hint(`a plan has "tip" and a list of "commits"; each of those has a "message", ` +
			`and lists of strings in "from", "paths" or "hunks", or "rest": true`)
}

// check refuses what is wrong with a plan whatever the branch holds.
func (s Spec) check() error {
	if len(s.Commits) == 0 || len(s.Commits) > git.MaxRange {
		return failure.Usage.Errorf("the plan lists %d commits, and must list 1 to %d", len(s.Commits), git.MaxRange)
	}
	for i, w := range s.Commits {
		switch {
		case w.Message == nil && len(w.From) == 0, w.Message != nil && strings.TrimSpace(*w.Message) == "":
			return failure.Usage.Errorf("%s has no message", ordinal(i))
		case w.Message != nil && strings.Contains(*w.Message, "\x00"):
			return failure.Usage.Errorf("the message of %s holds a NUL", ordinal(i))
		case len(w.From) == 0 && !w.namesChanges() && !w.Rest:
			return failure.Usage.Errorf(`%s names nothing: it needs "from", "paths", "hunks" or "rest"`, ordinal(i))
		case w.Rest && i != s.rest():
			return repeated("the rest", s.rest(), i)
		}
	}
	return nil
}

func ordinal(commit int) string { return fmt.Sprintf("commit %d of the plan", commit+1) }

func repeated(what string, first, second int) *failure.Error {
	return failure.Usage.Errorf("the plan repeats %s, in its commits %d and %d", what, first+1, second+1)
}
