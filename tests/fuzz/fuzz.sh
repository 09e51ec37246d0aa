#!/usr/bin/env bash
# Fuzzes the readers under AddressSanitizer and UndefinedBehaviorSanitizer.
#
#   fuzz.sh short [READER...]     a fixed number of runs from a fixed seed, as CI does
#   fuzz.sh SECONDS [READER...]   that long for each reader, building on earlier long runs
#
# It works in $SKERRY_FUZZ_DIR, or build/fuzz. An input that fails is saved under findings/ there;
# to see it fail again, give it as the argument of fuzz_READER.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=${SKERRY_FUZZ_DIR:-$here/../../build/fuzz}
length=${1:?give \"short\" or a number of seconds}
shift

mkdir -p "$work/findings"
cd "$work"
cmake -S "$here" -B . -DCMAKE_C_COMPILER=clang >/dev/null
cmake --build . --parallel "$(nproc)" >build.log 2>&1 || { cat build.log; exit 1; }
PYTHONPATH=$here/../support /usr/bin/python3 "$here/seeds.py" seeds
[ $# -gt 0 ] || { cd seeds && set -- * && cd ..; }

status=0
TIMEFORMAT='%0U s of user and %0S s of system time'
for reader in "$@"; do
    if [ "$length" = short ]; then
        corpus=short/$reader
        rm -rf "$corpus"
        flags=(-seed=1 -runs=10000)
    else
        corpus=corpus/$reader
        flags=("-max_total_time=$length")
    fi
    mkdir -p "$corpus"
    if { time "./fuzz_$reader" "${flags[@]}" -max_len=4096 -timeout=60 -print_final_stats=1 \
        -dict="$here/words.dict" -artifact_prefix="findings/$reader-" \
        "$corpus" "seeds/$reader"; } >"$reader.log" 2>&1; then
        runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$reader.log")
        echo "$reader: no finding in $runs runs, $(tail -n 1 "$reader.log")"
    else
        tail -n 80 "$reader.log"
        echo "$reader: FAILED; the input is in $PWD/findings"
        status=1
    fi
done
exit $status
