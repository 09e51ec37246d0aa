#!/usr/bin/env bash
# Usage: install.sh
# Builds a clone of the last commit with plain CMake, installs it and packs it, removes the clone,
# and smoke-tests both the installed program and the one in the .deb.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
daemon=
trap '[[ -z $daemon ]] || kill "$daemon"; rm -rf "$work"' EXIT
cd "$work"

fail() { echo "install: $*" >&2 && exit 1; }

smoke_test() {
    : >log
    "$1" --listen "unix:$work/socket" 2>>log &
    daemon=$!
    until grep -q 'listening on' log; do
        kill -0 "$daemon" || fail "$1 did not start: $(cat log)"
        sleep 0.2
    done
    "$root/tests/smoke.sh" "unix:$work/socket"
    kill "$daemon"
    wait "$daemon"
    daemon=
}

if [[ ! -e $root/.git ]]; then
    echo "install: skipped, since this is not a git checkout"
    exit 77
fi
git clone --quiet --depth 1 "file://$root" clone
cmake -S clone -B clone/build >/dev/null
grep -q '^CMAKE_BUILD_TYPE:STRING=Release$' clone/build/CMakeCache.txt || fail "not optimised"
cmake --build clone/build --parallel "$(nproc)" --target skerry skerry_library >/dev/null
cmake --install clone/build --prefix "$work/prefix" >/dev/null
cpack --config clone/build/CPackConfig.cmake -B packed >/dev/null
rm -rf clone

depends=$(dpkg-deb --field packed/skerry_*.deb Depends)
echo "Depends: $depends"
for library in libvulkan1 libmicrohttpd libcjson libpng libtiff libjpeg libzstd; do
    [[ $depends == *$library* ]] || fail "the package does not depend on $library"
done
dpkg-deb --extract packed/skerry_*.deb unpacked
[[ -e unpacked/usr/include/skerry.h && $(find unpacked -name libskerry.so) ]] ||
    fail "the package lacks the library"

smoke_test prefix/bin/skerry
smoke_test unpacked/usr/bin/skerry
