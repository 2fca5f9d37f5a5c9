//go:build unix

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// TestCompletion presses Tab in real shells. Each finds its script by itself,
// in a folder like the one that `make install` fills.
func TestCompletion(t *testing.T) {
	t.Parallel()
	const bashCompletion = "/usr/share/bash-completion/bash_completion"
	for _, shell := range []struct {
		command       []string
		script, setup string
	}{
		{[]string{"bash", "--norc"}, "bash-completion/completions/git-zerg", "bind 'set show-all-if-ambiguous on'; . " + bashCompletion},
		{[]string{"zsh", "-f"}, "zsh/_git-zerg", "bindkey -e; fpath+=($XDG_DATA_HOME/zsh); autoload compinit; compinit -u -D"},
		// With this folder there, fish does not start indexing all man pages.
		{[]string{"fish", "-C", "mkdir -p $XDG_DATA_HOME/fish/generated_completions"}, "fish/vendor_conf.d/git-zerg.fish", "true"},
	} {
		name := shell.command[0]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			gittest.Need(t, name)
			if _, err := os.Stat(bashCompletion); name == "bash" && err != nil && os.Getenv("ZERG_TEST_REQUIRE_TOOLS") == "" {
				t.Skip("skipped: this test needs the bash-completion package")
			}
			r := gittest.New(t)
			// Fixed ids, which share no prefix for the first Tab to complete.
			r.Env = append(r.Env, "GIT_AUTHOR_DATE=1700000000 +0000", "GIT_COMMITTER_DATE=1700000000 +0000")
			r.Commit("start", "notes.md", "")
			r.Git("branch", "release/1.x")
			r.Git("branch", "odd$(false)&name")
			r.Git("switch", "-qc", "topic")
			first := r.Commit("feat: the \x1b[31mfirst: one")[:10]
			second := r.Commit("fix: the second")[:10]

			data := gittest.At(t, t.TempDir())
			data.Write(shell.script, data.Git("zerg", "completion", name)+"\n")
			data.Write("say", `printf '<%s>' "$@"; echo " said"`)
			r.Env = append(r.Env, "XDG_DATA_HOME="+data.Dir, "TERM=xterm", "LC_ALL=C.UTF-8", "SAY="+filepath.Join(data.Dir, "say"))
			term := startTerminal(t, r, shell.command)
			term.enter(shell.setup + "; sh $SAY ready")

			for _, tc := range []struct{ typed, want string }{
				{"git zer\trew\tsq\t", "git zerg rewrite squash"},
				{"git-zerg loc\tst\t--js\t", "git-zerg lock status --json"},
				{"git --no-pager zerg rewrite --engine m\t", "git --no-pager zerg rewrite --engine memory"},
				{"git zerg pr --base rel\t", "git zerg pr --base release/1.x"},
				{"git-zerg pr --base=rel\t", "git-zerg pr --base=release/1.x"},
				{"git zerg pr -B od\t", "git zerg pr -B odd$(false)&name"},
				{"git zerg pr --body-file no\t", "git zerg pr --body-file notes.md"},
				{"git zerg pr --title no\t", "git zerg pr --title no"},
				{"git zerg rewrite reorder " + second + " \t", "git zerg rewrite reorder " + second + " " + first},
				{"git zerg rewrite reword -B HEAD~ \t", "git zerg rewrite reword -B HEAD~ " + second},
			} {
				// Ctrl-A goes to the start of the line, to print it rather than run it.
				if got, want := term.enter(tc.typed+"\x01sh $SAY "), "<"+strings.ReplaceAll(tc.want, " ", "><")+">"; got != want {
					t.Errorf("%q gave %s, want %s", tc.typed, got, want)
				}
			}
			term.press("git zerg rewrite squash \t", regexp.MustCompile(first+`.*feat: the`))
		})
	}
}

type shellTerminal struct {
	t      *testing.T
	pty    *os.File
	output chan string
}

func startTerminal(t *testing.T, r *gittest.Repo, command []string) *shellTerminal {
	cmd := r.Command(command[0], command[1:]...)
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	term := &shellTerminal{t, f, make(chan string)}
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := f.Read(buffer)
			if err != nil {
				return
			}
			term.output <- string(buffer[:n])
		}
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		go func() {
			for range term.output {
				continue // lets the reader reach the end
			}
		}()
		f.Close()
		_ = cmd.Wait()
	})
	return term
}

// enter types a line that runs $SAY, and returns the words that it was given.
func (s *shellTerminal) enter(line string) string {
	return s.press(line+"\n", regexp.MustCompile(`(<.*>) said`))[1]
}

func (s *shellTerminal) press(keys string, until *regexp.Regexp) []string {
	s.t.Helper()
	_, _ = io.WriteString(s.pty, keys)
	var seen string
	for timeout := time.After(30 * time.Second); !until.MatchString(seen); {
		select {
		case text, open := <-s.output:
			if seen += text; !open {
				s.t.Fatalf("the shell ended after %q:\n%q", keys, seen)
			}
		case <-timeout:
			s.t.Fatalf("no %s after %q:\n%q", until, keys, seen)
		}
	}
	return until.FindStringSubmatch(seen)
}
