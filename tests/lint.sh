#!/usr/bin/env bash
# Usage: lint.sh LINTER [BUILD FOLDER]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() { find server api pipelines shaders tests -type f -name "$1" -not -path '*/build/*'; }

case $1 in
clang-format)
    files '*.[ch]' | xargs clang-format --dry-run --Werror
    ;;
clang-tidy)
    files '*.c' | xargs -n 8 -P "$(nproc)" clang-tidy --quiet -p "${2:-build}" 2>&1 |
        sed '/ generated\.$/d'
    ;;
flake8)
    files '*.py' | xargs flake8
    ;;
mypy)
    mypy --cache-dir "${2:-build}/mypy" --ignore-missing-imports --disallow-untyped-defs \
        --follow-imports silent api/python/skerry tests/bench
    ;;
shellcheck)
    files '*.sh' | xargs shellcheck run .ci/run
    ;;
*)
    echo "lint.sh: there is no linter '$1'" >&2
    exit 2
    ;;
esac
