version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    depguard:
      # Imports run one way: app -> ui -> engine -> engine/internal/* -> engine/report.
      rules:
        engine-has-no-window:
          files: ["**/engine/**", "**/resources/**", "**/app/radlabel-cli/**"]
          deny:
            - { pkg: fyne.io, desc: only the window links Fyne and OpenGL }
            - { pkg: radlabel/ui, desc: imports run from ui to engine }
        internals-stay-below-engine:
          files: ["**/engine/internal/**", "**/resources/**", "!**/engine/internal/scorecard/**"]
          deny:
            - { pkg: radlabel/engine$, desc: imports run from engine to its internal packages }
        report-is-plain:
          files: ["**/engine/report/**"]
          list-mode: strict
          allow: [$gostd]
        widgets-take-plain-data:
          files: ["**/ui/internal/**"]
          deny:
            - { pkg: radlabel/engine$, desc: widgets take plain data and call back }
        workbooks-in-sheet:
          files: ["$all", "!$test", "!**/engine/internal/sheet/**", "!**/packaging/**"]
          deny:
            - { pkg: github.com/xuri/excelize, desc: only engine/internal/sheet reads and writes workbooks }
        sql-in-project:
          files: ["$all", "!$test", "!**/engine/internal/project/**"]
          deny:
            - { pkg: database/sql, desc: only engine/internal/project holds SQL }
            - { pkg: modernc.org/sqlite, desc: only engine/internal/project holds SQL }
        offline:
          files: ["$all", "!$test", "!**/engine/internal/hub/**"]
          deny:
            - { pkg: net/http, desc: "only engine/internal/hub goes online, and only when asked" }
        our-back-ends-only:
          deny:
            - { pkg: github.com/gomlx/gomlx/backends/default, desc: "it links XLA, which downloads plug-ins" }
            - { pkg: github.com/gomlx/gomlx/backends/simplego, desc: "it is too slow; use engine/internal/device" }
    gocognit:
      min-complexity: 25
    modernize:
      disable: [embedlit] # naming an embedded Span in a literal reads better than its bare fields
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005 wants errors as lower-case fragments; ours are whole sentences, shown to people as they are.
      checks: [all, -ST1005]

  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [revive], text: "^error-strings:" }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [radlabel]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
