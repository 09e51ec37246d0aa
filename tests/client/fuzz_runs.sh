#!/usr/bin/env bash
# Fuzzes packing and painting: with vector instructions under AddressSanitizer and
# UndefinedBehaviorSanitizer, without them under the same, and under ThreadSanitizer.
#
#   fuzz_runs.sh short      a fixed number of runs from a fixed seed, as CI does
#   fuzz_runs.sh SECONDS    that long for each build
#
# It works in $SKERRY_FUZZ_DIR, or build/fuzz, and saves an input that fails there.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=${SKERRY_FUZZ_DIR:-$root/build/fuzz}
length=${1:?give \"short\" or a number of seconds}
mkdir -p "$work"
cd "$work"

# Usage: fuzz NAME SHORT_RUNS FLAGS...
fuzz() {
    local name=runs_$1 limits=(-seed=1 "-runs=$2")
    shift 2
    [ "$length" = short ] || limits=("-max_total_time=$length")
    clang -O1 -g -Wall -Wextra -Werror -fno-strict-aliasing -fno-sanitize-recover=all -I "$root" \
        -fno-sanitize-coverage=trace-cmp "$@" -o "fuzz_$name" \
        -D_GNU_SOURCE "$root"/api/core/runs/*.c \
        "$root"/pipelines/values/{parallel,control_group,clock}.c "$root/tests/client/fuzz_runs.c"
    if "./fuzz_$name" "${limits[@]}" -max_len=256 -len_control=0 -artifact_prefix="$name-" \
        >"$name.log" 2>&1; then
        echo "$name: no finding. $(tail -n 1 "$name.log")"
    else
        tail -n 80 "$name.log"
        exit 1
    fi
}

fuzz vector 3000 -fsanitize=fuzzer,address,undefined
fuzz portable 1500 -fsanitize=fuzzer,address,undefined -DRUNS_PORTABLE
# The fuzzer's own counters are not atomic.
printf 'src:*/%s/*\n' runs values >uncounted.txt
fuzz threads 500 -fsanitize=fuzzer,thread -fsanitize-coverage-ignorelist=uncounted.txt
