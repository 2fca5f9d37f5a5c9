package e2e

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1" //nolint:gosec // git's object names
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["unpack"] = unpackFixture }

// unpack FOLDER makes $WORK/repo and $WORK/origin anew, as a release left them, and enters the first.
// The folder, one of the script's own, has:
//
//	objects    a line for each object of either repository: its id, its type, and its quoted text
//	index      the index, as `git ls-files --stage` prints it
//	work/      files to copy to $WORK, in which @WORK@ stands for that path
func unpackFixture(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	fixture := filepath.Join(work, args[0])
	ts.Check(ts.Chdir(work))
	for _, gitDir := range []string{"origin", "repo/.git"} {
		ts.Check(os.RemoveAll(filepath.Join(work, strings.TrimSuffix(gitDir, "/.git"))))
		ts.Check(os.MkdirAll(filepath.Join(work, gitDir, "refs"), 0o777))
		for line := range strings.Lines(ts.ReadFile(fixture + "/objects")) {
			ts.Check(writeFixtureObject(filepath.Join(work, gitDir), strings.TrimSpace(line)))
		}
	}
	files := os.DirFS(fixture + "/work")
	ts.Check(fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, path)
		text = bytes.ReplaceAll(text, []byte("@WORK@"), []byte(work))
		return errors.Join(err, writeFixtureFile(filepath.Join(work, path), text))
	}))
	ts.Check(ts.Chdir(work + "/repo"))
	ts.Check(ts.Exec("sh", "-c", `git update-index --index-info <"$1" && { git update-index -q --refresh; true; }`,
		"sh", fixture+"/index"))
}

func writeFixtureObject(gitDir, line string) error {
	id, rest, _ := strings.Cut(line, " ")
	kind, quoted, _ := strings.Cut(rest, " ")
	text, err := strconv.Unquote(quoted)
	if err != nil {
		return fmt.Errorf("object %s: %w", id, err)
	}
	if kind == "tree" {
		text = binaryTree(text)
	}
	whole := fmt.Appendf(nil, "%s %d\x00%s", kind, len(text), text)
	if sum := sha1.Sum(whole); hex.EncodeToString(sum[:]) != id { //nolint:gosec // git's object names
		return fmt.Errorf("the text of object %s was changed", id)
	}
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.NoCompression) // the level is valid
	_, err = w.Write(whole)
	path := filepath.Join(gitDir, "objects", id[:2], id[2:])
	return errors.Join(err, w.Close(), writeFixtureFile(path, packed.Bytes()))
}

// binaryTree encodes lines of "MODE NAME ID".
func binaryTree(text string) string {
	var tree strings.Builder
	for line := range strings.Lines(text) {
		entry := strings.Fields(line)
		id, _ := hex.DecodeString(entry[2]) // a wrong one shows in the tree's own id
		fmt.Fprintf(&tree, "%s %s\x00%s", entry[0], entry[1], id)
	}
	return tree.String()
}

func writeFixtureFile(path string, text []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
}
