# Builds and tries the installers of all three systems. A version tag also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: python:3.11-bookworm # the app runs on the C library that it was built with, or a newer one
      options: --privileged # the check mounts, and cuts off the network
    steps:
      - uses: actions/checkout@v5
      - name: Match the tag with the version
        if: github.ref_type == 'tag'
        run: grep -F "VERSION = \"${GITHUB_REF_NAME#v}\"" gpu_desktop/base/about.py
      - run: packaging/build linux
      - run: packaging/check linux
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.deb
            dist/*.tar.gz
          if-no-files-found: error

  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: choco install nsis --version 3.11 --yes --no-progress
      - run: python packaging/build windows
      - name: Install, self-test and uninstall
        run: |
          Start-Process -Wait (Get-Item dist/*-setup.exe).FullName /S
          $folder = "$env:LOCALAPPDATA/Programs/GPU Desktop"
          $test = Start-Process -Wait -PassThru "$folder/GPU Desktop.exe" "--self-test results"
          Get-Content results/self-test.log
          if ($test.ExitCode) { throw "The self-test failed." }
          & "$folder/gpu-desktop.exe" --version
          Start-Process -Wait "$folder/Uninstall.exe" /S
          if (Test-Path "$folder/_internal") { throw "Uninstalling left files." }
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*-setup.exe
          if-no-files-found: error

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/build macos
      - name: Self-test the app in the disk image
        run: |
          hdiutil attach -readonly -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          codesign --verify --deep "$RUNNER_TEMP/image/GPU Desktop.app"
          "$RUNNER_TEMP/image/GPU Desktop.app/Contents/MacOS/gpu-desktop" --self-test
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*.dmg
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- gpu-desktop* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
