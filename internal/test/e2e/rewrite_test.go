//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/creack/pty"
	"github.com/rivo/uniseg"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// topicRepo is on a branch of three commits, each with a file of its own.
func topicRepo(t *testing.T) *gittest.Repo {
	r := gittest.New(t)
	r.Commit("start", "README", "start\n")
	r.Git("switch", "-qc", "topic")
	for _, name := range []string{"apples", "beans", "corn"} {
		r.Commit("add "+name, name, name+"\n")
	}
	return r
}

// importCommits adds n commits to the branch. each returns a message and a path.
func importCommits(r *gittest.Repo, n int, each func(i int) (message, path string)) {
	var b strings.Builder
	b.WriteString("reset refs/heads/topic\nfrom " + r.Git("rev-parse", "HEAD") + "\n")
	for i := range n {
		message, path := each(i)
		fmt.Fprintf(&b, "commit refs/heads/topic\ncommitter C <c@example.com> 1 +0000\ndata %d\n%s\n", len(message), message)
		if path != "" {
			fmt.Fprintf(&b, "M 644 inline %s\ndata <<END\n%d\nEND\n", path, i)
		}
	}
	r.GitInput(b.String(), "fast-import", "--quiet")
}

// tryRewrite returns all that `git zerg rewrite` printed, and its exit code.
func tryRewrite(r *gittest.Repo, args ...string) (string, int) {
	cmd := r.Command("git", append([]string{"zerg", "rewrite"}, args...)...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// beforeWorktreeAdd has the repository's git run a shell command whenever the git
// engine is about to check out, which is after it has written its script.
func beforeWorktreeAdd(t *testing.T, r *gittest.Repo, command string) {
	dir := t.TempDir()
	r.Script(filepath.Join(dir, "git"), fmt.Sprintf(`case "$*" in *'worktree add'*) %s;; esac; exec '%s' "$@"`, command, gittest.Need(t, "git")))
	r.Env = append(r.Env, "PATH="+dir+":"+os.Getenv("PATH"))
}

func TestScriptFileUnderStrace(t *testing.T) {
	t.Parallel()
	strace := gittest.Need(t, "strace")
	for _, c := range []struct{ umask, name, command string }{
		{"000", "rebase", "squash --all"},
		{"077", "rebase", "squash --all --engine git"},
		{"000", "reorder", "reorder HEAD HEAD~1 --engine git"},
		{"077", "reorder", "reorder HEAD HEAD~1"},
	} {
		r, log := topicRepo(t), filepath.Join(t.TempDir(), "log")
		line := fmt.Sprintf(`umask %s; exec "$0" -f -y -o "$1" -e trace=%%file,write,fchmod git-zerg rewrite %s`, c.umask, c.command)
		if out, err := r.Command("sh", "-c", line, strace, log).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", c.command, err, out)
		}
		trace, _ := os.ReadFile(log)
		path := regexp.MustCompile(`"(/[^" ]*/zerg_` + c.name + `_\w+)"`).FindSubmatch(trace)
		if path == nil {
			t.Fatalf("%s: no script in the trace", c.command)
		}
		calls := regexp.MustCompile(`(?m)\b\w+\(.*`+filepath.Base(string(path[1]))+`.*`).FindAll(trace, -1)
		all := bytes.Join(calls, []byte("\n"))
		if !regexp.MustCompile(`\Aopenat\(.*O_CREAT\|O_EXCL.*, 0600.*\nfchmod\(\d+<.*>, 0700.*\nwrite\(`).Match(all) {
			t.Errorf("%s: want an exclusive open, fchmod, then the first write:\n%s", c.command, all)
		}
		if regexp.MustCompile(`(?m)^(chmod|fchmodat)`).Match(all) {
			t.Errorf("%s: the mode was set by path:\n%s", c.command, all)
		}
		if _, err := os.Lstat(string(path[1])); err == nil {
			t.Errorf("%s: the script is still there", c.command)
		}
	}
}

func TestSwappedScriptIsRefused(t *testing.T) {
	t.Parallel()
	r := topicRepo(t)
	tip := r.Git("rev-parse", "HEAD")
	beforeWorktreeAdd(t, r, `f=$(echo "$TMPDIR"/zerg_reorder_*); cp -p "$f" "$HOME/old"; sed s/apples/applez/ "$HOME/old" >"$f"; touch -r "$HOME/old" "$f"`)
	out, _ := r.Command("git-zerg", "rewrite", "reorder", "HEAD", "HEAD~1", "--engine", "git").CombinedOutput()
	if !strings.Contains(string(out), "was changed after it was written") || r.Git("rev-parse", "HEAD") != tip {
		t.Errorf("the swapped script was not refused:\n%s", out)
	}
}

func TestSigning(t *testing.T) {
	t.Parallel()
	for tool, setUp := range map[string]string{
		"ssh-keygen": `ssh-keygen -q -t ed25519 -N '' -f ~/key && echo "committer@example.com $(cat ~/key.pub)" >~/signers &&
			git config gpg.format ssh && git config user.signingKey '~/key' && git config gpg.ssh.allowedSignersFile ~/signers`,
		"gpg": `gpg -q --batch --passphrase '' --quick-generate-key 'Committer <committer@example.com>' ed25519`,
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			gittest.Need(t, tool)
			r := topicRepo(t)
			keyring, _ := os.MkdirTemp("", "gpg") // short enough for the agent's socket
			r.Env = append(r.Env, "GNUPGHOME="+keyring)
			t.Cleanup(func() {
				_ = r.Command("gpgconf", "--kill", "all").Run()
				os.RemoveAll(keyring)
			})
			if out, err := r.Command("sh", "-c", setUp).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			step := func(status int, printed, signatures string, args ...string) {
				t.Helper()
				out, code := tryRewrite(r, append(args, "-q")...)
				got := strings.ReplaceAll(r.Git("log", "--reverse", "--format=%G?", "main.."), "\n", "")
				if code != status || !strings.Contains(out, printed) || printed == "" && out != "" || got != signatures {
					t.Fatalf("%v: exit %d, signatures %s, want %d and %s\n%s", args, code, got, status, signatures, out)
				}
			}
			step(0, "", "NGG", "reword", "HEAD~1", "-m", "add peas", "-S")
			step(0, "", "NGG", "reword", "HEAD~2", "-m", "add runner beans") // what was signed stays so
			step(0, "the signature from 1 commit", "NGN", "reword", "HEAD", "-m", "add maize", "--no-gpg-sign")
			r.Git("config", "commit.gpgSign", "true")
			step(0, "", "GGG", "reorder", "HEAD", "HEAD~2", "--engine", "git")
			step(1, "cannot sign the new commits", "GGG", "squash", "--all", "-Snobody")
			step(0, "the signature from 3 commits", "N", "squash", "--all", "--no-gpg-sign")

			// A commit that does not change is not signed, by any rewrite, and the hint signs it.
			r.Git("config", "commit.gpgSign", "false")
			text := strings.TrimSpace(r.Git("log", "-1", "--format=%B"))
			step(0, "leaves 1 commit unsigned", "N", "reword", "HEAD", "-m", text, "-S")
			const same = `echo '{"commits": [{"from": ["HEAD"]}]}'`
			step(0, "leaves 1 commit unsigned", "N", "shape", "--with", same, "-S")
			out, _ := tryRewrite(r, "shape", "--with", same, "-S", "-q")
			if out, err := r.Command("sh", "-c", suggestions(out)[0]).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			step(0, "", "G", "shape", "--with", same, "-S")
		})
	}
}

func onTerminal(t *testing.T, r *gittest.Repo, args ...string) string {
	cmd := r.Command("git-zerg", append([]string{"rewrite"}, args...)...)
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	out, _ := io.ReadAll(f) // ends in an error once the terminal is closed
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestColourOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	r := topicRepo(t)
	colour := regexp.MustCompile(`\x1b\[\d+m`)
	if out := onTerminal(t, r, "squash", "--all", "-n"); !colour.MatchString(out) {
		t.Errorf("no colour on a terminal:\n%s", out)
	}
	r.Env = append(r.Env, "NO_COLOR=1")
	if out := onTerminal(t, r, "squash", "--all", "-n"); colour.MatchString(out) {
		t.Errorf("colour under NO_COLOR: %q", out)
	}
}

func TestProgressShowsSlowWorkAndSparesPrompts(t *testing.T) {
	t.Parallel()
	r := topicRepo(t)
	r.Env = append(r.Env, "NO_COLOR=1")
	beforeWorktreeAdd(t, r, "sleep 1")
	r.Script(".git/hooks/post-rewrite", "printf 'Question: ' >/dev/tty; sleep 0.4; echo answer >/dev/tty")
	out := onTerminal(t, r, "squash", "--all", "--engine", "git")
	if !regexp.MustCompile(`running git rebase \(\d+ s\)\r\x1b\[K`).MatchString(out) {
		t.Errorf("no progress that is cleared afterwards: %q", out)
	}
	if !strings.Contains(out, "Question: answer") {
		t.Errorf("progress was drawn over a prompt: %q", out)
	}
}

func TestPreviewOfALongBranchFits(t *testing.T) {
	t.Parallel()
	r := topicRepo(t)
	importCommits(r, 197, func(i int) (string, string) {
		if dir := strings.Repeat("長い名前", 3); i%50 < 2 {
			return []string{"Add a part whose subject goes on 🎉" + strings.Repeat(" and on", 20), "wip"}[i%50], fmt.Sprintf("%s%d/%d", dir, i/50, i)
		}
		return fmt.Sprintf("Add part %d", i), fmt.Sprint("parts/", i)
	})
	r.Env = append(r.Env, "COLUMNS=80") // in a pipe, no subject is cut without it
	out := r.Git("zerg", "rewrite", "-n")
	lines := strings.Split(out, "\n")
	if lines[0] != "topic on main: 200 commits → 196" || len(lines) > 50 || strings.Count(out, "長い名前長い名前長い名前") != 4 {
		t.Errorf("want four folds with their whole reasons, on a page:\n%s", out)
	}
	for _, line := range lines {
		if uniseg.StringWidth(line) > 80 {
			t.Errorf("wider than 80 columns: %s", line)
		}
	}
}

func TestApplyReadsUTF16(t *testing.T) {
	t.Parallel()
	r, path := topicRepo(t), filepath.Join(t.TempDir(), "plan")
	r.Git("zerg", "rewrite", "reword", "HEAD~1", "-m", "add 豆", "-n", "--save-script", path)
	text, _ := os.ReadFile(path)
	var saved []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n"))) {
		saved = append(saved, byte(unit), byte(unit>>8))
	}
	r.GitInput(string(saved), "zerg", "rewrite", "apply", "-")
	if got := r.Git("log", "-1", "--format=%B", "HEAD~1"); got != "add 豆" {
		t.Errorf("the message is %q", got)
	}
}

func TestCtrlCEndsApplyWhileItReads(t *testing.T) {
	t.Parallel()
	cmd := topicRepo(t).Command("git-zerg", "rewrite", "apply", "-")
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so the write returns only once the command is reading.
	if _, err := io.WriteString(stdin, strings.Repeat("#\n", 1<<20)); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("want exit status 130, got %v", err)
	}
}

func TestRewriteLimits(t *testing.T) {
	t.Parallel()
	r := topicRepo(t)
	r.Env = append(r.Env, "GIT_EDITOR=yes | head -c 1100000 >")
	if out, code := tryRewrite(r, "reword", "HEAD"); code != 2 || !strings.Contains(out, "limit of 1 MiB") {
		t.Errorf("a huge message: exit %d\n%s", code, out)
	}
	if out, code := tryRewrite(r, "apply", "/dev/zero"); code != 2 || !strings.Contains(out, "too large") {
		t.Errorf("an endless script: exit %d\n%s", code, out)
	}
	r.Commit("Add peas\n\n" + strings.Repeat("peas ", 120_000))
	r.Commit("Add rice\n\n" + strings.Repeat("rice ", 120_000))
	if out, code := tryRewrite(r, "squash", "--all"); code != 2 || !strings.Contains(out, "limit of 1 MiB") {
		t.Errorf("messages that add up: exit %d\n%s", code, out)
	}
	importCommits(r, 9996, func(int) (string, string) { return "Add nothing", "" })
	if out, code := tryRewrite(r); code != 2 || !strings.Contains(out, "more than 10000 commits") {
		t.Errorf("10,001 commits: exit %d\n%s", code, out)
	}
	if out, code := tryRewrite(r, "--base", "HEAD~10000"); code != 0 {
		t.Errorf("10,000 commits: exit %d\n%s", code, out)
	}
}

// The file's contents are not in the repository at all, so to read them would be to fail.
func TestAFileThatOnlyMovesIsNeverRead(t *testing.T) {
	t.Parallel()
	r := topicRepo(t)
	id := r.Git("rev-parse", "HEAD~1:beans")
	r.Commit("typo", "apples", "pears\n")
	if err := os.Remove(filepath.Join(r.Dir, ".git/objects", id[:2], id[2:])); err != nil {
		t.Fatal(err)
	}
	r.Git("zerg", "rewrite")
	r.Git("zerg", "rewrite", "reorder", "HEAD~1", "HEAD~2")
	r.Git("zerg", "rewrite", "squash", "--all")
}

func TestLookingForAKeyMakesNoKeyring(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "gpg")
	r := topicRepo(t)
	home := t.TempDir()
	signed := strings.Replace(r.Git("cat-file", "commit", "HEAD"), "\n\n", "\ngpgsig made up\n\n", 1)
	store := r.Command("git", "hash-object", "-t", "commit", "-w", "--stdin")
	store.Stdin = strings.NewReader(signed + "\n")
	id, err := store.Output()
	if err != nil {
		t.Fatal(err)
	}
	r.Git("reset", "-q", strings.TrimSpace(string(id)))
	r.Env = append(r.Env, "HOME="+home)
	if out, code := tryRewrite(r, "reword", "HEAD", "-m", "Add rice"); code != 0 || !strings.Contains(out, "no key") {
		t.Fatalf("exit %d\n%s", code, out)
	}
	if _, err := os.Stat(filepath.Join(home, ".gnupg")); err == nil {
		t.Error("gpg has made its folder")
	}
}
