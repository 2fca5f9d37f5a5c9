package git

import (
	"reflect"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

func TestCommitChangesOfUnusualFiles(t *testing.T) {
	const out = `aaaa
:100644 100644 1111 2222 M	"caf\303\251 b.txt"
:100644 100644 6666 7777 M	go.sum
:100644 120000 3333 4444 T	link
:000000 100644 0000 5555 A	logo.png

diff --git "caf\303\251 b.txt" "caf\303\251 b.txt"
--- "caf\303\251 b.txt"
+++ "caf\303\251 b.txt"
@@ -2 +1,0 @@ a
--- a comment
@@ -7,0 +7 @@
+++i
\ No newline at end of file
diff --git go.sum go.sum
@@ -1 +1 @@
-a
+b
diff --git link link
--- link
+++ /dev/null
@@ -1 +0,0 @@
-text
diff --git link link
--- /dev/null
+++ link
@@ -0,0 +1 @@
+target
diff --git logo.png logo.png
Binary files /dev/null and logo.png differ
bbbb
:100644 000000 5555 0000 D	logo.png
`
	want := map[object.ID][]classify.Change{
		"aaaa": {
			{Path: "café b.txt", Old: "1111", New: "2222", Hunks: []classify.Hunk{{Start: 1, Removed: []string{"-- a comment"}}, {Start: 7, Added: []string{"++i"}}}},
			{Path: "go.sum", Old: "6666", New: "7777"},
			{Path: "link", Old: "3333", New: "4444", Hunks: []classify.Hunk{{Removed: []string{"text"}}, {Added: []string{"target"}}}},
			{Path: "logo.png", New: "5555"},
		},
		"bbbb": {{Path: "logo.png", Old: "5555"}},
	}
	if got := parseCommitChanges(strings.NewReader(out), func(path string) bool { return path != "go.sum" }); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
