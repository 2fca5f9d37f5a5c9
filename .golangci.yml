version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # As with Close: the feature is free even if it fails.
      exclude-functions: ["(*github.com/git-zerg/git-zerg/lock.Lock).Release"]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
