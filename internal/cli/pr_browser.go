package cli

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
)

const codeNoBrowser advice.Code = "browserNotOpened"

// browse opens a page. The work is done by now, so a failure is only a warning.
func browse(p *show.Printer, url string) {
	// The address is the server's, and an opener would as gladly run a local file.
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		p.Notify(codeNoBrowser.Noticef("not opening %q, which is no web address", url))
		return
	}
	cmd := browserCommand(url)
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	select {
	case err := <-done:
		if err != nil {
			p.Notify(codeNoBrowser.Noticef("could not open a browser: %v; name one in BROWSER", err))
		}
	case <-time.After(2 * time.Second): // a browser that was not yet running stays until it is closed
	}
}

func browserCommand(url string) *exec.Cmd {
	browser := cmp.Or(os.Getenv("GH_BROWSER"), os.Getenv("BROWSER"))
	if _, err := exec.LookPath(browser); err == nil {
		return exec.Command(browser, url)
	}
	switch {
	case browser != "": // a command line
		return exec.Command("sh", "-c", browser+` "$@"`, browser, url)
	case runtime.GOOS == "darwin":
		return exec.Command("open", url)
	case runtime.GOOS == "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	return exec.Command("xdg-open", url)
}
