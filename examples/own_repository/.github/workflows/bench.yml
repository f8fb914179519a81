# Builds the benchmark before and after a push, and fails if a kernel became slower.
# Set the repository variable CONTEND_GIT_URL, and CONTEND_GIT_TAG to the commit of Contend to use.
name: Kernel regressions

# Never add pull_request or pull_request_target: a fork's code would run on the GPU machine.
on:
  push:

permissions:
  contents: read

# One at a time, since two runs on one machine would slow each other.
concurrency:
  group: kernel-regressions
  cancel-in-progress: false

jobs:
  measure:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    env:
      URL: ${{ vars.CONTEND_GIT_URL }}
      TAG: ${{ vars.CONTEND_GIT_TAG }}
      # On main, what the push replaced. On any other branch, main.
      BEFORE: ${{ github.ref_name == 'main' && github.event.before || 'origin/main' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Build before and after
        run: |
          for revision in "$BEFORE" "$GITHUB_SHA"; do
            if [ -e build/bench ]; then cp build/bench build/bench-before; fi
            git checkout --quiet --detach "$revision"
            cmake -B build -DCONTEND_GIT_URL="$URL" -DCONTEND_GIT_TAG="$TAG"
            cmake --build build --parallel "$(nproc)"
          done
          python3 -m venv build/venv
          build/venv/bin/pip install "git+$URL@$TAG"
      - name: Measure them in turn, and judge the pairs
        run: |
          status=0
          build/bench run --against build/bench-before --out results/run.json || status=$?
          build/venv/bin/contend-report compare-pairs results/run.json \
            --threshold 2 --format markdown >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
      - name: Keep the result files
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: run
          path: results/
