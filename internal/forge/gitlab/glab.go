package gitlab

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// glabLogin is a host's entry in the settings of glab, GitLab's own tool.
type glabLogin struct {
	// Token is empty if it is in a keyring. It is a node as glab may write it with the tag !!null.
	Token       yaml.Node `yaml:"token"`
	OAuth       string    `yaml:"is_oauth2"`
	APIProtocol string    `yaml:"api_protocol"`
	APIHost     string    `yaml:"api_host"`
	SSHHost     string    `yaml:"ssh_host"`
	Subfolder   string    `yaml:"subfolder"`

	host string
	web  url.URL
}

// findLogin returns the entry that has the given host for git or for its API, or nil.
func findLogin(host string) (*glabLogin, error) {
	logins, err := readLogins()
	for _, name := range slices.Sorted(maps.Keys(logins)) {
		login := logins[name]
		site := cmp.Or(login.APIProtocol, "https") + "://" + cmp.Or(login.APIHost, name) + "/" + login.Subfolder
		web, ok := forge.ParseSite(site)
		if _, named := forge.SiteAt(host, name, login.SSHHost); ok && (named || web.Host == host) {
			login.host, login.web = name, web
			return &login, nil
		}
	}
	return nil, err
}

// CheckLogins says why glab's settings cannot be read, if they cannot.
func CheckLogins() error {
	_, err := readLogins()
	return err
}

func readLogins() (map[string]glabLogin, error) {
	for _, dir := range settingsDirs() {
		path := filepath.Join(dir, "config.yml")
		text, err := textfile.Read(path, textfile.MaxSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var settings struct{ Hosts map[string]glabLogin }
		if err == nil && yaml.Unmarshal([]byte(text), &settings) != nil {
			return nil, fmt.Errorf("%s is not YAML as glab writes it", path) // the parser's words may quote a token
		}
		return settings.Hosts, err
	}
	return nil, nil
}

// settingsDirs returns no relative path, which would let a repository name hosts.
func settingsDirs() []string {
	dirs := []string{os.Getenv("GLAB_CONFIG_DIR")}
	if dirs[0] == "" {
		home, _ := os.UserHomeDir()
		native, _ := os.UserConfigDir()
		dirs = []string{
			filepath.Join(home, ".config", "glab-cli"),
			filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "glab-cli"),
			filepath.Join(native, "glab-cli"),
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}
