package lock

import "golang.org/x/sys/windows"

const (
	noFollow = windows.O_FILE_FLAG_OPEN_REPARSE_POINT
	noBlock  = 0 // named pipes do not live in folders here
)
