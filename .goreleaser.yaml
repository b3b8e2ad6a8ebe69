version: 2
project_name: gd

before:
  hooks:
    # The programs take their version from the manifest, so a tag that disagrees would mislabel them.
    - >-
      git grep --quiet --fixed-strings '"version": "{{ if not .IsSnapshot }}{{ .Version }}"{{ end }}'
      -- assets/plugin/.claude-plugin/plugin.json

builds:
  - &build
    id: gd
    main: ./cmd/gd
    binary: bin/gd
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: gd-hook
    main: ./cmd/gd-hook
    binary: bin/gd-hook

# An archive is the ready plugin, with the programs in its bin/.
archives:
  - name_template: "gd_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: gated-downshift
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README*
      - {src: assets/plugin/.claude-plugin/plugin.json, dst: .claude-plugin/plugin.json}
      - {src: assets/plugin/bin/gated-downshift, dst: bin/gated-downshift}
      - {src: assets/plugin/hooks/hooks.json, dst: hooks/hooks.json}
      - {src: assets/plugin/agents, dst: agents}
      - {src: assets/plugin/skills, dst: skills}

checksum:
  name_template: checksums.txt

release:
  draft: true
