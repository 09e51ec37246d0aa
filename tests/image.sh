#!/usr/bin/env bash
# Usage: image.sh [BASE]
# Builds the Dockerfile as localhost/skerry and smoke-tests it. Needs root, but no container engine.
# Without BASE it needs no registry either: it makes a Debian base with mmdebstrap.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
image=localhost/skerry
base=${1:-localhost/skerry-base}
work=$(mktemp -d)
container=
runner=

buildah() { command buildah --storage-driver vfs "$@"; }
inside() { buildah run --isolation chroot "$@"; }
fail() { echo "image: $*" >&2 && exit 1; }

# Signals go to the daemon itself, as an engine would send them.
stop_daemon() { kill -TERM "$(sed -n 's/^pid //p' "$work/log")"; }

clean_up() {
    [[ -z $runner ]] || { stop_daemon && wait "$runner"; } || true
    [[ -z $container ]] || buildah rm "$container" >/dev/null
    rm -rf "$work"
}
trap clean_up EXIT

make_base() {
    mmdebstrap --quiet --variant=apt trixie "$work/base.tar"
    container=$(buildah from scratch)
    buildah add --quiet "$container" "$work/base.tar" /
    buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
        "$container"
    buildah commit --quiet --rm "$container" "$base"
    container=
}

if [[ $# == 0 ]] && ! buildah inspect --type image "$base" &>/dev/null; then
    make_base
fi
buildah build --isolation chroot --format docker --build-arg "BASE=$base" --tag "$image" "$root"
container=$(buildah from --pull-never "$image")

[[ $(inside "$container" id -u) != 0 ]] || fail "it runs as root"

if inside "$container" skerry devices | grep -q 'no usable GPU'; then
    status=0
    inside "$container" timeout 60 skerry --listen 127.0.0.1:0 &>"$work/refusal" || status=$?
    cat "$work/refusal"
    [[ $status == 1 ]] || fail "with no GPU, it should have refused to start"
fi

# shellcheck disable=SC2016 # the shell inside expands $$
inside --env SKERRY_DEVICE=auto --env SKERRY_LISTEN=127.0.0.1:0 "$container" \
    sh -c 'echo "pid $$" && exec skerry' &>"$work/log" &
runner=$!
for _ in {1..240}; do
    address=$(sed -n 's|.*listening on http://||p' "$work/log")
    [[ -z $address ]] || break
    sleep 0.5
done
[[ -n $address ]] || fail "it did not start: $(cat "$work/log")"

"$root/tests/smoke.sh" "http://$address"
inside --env "SKERRY_LISTEN=$address" "$container" skerry health

count=$(inside "$container" skerry label - --device auto --threshold 80 --min-size 20 \
    <"$root/docs/samples/cells.png" | jq .count)
[[ $count == 40 ]] || fail "the command found $count cells, not 40"

# During the drain delay, a balancer is told to go elsewhere, but what it still sends is answered.
status_of() { curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code}' "$@"; }
stop_daemon
sleep 1
[[ $(status_of "http://$address/readyz") == 503 ]] || fail "/readyz is not 503 after SIGTERM"
[[ $(status_of "http://$address/label" -d '{"image": [[1]]}') == 200 ]] ||
    fail "it took no job during the drain delay"
wait "$runner" || fail "it did not exit with 0 on SIGTERM: $(cat "$work/log")"
runner=
echo "image: $image passed"
