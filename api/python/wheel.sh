#!/usr/bin/env bash
# Usage: wheel.sh LIBSKERRY FOLDER
#
# Makes a wheel in FOLDER around a built libskerry.so, and prints its path. The wheel carries the
# codecs and the Vulkan loader, so it needs only NumPy, a Vulkan driver and a glibc as new as ours.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
library=$(realpath "${1:?give the path of libskerry.so}")
out=$(realpath -m "${2:?give a folder for the wheel}")
python=${PYTHON:-/usr/bin/python3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# From a copy, so that nothing left by an earlier build gets in.
tar -C "$root" -c --exclude build --exclude '*.egg-info' --exclude '*.so' \
    api/python api/core pipelines/values | tar -x
SKERRY_LIBRARY=$library "$python" -m pip wheel --quiet --disable-pip-version-check --no-index \
    --no-build-isolation --no-deps --no-cache-dir --wheel-dir plain ./api/python >&2
"$python" -m wheel unpack --dest unpacked plain/*.whl >/dev/null
cd unpacked/skerry-*

# Every manylinux system has the libraries in this pattern. The others get names of their own, so
# that they are never taken for another package's copies.
system='^(libc|libm|libdl|librt|libpthread|libstdc\+\+|libgcc_s|libz)\.so'
licences=$(echo skerry-*.dist-info)/licenses
mkdir -p skerry.libs "$licences"
renames=()
while read -r name _ path _; do
    [[ $path == /* && ! $name =~ $system ]] || continue
    cp -L "$path" "skerry.libs/skerry-$name"
    patchelf --set-soname "skerry-$name" "skerry.libs/skerry-$name"
    renames+=(--replace-needed "$name" "skerry-$name")
    if package=$(dpkg-query -S "*/$name" 2>/dev/null); then
        notice=/usr/share/doc/${package%%:*}/copyright
        [[ ! -f $notice ]] || cp "$notice" "$licences/${package%%:*}"
    fi
done < <(ldd "$library")
strip --strip-unneeded skerry/*.so
for file in skerry/libskerry.so skerry.libs/*; do
    patchelf "${renames[@]}" "$file"
    patchelf --set-rpath "\$ORIGIN/../skerry.libs" "$file"
done

glibc=$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)
sed -i "s/^Tag: .*/Tag: py3-none-manylinux_${glibc/./_}_$(uname -m)/" skerry-*.dist-info/WHEEL
mkdir -p "$out" "$work/packed"
"$python" -m wheel pack --dest-dir "$work/packed" . >/dev/null
wheel=$(basename "$work"/packed/*.whl)
mv "$work/packed/$wheel" "$out/"
echo "$out/$wheel"
