# Measures a self-hosted runner's GPUs, compares with results/, keeps the run on the branch
# benchmark-runs, and publishes the page with the history of those runs.
# docs/fleet.md says how to set it up.
name: GPU regressions

# Never add pull_request or pull_request_target: a fork's code would run on the GPU machine.
on:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * 1" # Drivers change even when the code does not.
  workflow_dispatch:

permissions:
  contents: read

# A new run cancels one that still waits in its group, so each branch has its own. A runner takes one
# job at a time, so use one per machine.
concurrency:
  group: gpu-regressions-${{ github.ref }}
  cancel-in-progress: false

jobs:
  measure:
    # Without this, a repository that has no such runner would queue a job for every push.
    if: vars.CONTEND_GPU_RUNNER == 'true'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 90
    outputs:
      artifact: ${{ steps.upload.outputs.artifact-id }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Measure, and compare with results/
        run: |
          ./run_all.sh --device all --baseline results --strict \
            --format markdown --out "$RUNNER_TEMP/run" >>"$GITHUB_STEP_SUMMARY"
      - name: Upload the result files
        id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: run
          path: ${{ runner.temp }}/run/**/*.json*

  # Also after a regression, which is when the history is most needed. Only this job may write to
  # the repository, so it runs on a hosted runner and installs nothing.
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
        run: fleet/keep-runs.sh "$RUNNER_TEMP/run"

  publish:
    needs: keep
    if: ${{ !cancelled() && needs.keep.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          ref: benchmark-runs
          path: runs
          persist-credentials: false
      - name: Render the kept runs beside the published ones
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install .
          # Status 1 means that a case failed. The page is written, and says so.
          "$RUNNER_TEMP/venv/bin/contend-report" render results runs --out site || [ $? = 1 ]
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
