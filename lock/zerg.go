package lock

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// currentFeature returns the feature that ZERG has selected, if any.
func currentFeature(workTree string, warn func(Notice)) (string, error) {
	if workTree == "" {
		return "", nil
	}
	path := filepath.Join(workTree, ".gsd", ".current-feature")
	text, err := readFeatureFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		warn(NoticeFeatureUnreadable.Noticef("ignoring %s, which cannot be read: %v", path, cause(err)))
	}
	name := strings.TrimSpace(text)
	if name == "" {
		return newestState(workTree), nil
	}
	problem := nameProblem(name)
	if strings.Contains(name, "\n") {
		problem = "it has more than one line"
	}
	if problem != "" {
		return "", failure.Usage.Errorf("invalid feature name in %s: %s", path, problem).
			Hint("%s; correct that file or pass --feature NAME", nameRule)
	}
	return name, nil
}

func readFeatureFile(path string) (string, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|noBlock, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if _, err := statRegular(f); err != nil {
		return "", err
	}
	return textfile.ReadFrom(f, maxFeatureFileBytes)
}

// newestState returns the feature whose state file ZERG wrote last, if any.
func newestState(workTree string) (feature string) {
	var newest time.Time
	dir := filepath.Join(workTree, ".zerg", "state")
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		name, isState := strings.CutSuffix(file.Name(), ".json")
		if !isState || nameProblem(name) != "" {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, file.Name()))
		if err == nil && (feature == "" || info.ModTime().After(newest)) {
			feature, newest = name, info.ModTime()
		}
	}
	return feature
}
