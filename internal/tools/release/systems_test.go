//go:build release

package main

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"
)

// It checks from source, tests included. `go vet` would first compile every library for each system.
func TestTypesOnOtherSystems(t *testing.T) {
	for _, system := range []string{"windows", "darwin"} {
		config := &packages.Config{
			Mode: packages.LoadAllSyntax, Dir: "../../..", Tests: true,
			Env: append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"),
		}
		all, err := packages.Load(config, "./...")
		if err != nil || len(all) == 0 {
			t.Fatalf("%s: loaded %d packages: %v", system, len(all), err)
		}
		for pkg := range packages.Postorder(all) {
			for _, err := range pkg.Errors {
				t.Errorf("%s: %v", system, err)
			}
		}
	}
}
