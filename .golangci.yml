version: "2"

linters:
  default: standard
  enable:
    - gocognit
    - lll
  settings:
    gocognit:
      min-complexity: 25
    lll:
      line-length: 120
  exclusions:
    presets:
      - std-error-handling # closing, removing and printing

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
