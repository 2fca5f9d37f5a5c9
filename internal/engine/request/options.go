package request

import (
	"encoding/json"

	"github.com/git-zerg/git-zerg/internal/git"
)

// Engine is what runs the rebase script. Both give the same commits.
type Engine string

// The engines. Without one, zerg.engine decides, and then EngineMemory.
const (
	EngineMemory Engine = "memory" // in memory, with no checkout
	EngineGit    Engine = "git"    // `git rebase -i` in a temporary work tree
)

// Switch turns on or off something that git config otherwise decides.
type Switch int

// The positions of a Switch.
const (
	FromConfig Switch = iota
	On
	Off
)

// IsOn reads a switch that a key of git's own config stands behind.
func (s Switch) IsOn(config git.Config, key string) (bool, error) {
	if s == FromConfig {
		return config.Bool(key, false)
	}
	return s == On, nil
}

// IsOnBySetting is IsOn for one of our settings.
func (s Switch) IsOnBySetting(config git.Config, name string, fallback bool) (bool, error) {
	if s == FromConfig {
		return config.BoolSetting(name, fallback)
	}
	return s == On, nil
}

// Options decide what an operation makes, whatever its command. history.Options explains each.
type Options struct {
	Base       string   `json:"-"` // see storedOptions
	BaseRemote string   `json:"baseRemote,omitempty"`
	ToBranch   string   `json:"-"`
	Engine     Engine   `json:"engine,omitempty"`
	Exec       []string `json:"exec,omitempty"`
	Linear     Switch   `json:"linear,omitempty"`
	FollowUps  Switch   `json:"followUps,omitempty"`
	UpdateRefs Switch   `json:"updateRefs,omitempty"`
	Sign       Switch   `json:"sign,omitempty"`
	SigningKey string   `json:"signingKey,omitempty"`
	NoVerify   bool     `json:"noVerify,omitempty"`
	WorkTrees  Switch   `json:"workTrees,omitempty"`

	// These hold for the first run only, and are not stored.
	Interactive bool   `json:"-"`
	SaveScript  string `json:"-"`
	WillPush    bool   `json:"-"`
}

// WithoutPlanOptions clears what applies only to the plan of a single branch.
func (o Options) WithoutPlanOptions() Options {
	o.Interactive, o.Exec, o.SaveScript, o.ToBranch = false, nil, "", ""
	return o
}

// storedOptions keeps the names of branches byte for byte.
type storedOptions struct {
	Base     git.Name `json:"base,omitempty"`
	ToBranch git.Name `json:"toBranch,omitempty"`
	plainOptions
}

type plainOptions Options

// MarshalJSON writes the options that outlive a pause.
func (o Options) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedOptions{git.Name(o.Base), git.Name(o.ToBranch), plainOptions(o)})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (o *Options) UnmarshalJSON(data []byte) error {
	var stored storedOptions
	err := json.Unmarshal(data, &stored)
	*o = Options(stored.plainOptions)
	o.Base, o.ToBranch = string(stored.Base), string(stored.ToBranch)
	return err
}
