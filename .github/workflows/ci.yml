name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  core:
    name: Lint and pytest
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # Debian packages both Chromium and Firefox ESR; Ubuntu has neither outside snap.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: .ci/lint
      - run: .ci/test --ignore tests/page

  page:
    name: Playwright
    needs: core
    runs-on: ubuntu-latest
    timeout-minutes: 20
    container: python:3.14-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: .ci/test tests/page

  lowest:
    name: Lowest declared versions
    runs-on: ubuntu-latest
    timeout-minutes: 20
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: python .ci/lowest.py > /tmp/lowest.txt
      # The page ships the installed readers, so one test of it runs here too.
      - run: .ci/test tests/core tests/test_compatibility.py tests/page/views/test_document_files.py
        env:
          PIP_CONSTRAINT: /tmp/lowest.txt

  build:
    name: Build the site
    needs: [page, lowest]
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pip install '.[deep]'
      - run: hallu models
      - run: hallu build _site --deep
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site

  publish:
    name: Publish to Pages
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    # The only job that can write runs none of the project's code.
    permissions:
      pages: write
      id-token: write
    concurrency:
      group: pages
      cancel-in-progress: false
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
