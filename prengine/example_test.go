package prengine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/git-zerg/git-zerg/prengine"
)

func ExamplePreview() {
	dir := exampleRepo("fix: don't drop Vec<T>", "WIP")
	defer os.RemoveAll(dir)

	result, err := prengine.Preview(context.Background(), prengine.Options{Dir: dir, Base: "main"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Title)
	fmt.Println(result.Commits, "commits from", result.Head, "into", result.Base)
	// Output:
	// fix: don't drop Vec‹T›
	// 2 commits from topic into main
}

func ExampleSubmit() {
	result, err := prengine.Submit(context.Background(), prengine.Options{
		State:     prengine.StateDraft,
		Reviewers: []string{"acme/core"},
		Warn:      func(text string) { log.Print(text) },
	})
	switch {
	case errors.Is(err, prengine.ErrAuth):
		log.Printf("%v; the text is in %s", err, result.DraftPath)
	case err != nil:
		log.Print(err)
	default:
		fmt.Println(result.Outcome, result.URL)
	}
}

// exampleRepo makes a repository whose branch topic has the given commits.
func exampleRepo(subjects ...string) string {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", dir}, args...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			log.Fatalf("%v: %s", err, out)
		}
	}
	git("init", "-b", "main")
	git("commit", "--allow-empty", "-m", "start")
	git("switch", "-c", "topic")
	for _, subject := range subjects {
		git("commit", "--allow-empty", "-m", subject)
	}
	return dir
}
