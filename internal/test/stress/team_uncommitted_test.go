package stress

import (
	"os"
	"path/filepath"
	"strings"
)

// leaveUncommitted gives a person staged, unstaged and untracked work, in rows of the table that no turn has.
// The function that it returns checks that a command has kept each as it was, and takes them away.
func (w *world) leaveUncommitted(p *person) (check func()) {
	w.tell("%s has uncommitted changes", p.name)
	w.write(p, tableFile, strings.Replace(w.read(p, tableFile), "row 38:", "row 38:staged", 1))
	w.look(p, "add", tableFile)
	w.write(p, tableFile, strings.Replace(w.read(p, tableFile), "row 39:", "row 39:unstaged", 1))
	w.write(p, "untracked", "mine\n")
	return func() {
		staged := strings.Replace(w.look(p, "show", "HEAD:"+tableFile), "row 38:\n", "row 38:staged\n", 1)
		file := strings.Replace(staged, "row 39:\n", "row 39:unstaged\n", 1) + "\n"
		state := w.look(p, "status", "--porcelain")
		kept := w.look(p, "show", ":"+tableFile) == staged && w.read(p, tableFile) == file
		if state != "MM table\n?? untracked" || !kept {
			w.fail("uncommitted changes differ", "%s\n%s", state, w.look(p, "diff", "-U0", "HEAD"))
		}
		w.look(p, "checkout", "-q", "HEAD", "--", tableFile)
		w.must(os.Remove(filepath.Join(p.dir, "untracked")))
	}
}
