package git

import (
	"context"
	"fmt"
	"os"
)

// Version is a git release.
type Version struct{ Major, Minor int }

// AtLeast reports whether v is the given release or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// InstalledVersion asks the git on PATH for its release.
func InstalledVersion(ctx context.Context) (Version, error) {
	var v Version
	out, err := (&Repo{env: os.Environ()}).Output(ctx, "version")
	if err != nil {
		return v, err
	}
	if _, err := fmt.Sscanf(out, "git version %d.%d", &v.Major, &v.Minor); err != nil {
		return v, fmt.Errorf("read git's version: %w", err)
	}
	return v, nil
}
