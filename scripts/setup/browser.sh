#!/usr/bin/env bash
# Chromium for the browser tests, and pdftotext to read PDF reports back.
set -euo pipefail
command -v chromium >/dev/null && command -v pdftotext >/dev/null && exit 0
if ! command -v apt-get >/dev/null; then
  echo "Put chromium and pdftotext (Poppler) on PATH, or the tests that need them will skip." >&2
  exit 0
fi
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium poppler-utils fonts-dejavu-core >/dev/null
