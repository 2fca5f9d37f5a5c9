package history_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/git-zerg/git-zerg/history"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	if err := exec.Command("sh", "../testdata/messy-branch.sh", dir).Run(); err != nil {
		fmt.Println(err)
		return
	}
	ctx, opts := context.Background(), history.Options{Dir: dir}

	tidied, err := history.Tidy(ctx, opts)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(tidied.Summary)
	for _, c := range tidied.After {
		fmt.Println(c.Subject)
	}

	undone, err := history.Undo(ctx, opts, "")
	fmt.Println("as it was:", err == nil && undone.NewTip == tidied.OldTip)
	// Output:
	// 12 commits to 3
	// feat(export): write tide tables as CSV
	// fix(feed): retry when a gauge sends <html> & no data
	// docs: describe the export and its columns
	// as it was: true
}

func Example_hints() {
	_, err := history.Reword(context.Background(), history.Options{}, "HEAD", "")
	var helpful interface{ Hints() []string }
	if errors.Is(err, history.ErrUsage) && errors.As(err, &helpful) {
		fmt.Println(err, helpful.Hints())
	}
	// Output: the message is empty [give it some text]
}
