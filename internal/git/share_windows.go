package git

import (
	"io/fs"
	"os"
)

// setAccess has nothing to do: a new file inherits its folder's access list.
func setAccess(*os.File, fs.FileInfo, fs.FileInfo, fs.FileMode) {}
