package lock_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/git-zerg/git-zerg/lock"
)

func ExampleAcquire() {
	gitDir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(gitDir)
	ctx := context.Background()
	scope := lock.Scope{CommonDir: gitDir, Branch: "fix/login"}

	l, err := lock.Acquire(ctx, scope, lock.Options{Operation: "deploy"})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer l.Release()
	fmt.Println("holding", l.Feature())

	_, err = lock.Acquire(ctx, scope, lock.Options{})
	fmt.Println("others are refused:", errors.Is(err, lock.ErrLocked))

	_, err = lock.Acquire(l.Context(ctx), scope, lock.Options{})
	fmt.Println("work on our behalf joins:", err == nil)
	// Output:
	// holding fix%2Flogin
	// others are refused: true
	// work on our behalf joins: true
}
