package main

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The page's words in capitals stand for what a message fills in. The rest must be in one string of the program.
func TestTroubleQuotesRealMessages(t *testing.T) {
	t.Parallel()
	texts := programStrings(t)
	headings := regexp.MustCompile("(?m)^### `(.*)`$").FindAllStringSubmatch(readPage(t, "docs/trouble.md"), -1)
	if len(headings) == 0 {
		t.Fatal("found no message")
	}
	placeholder := regexp.MustCompile(`\b[A-Z]{4,}\b`)
	for _, heading := range headings {
		const itselfOrVerbOrEnd = `(?:$0|%[^a-z]*[a-z]|$$)`
		message := regexp.MustCompile(placeholder.ReplaceAllString(regexp.QuoteMeta(heading[1]), itselfOrVerbOrEnd))
		if !slices.ContainsFunc(texts, message.MatchString) {
			t.Errorf("the program no longer says %q", heading[1])
		}
	}
}

// programStrings returns the string literals of the program, without those of its tests and tools.
func programStrings(t *testing.T) (texts []string) {
	t.Helper()
	visit := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{"test", "tools", "forgetest", "testdata"}, entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(path)
		texts = append(texts, literals(source)...)
		return err
	}
	for _, folder := range []string{"internal", "lock"} {
		if err := filepath.WalkDir(filepath.Join(checkout, folder), visit); err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

func literals(source []byte) (texts []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			texts = append(texts, text)
		}
	}
	return texts
}
