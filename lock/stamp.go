package lock

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// stamp is the contents of a marker: "pid:timestamp", in Unix seconds. The pid
// is for messages only: pids are recycled, so it is never probed or signalled.
type stamp struct {
	pid  int
	time time.Time
	ours bool // written by this package, not by ZERG
}

const (
	maxPID        = 4194304
	maxClockSkew  = 24 * time.Hour
	maxStampBytes = 256
	ourDecimals   = 9 // ZERG prints a float64, which has at most seven
)

func formatStamp(pid int, now time.Time) string {
	return fmt.Sprintf("%d:%d.%0*d", pid, now.Unix(), ourDecimals, now.Nanosecond())
}

// parseStamp reports false if text is corrupt.
func parseStamp(text string, now time.Time) (stamp, bool) {
	pidText, timeText, _ := strings.Cut(strings.TrimSpace(text), ":")
	pid, pidErr := strconv.Atoi(pidText)
	seconds, timeErr := strconv.ParseFloat(timeText, 64)
	if pidErr != nil || timeErr != nil || len(text) > maxStampBytes {
		return stamp{}, false
	}
	// NaN fails every comparison, and so is out of bounds.
	inBounds := pid >= 1 && pid <= maxPID && seconds > 0 && seconds <= float64(now.Add(maxClockSkew).Unix())
	if !inBounds {
		return stamp{}, false
	}
	_, decimals, _ := strings.Cut(timeText, ".")
	return stamp{
		pid:  pid,
		time: time.UnixMicro(int64(seconds * 1e6)),
		ours: len(decimals) == ourDecimals && strings.Trim(decimals, "0123456789") == "",
	}, true
}
