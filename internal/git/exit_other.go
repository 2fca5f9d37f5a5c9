//go:build !linux

package git

import "os"

func awaitExit(*os.Process) {}
