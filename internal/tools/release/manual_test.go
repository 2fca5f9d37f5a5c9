package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const top = "../../.."

func TestReferenceIsCurrent(t *testing.T) {
	stored, err := os.ReadFile(top + "/docs/reference.md")
	if err != nil || string(stored) != reference(cli.Commands()) {
		t.Fatalf("docs/reference.md does not match the commands' help; run `make docs` (%v)", err)
	}
}

func TestManPageShowsHelpAsTyped(t *testing.T) {
	man := gittest.Need(t, "man")
	root := &cobra.Command{Use: "git-zerg"}
	cmd := &cobra.Command{
		Use:     "sample",
		Short:   "Keep Vec<T>",
		Long:    "Prose with a \\n in it.\n.gsd starts this line.\n'So does a quote.\n\n  left    right",
		Example: "  git zerg sample -m 'a ~b' `c`",
		Run:     func(*cobra.Command, []string) {},
	}
	cmd.Flags().StringP("base", "B", "", "compare with this `ref`")
	root.AddCommand(cmd)

	show := exec.Command(man, "-l", "-")
	show.Stdin = strings.NewReader(manPage(cmd))
	show.Env = append(gittest.At(t, "").Env, "MANWIDTH=200", "LC_ALL=C.UTF-8")
	out, err := show.Output()
	if err != nil {
		t.Skipf("this man cannot show a page from stdin: %v", err)
	}
	for _, want := range []string{"Keep Vec<T>", `a \n in`, ".gsd starts", "'So does", "left    right", "-m 'a ~b' `c`", "-B, --base REF"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the page lacks %q:\n%s", want, out)
		}
	}
}
