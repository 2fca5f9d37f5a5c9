package git

import (
	"errors"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
)

func TestTheDirectoryToTrustIsOneArgument(t *testing.T) {
	for said, want := range map[string]string{
		`/srv/app`:               `/srv/app`,
		`/srv/my app`:            `/srv/my app`,
		`'/srv/my app'`:          `/srv/my app`,
		`'/srv/it'\''s'\!' app'`: `/srv/it's! app`,
	} {
		err := notARepository(&Error{Stderr: "fatal: dubious\n\n\tgit config --global --add safe.directory " + said})
		hints := failure.Advice(err)
		if !errors.Is(err, ErrOtherOwner) || len(hints) != 1 {
			t.Fatalf("%s: %v, with %v", said, err, hints)
		}
		if argv := hints[0].Run[0].Argv; argv[len(argv)-1] != want {
			t.Errorf("%s gives %q", said, argv)
		}
	}
}
