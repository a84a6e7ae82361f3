# Hooks for pre-commit and prek. turngate reads the index itself, so they pass it no file names.
- id: turngate
  name: turngate
  description: Run the checks of checks.toml on what is staged, with a turngate built from this repository.
  entry: turngate run --staged
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]

- id: turngate-system
  name: turngate
  description: Run the checks of checks.toml on what is staged, with the turngate on PATH.
  entry: turngate run --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]

- id: turngate-push
  name: turngate
  description: Run the checks of checks.toml that are on at a push, with the turngate on PATH.
  entry: turngate run --push
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-push]
