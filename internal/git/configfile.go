package git

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// `git config` changes one key a call, and rewrites the whole file each time. For the records of a
// thousand branches that takes many seconds, so this file makes many changes to branches at once.
// It takes git's own lock, and leaves to git whatever is not laid out as git itself writes it.

var errUnusualConfig = errors.New("the config is not laid out as git writes it")

func (r *Repo) changeBranchConfig(changes []ConfigChange) (err error) {
	path, err := filepath.EvalSymlinks(filepath.Join(r.CommonDir, "config"))
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	lock, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	err = cmp.Or(copyEdited(lock, path, changes), lock.Chmod(info.Mode().Perm()), lock.Sync(), lock.Close())
	if err == nil {
		err = os.Rename(lock.Name(), path)
	}
	if err != nil {
		_ = os.Remove(lock.Name()) // git would report one that stays
	}
	return err
}

func copyEdited(to *os.File, path string, changes []ConfigChange) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited, err := editBranchConfig(string(text), changes)
	if err == nil {
		_, err = to.WriteString(edited)
	}
	return err
}

// configSection is a header and the lines under it. The lines before the first header have none.
type configSection struct {
	header  string
	lines   []string
	touched bool
}

// editBranchConfig returns a config file's text with some keys of branches changed.
func editBranchConfig(text string, changes []ConfigChange) (string, error) {
	sections, err := splitConfig(text)
	if err != nil {
		return "", err
	}
	byHeader := map[string][]*configSection{}
	for _, s := range sections {
		byHeader[s.header] = append(byHeader[s.header], s)
	}
	for _, c := range changes {
		rest, ofBranch := strings.CutPrefix(c.Key, "branch.")
		dot := strings.LastIndexByte(rest, '.')
		if !ofBranch || dot < 0 ||
			strings.ContainsAny(rest+c.New, "\"\\\n\t\r#;") || strings.TrimSpace(c.New) != c.New {
			return "", errUnusualConfig
		}
		header, name := `[branch "`+rest[:dot]+`"]`, rest[dot+1:]
		for _, s := range byHeader[header] {
			s.unset(name)
		}
		if c.New == "" {
			continue
		}
		if byHeader[header] == nil {
			byHeader[header] = []*configSection{{header: header}}
			sections = append(sections, byHeader[header]...)
		}
		last := byHeader[header][len(byHeader[header])-1]
		last.lines = append(last.lines, "\t"+name+" = "+c.New)
	}
	var out strings.Builder
	for _, s := range sections {
		if s.header != "" && (len(s.lines) > 0 || !s.touched) {
			out.WriteString(s.header + "\n")
		}
		for _, line := range s.lines {
			out.WriteString(line + "\n")
		}
	}
	return out.String(), nil
}

func splitConfig(text string) ([]*configSection, error) {
	sections := []*configSection{{}}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		isHeader := strings.HasPrefix(strings.TrimSpace(line), "[")
		isAsGitWrites := strings.HasPrefix(line, `[branch "`) && strings.HasSuffix(line, `"]`)
		isOddBranch := strings.Contains(strings.ToLower(line), "[branch") && !isAsGitWrites
		switch last := sections[len(sections)-1]; {
		case strings.HasSuffix(strings.TrimSpace(line), `\`), isOddBranch:
			return nil, errUnusualConfig
		case isHeader:
			sections = append(sections, &configSection{header: line})
		default:
			last.lines = append(last.lines, line)
		}
	}
	return sections, nil
}

func (s *configSection) unset(name string) {
	s.touched = true
	s.lines = slices.DeleteFunc(s.lines, func(line string) bool {
		key, _, _ := strings.Cut(line, "=")
		return strings.EqualFold(strings.TrimSpace(key), name)
	})
}
