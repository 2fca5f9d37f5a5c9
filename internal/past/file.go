package past

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// A ref has one file, with a line of JSON for each record, oldest first. A rewrite only appends,
// and reads nothing. Each line starts with its line break, so one that a full disk cuts short
// spoils no other.

const (
	// A file that grows above maxSize is cut back to its newest records that fit in keptSize.
	maxSize, keptSize = 128 << 10, 48 << 10
	// The file of a ref that is gone stays this long, for an undo or a new name.
	keptFor = 90 * 24 * time.Hour
)

// folder has the format's number in its name.
func folder(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "zerg", "past-1") }

// fileOf hashes the name, which may be too long for a file or differ from another only by case.
func fileOf(repo *git.Repo, ref string) string {
	return filepath.Join(folder(repo), fmt.Sprintf("%.12x", sha256.Sum256([]byte(ref))))
}

// line is a record that can tell whether it was read whole.
type line interface{ isSound() bool }

func (s Sighting) isSound() bool { return s.Tip != "" && areIDs(s.Tip) }

func (s Step) isSound() bool {
	for old, next := range s.Replaced {
		if !areIDs(old, next) {
			return false
		}
	}
	return areIDs(s.Operation, s.From, s.To, s.TookIn) && areIDs(slices.Concat(s.Dropped, s.Blobs, s.Kept, s.Undoes)...)
}

// areIDs keeps anything else from reaching git as a revision.
func areIDs(ids ...object.ID) bool {
	return !slices.ContainsFunc(ids, func(id object.ID) bool {
		_, err := object.ParseID(string(id))
		return id != "" && err != nil
	})
}

// readLines returns a file's records, newest first. What cannot be read is missing evidence, and no error.
func readLines[T line](path string) (records []T) {
	data, _ := os.ReadFile(path)
	for text := range bytes.Lines(data) {
		var record T
		if json.Unmarshal(text, &record) == nil && record.isSound() {
			records = append(records, record)
		}
	}
	slices.Reverse(records)
	return records
}

// appendLine adds a record. If the file is then full, shrink says what stays of it.
func appendLine[T line](path string, record T, shrink func(newest, oldest []T) []T) error {
	f, err := openToAppend(path)
	if err != nil {
		return err
	}
	_, err = f.Write(encode(record))
	info, statErr := f.Stat()
	if err := cmp.Or(err, statErr, f.Close()); err != nil || info.Size() <= maxSize {
		return err
	}
	records, fit := readLines[T](path), 0
	for size := 0; fit < len(records); fit++ {
		if size += len(encode(records[fit])); size > keptSize && fit > 0 {
			break
		}
	}
	var data []byte
	for _, r := range slices.Backward(shrink(slices.Clip(records[:fit]), records[fit:])) {
		data = append(data, encode(r)...)
	}
	return textfile.Write(path, string(data), info.Mode().Perm())
}

func encode[T line](record T) []byte {
	data, _ := json.Marshal(record) // it holds nothing that could fail
	return append([]byte{'\n'}, data...)
}

func openToAppend(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if err := git.MakeSharedDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if f, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		git.Share(f)
	}
	return f, err
}

// Sweep removes the records of refs that have been gone for long.
func Sweep(repo *git.Repo, refs git.Refs, now time.Time) {
	wanted := map[string]bool{}
	for name := range refs {
		wanted[fileOf(repo, name)] = true
		if branch, ok := strings.CutPrefix(name, git.BranchPrefix); ok {
			_, upstream := repo.Config.Upstream(branch) // its former name, if it was renamed
			wanted[fileOf(repo, git.BranchPrefix+upstream)] = true
		}
	}
	files, _ := os.ReadDir(folder(repo))
	for _, file := range files {
		path := filepath.Join(folder(repo), file.Name())
		if info, err := file.Info(); err == nil && !wanted[path] && now.Sub(info.ModTime()) > keptFor {
			_ = os.Remove(path) // the next sweep tries again
		}
	}
}
