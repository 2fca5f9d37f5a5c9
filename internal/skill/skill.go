// Package skill owns the page that teaches coding agents git-zerg, in the Agent Skills format.
package skill

import (
	_ "embed" // for the page
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

//go:embed SKILL.md
var page string

// Page returns the text of SKILL.md.
func Page() string { return page }

// UsualFolders lists where agents look for a user's skills: the folder that
// several of them share, and Claude Code's own if that is in use.
func UsualFolders() ([]string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, failure.Usage.Errorf("cannot tell your home folder: %w", err).Hint("name the folder for skills")
	}
	folders := []string{filepath.Join(home, ".agents", "skills")}
	if _, err := os.Stat(filepath.Join(home, ".claude")); err == nil {
		folders = append(folders, filepath.Join(home, ".claude", "skills"))
	}
	return folders, nil
}

// Installed is a copy of the page.
type Installed struct {
	Path string `json:"path"`
	// Replaced is where the other text that stood there is now, if there was any.
	Replaced string `json:"replaced,omitempty"`
}

// Install writes the page into a folder of skills. Other text in its place may be the user's own, and is kept beside it.
func Install(folder string) (Installed, error) {
	done := Installed{Path: filepath.Join(folder, "git-zerg", "SKILL.md")}
	old, err := os.ReadFile(done.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(done.Path), 0o777)
	case err == nil && string(old) != page:
		done.Replaced = done.Path + ".old"
		err = textfile.Write(done.Replaced, string(old), 0o644)
	}
	if err == nil {
		err = textfile.Write(done.Path, page, 0o644)
	}
	if err != nil {
		return done, failure.Failed.Errorf("cannot install the skill: %w", err).Hint("name a folder that you may write to")
	}
	return done, nil
}
