// Package script owns the rebase script, which is what planners hand to runners:
// its text, its translation from and to a plan, and its private file.
package script

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/sanitize"
	"github.com/git-zerg/git-zerg/templates"
)

const (
	format       = 1
	formatPrefix = "# git-zerg rebase script, format "
	objectPrefix = "# zerg-object "
	// MaxSize bounds a script, and the helper objects in it once inflated.
	MaxSize = 64 << 20
)

// Verb is a command of git's todo list.
type Verb string

// The verbs that a script may use.
const (
	Pick      Verb = "pick"
	Reword    Verb = "reword"
	Edit      Verb = "edit"
	Break     Verb = "break"
	Squash    Verb = "squash"
	Fixup     Verb = "fixup"
	Amend     Verb = "fixup -C"
	AmendEdit Verb = "fixup -c"
	Drop      Verb = "drop"
	Exec      Verb = "exec"
	Label     Verb = "label"
	Reset     Verb = "reset"
	Merge     Verb = "merge -C"
	MergeEdit Verb = "merge -c"
	UpdateRef Verb = "update-ref"
	Comment   Verb = "#"
)

// Line is one line of a todo list.
type Line struct {
	Verb Verb
	// Commit names a commit: by its full id in our scripts, by any revision in others.
	Commit string
	// Rest is a command, a label or a comment, or a subject that nothing reads.
	Rest   string
	Number int
}

// Script is a todo list, and the helper objects that it needs.
type Script struct {
	Lines   []Line
	Objects []object.Raw
}

// Todo returns the bare todo list.
func (s Script) Todo() string {
	var b strings.Builder
	for _, line := range s.Lines {
		if line.Verb != Exec {
			line.Rest = strings.ReplaceAll(sanitize.Terminal(line.Rest), "\n", " ")
		}
		isEmpty := func(w string) bool { return w == "" }
		words := slices.DeleteFunc([]string{string(line.Verb), line.Commit, line.Rest}, isEmpty)
		b.WriteString(strings.Join(words, " ") + "\n")
	}
	return b.String()
}

var scriptTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("rebase").Parse(templates.RebaseScript()))
})

// Render returns the whole script.
func (s Script) Render() (string, error) {
	data := struct {
		Format  int
		Todo    string
		Objects []string
	}{Format: format, Todo: s.Todo()}
	for _, o := range s.Objects {
		data.Objects = append(data.Objects, base64.StdEncoding.EncodeToString(o.Loose()))
	}
	var b strings.Builder
	err := scriptTemplate().Execute(&b, data)
	return b.String(), err
}

// Parse reads one of our scripts or a plain todo list, in which lines may also
// be commented out with the given prefix.
func Parse(text, comment string) (Script, error) {
	p := parser{comment: comment, room: MaxSize}
	number, prologue := 0, false
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		skip := prologue && strings.HasPrefix(line, "exec ") && strings.Contains(line, `"$1"`)
		prologue = strings.HasPrefix(line, "#!") && len(p.Lines) == 0
		if skip {
			continue
		}
		if err := p.parse(line, number); err != nil {
			return Script{}, atLine(number, err)
		}
	}
	return p.Script, nil
}

// atLine makes err a complaint about one line of a script.
func atLine(number int, err error) error {
	return failure.Usage.Errorf("line %d of the script: %w", number, err)
}

type parser struct {
	Script
	comment string
	room    int // for more helper objects
}

func (p *parser) parse(text string, number int) error {
	if version, ok := strings.CutPrefix(text, formatPrefix); ok && version != strconv.Itoa(format) {
		return failure.Usage.Errorf("it is in a format that this version does not know").Hint("upgrade git-zerg")
	}
	if encoded, ok := strings.CutPrefix(text, objectPrefix); ok {
		return p.parseObject(encoded)
	}
	if text[0] == '#' || p.comment != "" && strings.HasPrefix(text, p.comment) || text == "noop" {
		return nil
	}
	line, err := parseLine(text)
	line.Number = number
	p.Lines = append(p.Lines, line)
	if len(p.Lines) > 8*git.MaxRange {
		return fmt.Errorf("a script may have at most %d commands", 8*git.MaxRange)
	}
	return err
}

func (p *parser) parseObject(encoded string) error {
	var o object.Raw
	loose, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil {
		o, err = object.ParseLoose(loose, int64(p.room))
	}
	if err != nil {
		return failure.Usage.Errorf("a helper object is damaged").Hint("make the script again with --save-script")
	}
	p.Objects, p.room = append(p.Objects, o), p.room-len(o.Data)
	return nil
}

func parseLine(text string) (Line, error) {
	word, rest := cutWord(text)
	takesFlag := slices.Contains([]string{"f", "fixup", "m", "merge"}, word)
	if flag, after := cutWord(rest); (flag == "-C" || flag == "-c") && takesFlag {
		word, rest = word+" "+flag, after
	}
	line := Line{Verb: verbNamed(word), Rest: rest}
	switch line.Verb {
	case "":
		return line, unknownVerb(word)
	case Break:
		return Line{Verb: Break}, nil
	case Exec, Label, Reset, UpdateRef:
	default:
		line.Commit, line.Rest = cutWord(rest)
	}
	if rest == "" {
		return line, failure.Usage.Errorf("%s needs an argument", line.Verb).Hint("complete the line, or remove it")
	}
	return line, nil
}

func verbNamed(word string) Verb {
	short := map[string]Verb{
		"p": Pick, "r": Reword, "s": Squash, "f": Fixup, "f -C": Amend, "f -c": AmendEdit, "d": Drop,
		"e": Edit, "b": Break, "x": Exec, "l": Label, "t": Reset, "m -C": Merge, "m -c": MergeEdit, "u": UpdateRef,
	}
	for letter, verb := range short {
		if word == letter || word == string(verb) {
			return verb
		}
	}
	return ""
}

func unknownVerb(word string) error {
	if word == "m" || word == "merge" {
		return failure.Usage.Errorf("a script can keep a merge, with merge -C, but not make one").
			Hint("use `git merge` for that")
	}
	return failure.Usage.Errorf("unknown command %.20q", word).
		Hint("use pick, reword, edit, squash, fixup, drop, break or exec")
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexAny(text, " \t"); end >= 0 {
		return text[:end], strings.TrimLeft(text[end:], " \t")
	}
	return text, ""
}

// Has reports whether any line has the verb.
func (s Script) Has(verb Verb) bool {
	return slices.ContainsFunc(s.Lines, func(line Line) bool { return line.Verb == verb })
}

// SameAs reports whether s, as parsed, gives the same commands as a compiled script.
func (s Script) SameAs(compiled Script) bool {
	commands := slices.DeleteFunc(slices.Clone(compiled.Lines), func(line Line) bool { return line.Verb == Comment })
	return slices.EqualFunc(s.Lines, commands, func(a, b Line) bool {
		return a.Verb == b.Verb && a.Commit == b.Commit && (a.Commit != "" || a.Rest == b.Rest)
	})
}
