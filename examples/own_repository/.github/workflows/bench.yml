# Builds the benchmark at a push and at the last measured commit before it, and
# fails if a kernel became slower.
# Runs of main are kept on the branch benchmark-runs, and the artifact "history" shows their trends.
# Set the repository variable CONTEND_GIT_URL, and CONTEND_GIT_TAG to the commit of Contend to use.
name: Kernel regressions

# Never add pull_request or pull_request_target: a fork's code would run on the GPU machine.
on:
  push:

permissions:
  contents: read

# A push cancels a run that still waits in its group, so each branch has its own. The newer run then
# covers the cancelled one's commits too. A runner takes one job at a time, so use one per machine.
concurrency:
  group: kernel-regressions-${{ github.ref }}
  cancel-in-progress: false

env:
  URL: ${{ vars.CONTEND_GIT_URL }}
  TAG: ${{ vars.CONTEND_GIT_TAG }}

jobs:
  measure:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    outputs:
      artifact: ${{ steps.upload.outputs.artifact-id }}
    env:
      # The baseline until a run has been kept: on main, the commit before the push; else main.
      FALLBACK: ${{ github.ref_name == 'main' && github.event.before || 'origin/main' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Build before and after
        run: |
          build() {
            git checkout --quiet --detach "$1" &&
              cmake -B build -DCONTEND_GIT_URL="$URL" -DCONTEND_GIT_TAG="$TAG" &&
              cmake --build build --parallel "$(nproc)"
          }
          before=$(bash .github/baseline.sh "$FALLBACK")
          echo "BEFORE=$before" >>"$GITHUB_ENV"
          if [ -n "$before" ] && build "$before"; then cp build/bench build/bench-before; fi
          build "$GITHUB_SHA"
          python3 -m venv build/venv
          build/venv/bin/pip install "git+$URL@$TAG"
      - name: Measure them in turn, and compare them
        run: |
          status=0
          if [ -e build/bench-before ]; then
            build/bench run --against build/bench-before --out results/run.json || status=$?
          fi
          if [ -e results/run.json ]; then
            build/venv/bin/contend-report compare-pairs results/run.json \
              --threshold 2 --format markdown >>"$GITHUB_STEP_SUMMARY"
            exit "$status"
          fi
          # Measured alone and kept, this commit becomes the next push's baseline.
          echo "No earlier commit could be compared with this one." >>"$GITHUB_STEP_SUMMARY"
          build/bench run --out results/run.json
          [ -z "$BEFORE" ] # fails if there was one, but it did not build or has other cases
      - name: Upload the result files
        id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: run
          path: results/

  # Also after a regression. Only this job may write to the repository, so it runs on a hosted
  # runner. It runs a script from Contend, so set CONTEND_GIT_TAG to a full commit hash.
  keep:
    needs: measure
    if: ${{ !cancelled() && needs.measure.outputs.artifact && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: run
          path: ${{ runner.temp }}/run
      - name: Add the run to the branch benchmark-runs
        run: |
          git clone --quiet --no-checkout "$URL" "$RUNNER_TEMP/contend"
          git -C "$RUNNER_TEMP/contend" checkout --quiet "$TAG"
          "$RUNNER_TEMP/contend/fleet/keep-runs.sh" "$RUNNER_TEMP/run"

  history:
    needs: keep
    if: ${{ !cancelled() && needs.keep.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          ref: benchmark-runs
          path: runs
          persist-credentials: false
      - name: Render the kept runs
        run: |
          python3 -m venv venv
          venv/bin/pip install "git+$URL@$TAG"
          # Status 1 means that a case failed. The page is written, and says so.
          venv/bin/contend-report render runs --out page || [ $? = 1 ]
      - uses: actions/upload-artifact@v6
        with:
          name: history
          path: page/
