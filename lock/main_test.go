package lock_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/lock"
)

const contenderVariable = "LOCK_TEST_CONTENDER"

func TestMain(m *testing.M) {
	if workTree := os.Getenv(contenderVariable); workTree != "" {
		contend(workTree)
		return
	}
	os.Unsetenv("ZERG_FEATURE")
	os.Exit(m.Run())
}

// contend is the other process: it answers each line of orders with one line.
func contend(workTree string) {
	var l *lock.Lock
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		var err error
		switch verb, feature, _ := strings.Cut(orders.Text(), " "); verb {
		case "acquire":
			l, err = lock.Acquire(context.Background(), scopeAt(workTree, feature), lock.Options{Operation: "contend"})
		case "check":
			err = l.Check()
		case "release":
			err = l.Release()
		case "demote":
			err = dropRoot()
		}
		switch {
		case err == nil:
			fmt.Println("ok")
		case errors.Is(err, lock.ErrLocked):
			fmt.Println("locked:", err)
		default:
			fmt.Println("failed:", err)
		}
	}
}

type contender struct {
	t       *testing.T
	cmd     *exec.Cmd
	orders  io.Writer
	replies *bufio.Scanner
}

func startContender(t *testing.T, scope lock.Scope, env ...string) *contender {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append(os.Environ(), contenderVariable+"="+scope.WorkTree), env...)
	cmd.Stderr = os.Stderr
	orders, err := cmd.StdinPipe()
	must(t, err)
	replies, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	c := &contender{t, cmd, orders, bufio.NewScanner(replies)}
	t.Cleanup(c.kill)
	return c
}

func (c *contender) send(order string) { fmt.Fprintln(c.orders, order) }

func (c *contender) reply() string {
	c.replies.Scan()
	return c.replies.Text()
}

func (c *contender) expect(order, prefix string) {
	c.t.Helper()
	c.send(order)
	if got := c.reply(); !strings.HasPrefix(got, prefix) {
		c.t.Fatalf("%s: got %q, want %q", order, got, prefix)
	}
}

func (c *contender) kill() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
}

func scopeAt(workTree, feature string) lock.Scope {
	return lock.Scope{CommonDir: filepath.Join(workTree, ".git"), WorkTree: workTree, Branch: "topic", Feature: feature}
}

// zergScope returns the feature "auth" in a work tree that ZERG uses, and the
// path of its marker.
func zergScope(t *testing.T) (lock.Scope, string) {
	t.Helper()
	scope := scopeAt(t.TempDir(), "auth")
	dir := filepath.Join(scope.WorkTree, ".gsd", "specs", "auth")
	must(t, os.MkdirAll(dir, 0o777))
	return scope, filepath.Join(dir, ".lock")
}

func acquire(t *testing.T, scope lock.Scope) *lock.Lock {
	t.Helper()
	l, err := lock.Acquire(t.Context(), scope, lock.Options{Operation: "test"})
	must(t, err)
	t.Cleanup(func() { must(t, l.Release()) })
	return l
}

func refused(t *testing.T, scope lock.Scope) error {
	t.Helper()
	_, err := lock.Acquire(t.Context(), scope, lock.Options{})
	wantLocked(t, err)
	return err
}

func wantLocked(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, lock.ErrLocked) {
		t.Fatalf("got %v, want ErrLocked", err)
	}
}

// zergStamp is a marker as ZERG would have written it, age ago.
func zergStamp(age time.Duration) string {
	return fmt.Sprintf("4242:%d.1234567", time.Now().Add(-age).Unix())
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func backdate(t *testing.T, path string, age time.Duration) {
	t.Helper()
	then := time.Now().Add(-age)
	must(t, os.Chtimes(path, then, then))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func wantAbsent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("%s should not exist: %v", path, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
