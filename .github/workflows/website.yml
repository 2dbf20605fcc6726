# Publishes the course on GitHub Pages when you start it by hand. docs/website.md has the steps.
name: website

on:
  workflow_dispatch:
    inputs:
      solutions:
        description: Publish the solutions too
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # The image has Node.js and conda. GitHub sets CI=true, with which make installs the other packages.
      - run: make site HANDOUT=${{ inputs.solutions && '0' || '1' }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
