#!/usr/bin/env bash
# Postgres, Redis and SeaweedFS, for scripts/local_cluster.py and the tests of a cluster.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH="$PATH:$PWD/.tools/cluster/bin"
wanted=()
command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || wanted+=(postgresql)
command -v redis-server >/dev/null || wanted+=(redis-server)
command -v weed >/dev/null || wanted+=(seaweedfs)
[ ${#wanted[@]} -gt 0 ] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "Install ${wanted[*]}, or put micromamba on PATH. Without them the cluster's tests skip." >&2
  exit 0
fi
verb=create
[ ! -d .tools/cluster/conda-meta ] || verb=install
micromamba "$verb" --quiet --yes --prefix "$PWD/.tools/cluster" --channel conda-forge "${wanted[@]}"
