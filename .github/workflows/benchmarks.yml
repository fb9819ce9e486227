name: Benchmarks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  track:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    # One at a time, since each run pushes to the same branch.
    concurrency: benchmark-history
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask bench --output "$RUNNER_TEMP/bench.json"
      - name: Start the history's branch if there is none
        run: |
          if ! git ls-remote --exit-code --heads origin gh-pages; then
            start=$(git -c user.name=github-actions -c user.email=github-actions@github.com \
              commit-tree -m "Start the benchmark history" "$(git mktree </dev/null)")
            git push origin "$start:refs/heads/gh-pages"
          fi
      - uses: benchmark-action/github-action-benchmark@v1
        with:
          tool: customSmallerIsBetter
          output-file-path: ${{ runner.temp }}/bench.json
          github-token: ${{ secrets.GITHUB_TOKEN }}
          auto-push: true
          # Shared runners differ widely in speed, so times only raise a comment.
          alert-threshold: 200%
          comment-on-alert: true

  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency:
      group: benchmark-check-${{ github.ref }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v5
        with:
          # The merge commit that is checked out, and its parents. The first is the base branch.
          fetch-depth: 2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: sudo apt-get update && sudo apt-get install --yes valgrind
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask bench --check HEAD^
