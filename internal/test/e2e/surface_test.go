package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/git-zerg/git-zerg/internal/cli"
)

var addToSurface = flag.Bool("release", false, "add today's surface to testdata/surface.txt, as a release must")

// TestReleasedSurfaceIsKept holds that all that a release had is still there. More is welcome.
func TestReleasedSurfaceIsKept(t *testing.T) {
	t.Parallel()
	const list = testdata + "/surface.txt"
	today := slices.Concat(goSurface(t), commandSurface(cli.Commands()), jsonSurface(t), stackJSONSurface(t),
		actionSurface(t), templateSurface(t), settingsSurface(t))
	released := strings.FieldsFunc(textOf(t, list), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(today, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if *addToSurface {
		all := slices.Compact(slices.Sorted(slices.Values(append(released, today...))))
		if err := os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if len(released) == 0 {
		t.Error("the list is empty")
	}
}

func commandSurface(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	add := func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", lines[0], f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", lines[0], f.Shorthand, f.Name))
		}
	}
	cmd.LocalFlags().VisitAll(add)
	for _, child := range cmd.Commands() {
		lines = append(lines, commandSurface(child)...)
	}
	return lines
}

// jsonSurface runs the commands, and lists the path of every key that they print.
func jsonSurface(t *testing.T) (lines []string) {
	rig := messyRig(t)
	rig.Commit("wip", "unrelated.txt", "1\n")
	for _, command := range []string{
		"version", "doctor", "rewrite --check", "rewrite", "rewrite log", "rewrite undo", "rewrite squash nothing",
		"lock status", "lock break", "lock run true", "pr --dry-run", "pr --save", "pr",
	} {
		lines = append(lines, jsonKeys(t, rig, command)...)
	}
	return lines
}

// stackJSONSurface is jsonSurface for what needs a stack or a conflict.
func stackJSONSurface(t *testing.T) (lines []string) {
	rig := newPRRig(t)
	run := func(commands ...string) {
		for _, command := range commands {
			lines = append(lines, jsonKeys(t, rig, command)...)
		}
	}
	onMain := func(message string, files ...string) {
		rig.Git("switch", "-q", "main")
		rig.Commit(message, files...)
		rig.Git("push", "-q", "origin", "main")
		rig.Git("switch", "-q", "topic")
	}
	rig.Commit("feat: add logout", "logout.go", "package app\n", "secret", "1\n")
	rig.Commit("fixup! feat: add logout", "logout.go", "package app // mended\n")
	rig.Commit("wip", "unrelated.txt", "1\n")
	run("stack split HEAD~3")
	onMain("docs: move on", "README.md", "# app, later\n")
	run("stack", "sync --tidy --dry-run", "sync", "pr --stack")
	run("pr --tidy", "rewrite drop --path secret")

	onMain("feat: their logout", "logout.go", "package theirs\n", "unrelated.txt", "\x00")
	run("sync --all", "resolve", "stack --all", "lock status --feature topic", "abort")
	run("sync --resolve", "pr --head topic")
	rig.Git("checkout", "--ours", ".")
	rig.Git("add", ".")
	run("continue", "undo", "log", "log --clear", "completion bash")
	rig.Env = append(rig.Env, "GH_TOKEN=wrong")
	run("pr --no-push")
	return lines
}

// jsonKeys runs a command, and lists its keys and, if it fails, its kind of failure with the exit status.
func jsonKeys(t *testing.T, rig prRig, command string) []string {
	cmd := rig.Command("git", slices.Concat([]string{"zerg", "--json"}, strings.Fields(command))...)
	out, _ := cmd.Output() // some fail, and say so in JSON
	var result struct{ Error struct{ Code string } }
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatalf("%s printed: %s", command, out)
	}
	lines := keyPaths("json "+command+" ", out)
	if code := result.Error.Code; code != "" {
		t.Logf("%s: %s", command, out)
		lines = append(lines, fmt.Sprintf("exit %d is %s", cmd.ProcessState.ExitCode(), code))
	}
	return lines
}

func keyPaths(path string, value json.RawMessage) (paths []string) {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	if json.Unmarshal(value, &object) == nil {
		for key, member := range object {
			paths = append(append(paths, path+"."+key), keyPaths(path+"."+key, member)...)
		}
	} else if json.Unmarshal(value, &array) == nil {
		for _, element := range array {
			paths = append(paths, keyPaths(path+"[]", element)...)
		}
	}
	return paths
}

func actionSurface(t *testing.T) (lines []string) {
	section := ""
	for _, key := range regexp.MustCompile(`(?m)^(  )?([\w-]+):`).FindAllStringSubmatch(textOf(t, projectRoot+"/action.yml"), -1) {
		if key[1] == "" {
			section = key[2]
		} else if section == "inputs" || section == "outputs" {
			lines = append(lines, "action "+section+" "+key[2])
		}
	}
	return lines
}

// templateSurface lists the fields and functions that a user's template for the body can use.
func templateSurface(t *testing.T) (lines []string) {
	rig := newPRRig(t)
	for i := range 6 { // enough for each list to have an element
		message := fmt.Sprintf("fix: mend part %d\n\nPart %[1]d lost its input.", i)
		rig.Commit(message, fmt.Sprintf("part%d/a.go", i), "a\n")
	}
	const change = "Subject Type Scope Description Breaking"
	template := `{{$_ := join .Closes ","}}{{$_ := cell .Subject}}template join` + "\n\ntemplate cell\n\n"
	for list, fields := range map[string]string{
		"": "Subject Why Summarised Reasons MoreReasons ListFirst LeftOut Changes Groups Breaking Closes Related " +
			"Specs Tests MoreTests Areas Size Branch Heading",
		"Reasons": "Subject Prose", "MoreReasons": "Subject Prose", "Changes": change,
		"Groups": "Name Type Changes More", "Areas": "Name Tests Files Added Deleted Lines",
	} {
		for field := range strings.FieldsSeq(fields) {
			if list == "" {
				template += fmt.Sprintf("{{$_ := .%s}}template .%[1]s\n\n", field)
			} else {
				template += fmt.Sprintf("{{range .%s}}{{$_ := .%s}}template .%[1]s.%s\n\n{{end}}", list, field)
			}
		}
	}
	rig.Write("body.tmpl", template)
	body := submitPR(t, rig.Repo, "preview", "-n", "-T", "body.tmpl").Body
	return regexp.MustCompile(`(?m)^template .*`).FindAllString(body, -1)
}

// settingsSurface lists the settings and variables that the manual has, and the program's source still names.
func settingsSurface(t *testing.T) (lines []string) {
	var source strings.Builder
	err := filepath.WalkDir(projectRoot, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			source.WriteString(textOf(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	manual := textOf(t, projectRoot+"/docs/configuration.md") + textOf(t, projectRoot+"/docs/forges.md")
	setting := regexp.MustCompile("`(?:zerg\\.(\\w+)|([A-Z]+(?:_[A-Z]+)+|BROWSER|COLUMNS))`")
	for _, name := range setting.FindAllStringSubmatch(manual, -1) {
		// ZERG_NAME is read along with zerg.name.
		asSetting := `Setting("` + strings.ToLower(strings.TrimPrefix(name[2], "ZERG_")) + `")`
		if strings.Contains(source.String(), `"`+name[1]+name[2]+`"`) || strings.Contains(source.String(), asSetting) {
			lines = append(lines, "setting "+strings.Trim(name[0], "`"))
		}
	}
	return lines
}
