#!/usr/bin/env bash
# llama.cpp's server and a very small model, for the test that talks to a real one.
set -euo pipefail
cd "$(dirname "$0")/../.."
if ! command -v llama-server >/dev/null && [ ! -x .tools/llama/bin/llama-server ]; then
  if ! command -v micromamba >/dev/null; then
    echo "Put llama-server or micromamba on PATH, or the test that needs llama.cpp will skip." >&2
    exit 0
  fi
  micromamba create --quiet --yes --prefix "$PWD/.tools/llama" --channel conda-forge 'llama.cpp=*=cpu*'
fi
[ -f .tools/small-model.gguf ] || .venv/bin/python scripts/small_model.py .tools/small-model.gguf
