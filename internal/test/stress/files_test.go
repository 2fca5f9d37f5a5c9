package stress

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
)

type file struct{ mode, data string }

const plain, executable, symlink = "100644", "100755", "120000"

// files is a tree, by path.
type files map[string]file

// put also removes whatever is in the way: a directory of that name, or a file above it.
func (fs files) put(name string, f file) {
	maps.DeleteFunc(fs, func(other string, _ file) bool {
		return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
	})
	fs[name] = f
}

// editor changes a tree at random. It draws on few names and few lines, so that
// changes often meet.
type editor struct {
	*rand.Rand
	tree   files
	serial int
	// linesOnly leaves names and modes alone, so that more merges are ours to do.
	linesOnly bool
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (e *editor) newPath() string {
	return oneOf(e.Rand, "", "", "lib/", "lib/deep/", "lib.d/", "doc/") + oneOf(e.Rand, "a", "b.txt", "c", "lib", "deep", "é f")
}

func (e *editor) line() string {
	if e.IntN(3) == 0 {
		return oneOf(e.Rand, "\n", "}\n", "}\n", "\treturn nil\n")
	}
	e.serial++
	return fmt.Sprintf("line %d says %x\n", e.serial, e.Uint32())
}

func (e *editor) lines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = e.line()
	}
	return lines
}

func (e *editor) addFile() {
	f := file{plain, strings.Join(e.lines(oneOf(e.Rand, 0, 3, 20, 40, 60, 60)), "")}
	switch e.IntN(10) {
	case 0:
		f.data = "\x00" + f.data
	case 1:
		f.data = strings.ReplaceAll(f.data, "\n", "\r\n")
	case 2:
		f.data = strings.TrimSuffix(f.data, "\n")
	}
	e.tree.put(e.newPath(), f)
}

func (e *editor) editLines(name string) {
	f := e.tree[name]
	if f.mode == symlink {
		e.tree[name] = file{symlink, e.newPath()}
		return
	}
	lines := slices.Collect(strings.Lines(f.data))
	at := e.IntN(len(lines) + 1)
	added := strings.Join(e.lines(e.IntN(4)), "")
	if strings.Contains(f.data, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	f.data = strings.Join(slices.Replace(lines, at, min(at+e.IntN(3), len(lines)), added), "")
	e.tree[name] = f
}

func (e *editor) renameDir(from, to string) {
	before := maps.Clone(e.tree)
	maps.DeleteFunc(e.tree, func(name string, _ file) bool { return strings.HasPrefix(name, from) })
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if rest, inside := strings.CutPrefix(name, from); inside {
			e.tree.put(to+rest, before[name])
		}
	}
}

// change makes one change. Two in three are to lines.
func (e *editor) change() {
	if len(e.tree) == 0 {
		e.addFile()
	}
	name := oneOf(e.Rand, slices.Sorted(maps.Keys(e.tree))...)
	if e.linesOnly {
		e.editLines(name)
		return
	}
	f := e.tree[name]
	switch e.IntN(36) {
	case 0, 1:
		e.addFile()
	case 2:
		delete(e.tree, name)
	case 3:
		e.editLines(name)
		fallthrough
	case 4:
		f = e.tree[name]
		delete(e.tree, name)
		e.tree.put(e.newPath(), f)
	case 5:
		e.renameDir(oneOf(e.Rand, path.Dir(name)+"/", "lib/"), oneOf(e.Rand, "src/", "doc/", "lib/deep/"))
	case 6:
		e.tree[name] = file{oneOf(e.Rand, executable, executable, plain), f.data}
	case 7:
		e.tree[name] = file{symlink, e.newPath()}
	case 8:
		e.tree.put(name+"/inner", f)
	case 9:
		e.tree.put(strings.Replace(path.Dir(name), ".", "top", 1), f)
	case 10:
		e.tree[name] = file{f.mode, strings.ReplaceAll(f.data, "\n", "\r\n")}
	case 11:
		e.tree[name] = file{f.mode, strings.TrimSuffix(f.data, "\n")}
	default:
		e.editLines(name)
	}
}
