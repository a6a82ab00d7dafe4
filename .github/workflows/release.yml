# Not yet tested. It builds and checks a release's files and keeps them with the run. It publishes nothing.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  dist:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests make bare roots, which takes namespaces.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: make test-dist
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: dist}
