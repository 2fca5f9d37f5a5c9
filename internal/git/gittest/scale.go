package gittest

import (
	"os"
	"strconv"
)

// Scale multiplies a count of seeds or trials by ZERG_TEST_SCALE, for a longer run.
func Scale(count int) int {
	factor, _ := strconv.Atoi(os.Getenv("ZERG_TEST_SCALE"))
	return count * max(factor, 1)
}
