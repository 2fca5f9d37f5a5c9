package prengine_test

import (
	"os"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestMain(m *testing.M) { os.Exit(gittest.MainIsolated(m)) }
