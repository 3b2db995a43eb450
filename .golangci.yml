version: "2"

linters:
  default: standard
  exclusions:
    presets:
      - std-error-handling # closing, removing and printing

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
