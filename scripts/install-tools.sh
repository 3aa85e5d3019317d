#!/usr/bin/env bash
# Installs Terraform, OpenTofu and the azurerm 4 provider from conda-forge into .tools/, for the tests.
set -euo pipefail
prefix="$(cd "$(dirname "$0")/.." && pwd)/.tools/conda"
[ -e "$prefix/ready" ] && exit 0

installer=$(command -v micromamba || command -v mamba || command -v conda || true)
if [ -z "$installer" ]; then
  echo "Terraform and OpenTofu are installed with micromamba, mamba or conda, and none was found." >&2
  [ -n "${CI:-}" ] && exit 1
  echo "The tests that need them will be skipped." >&2
  exit 0
fi

rm -rf "$prefix"
"$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
  'terraform>=1.11' 'opentofu>=1.11' 'terraform-provider-azurerm=4.74'
touch "$prefix/ready"
