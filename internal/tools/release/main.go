// Command release makes what ships beside the binary: man pages, completion
// scripts, the flag reference and the archives. The Makefile runs it from the
// top of the repository.
//
//	release share DIR                    write the man pages and completions below DIR
//	release reference FILE               write the flag reference
//	release dist DIR VERSION OS/ARCH...  write the archives and their checksums
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/cli"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "share":
		return writeShare(args[1])
	case len(args) == 2 && args[0] == "reference":
		return os.WriteFile(args[1], []byte(reference(cli.Commands())), 0o666)
	case len(args) > 3 && args[0] == "dist":
		return dist(args[1], args[2], args[3:])
	}
	return errors.New("usage: release share DIR | reference FILE | dist DIR VERSION OS/ARCH [OS/ARCH...]")
}

// file is a file of an installation. Its path is below the prefix, with slashes.
type file struct {
	path string
	mode os.FileMode
	data []byte
}

// shareFiles returns the files at the paths where man and the shells look.
func shareFiles() ([]file, error) {
	var files []file
	for _, cmd := range documented(cli.Commands()) {
		files = append(files, file{"share/man/man1/" + pageName(cmd) + ".1", 0o644, []byte(manPage(cmd))})
	}
	for _, completion := range []struct{ shell, path string }{
		{"bash", "share/bash-completion/completions/git-zerg"},
		{"zsh", "share/zsh/site-functions/_git-zerg"},
		{"fish", "share/fish/vendor_conf.d/git-zerg.fish"},
	} {
		script, err := cli.CompletionScript(completion.shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{completion.path, 0o644, []byte(script)})
	}
	return files, nil
}

func writeShare(dir string) error {
	files, err := shareFiles()
	if err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(dir, f.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.data, f.mode); err != nil {
			return err
		}
	}
	return nil
}
