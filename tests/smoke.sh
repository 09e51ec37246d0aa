#!/usr/bin/env bash
# Usage: smoke.sh [http://HOST:PORT | unix:PATH]
# Checks a running daemon with curl and jq, sending SKERRY_TOKEN if it is set. It leaves nothing
# behind, so it is safe on an instance in service.
set -uo pipefail

url=${1:-${SKERRY_URL:-http://127.0.0.1:8080}}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
curl=(curl --silent --show-error --max-time 120 --noproxy 'localhost,127.0.0.1')
if [[ $url == unix:* ]]; then
    curl+=(--unix-socket "${url#unix:}")
    url=http://localhost
fi
if [[ -n ${SKERRY_TOKEN:-} ]]; then
    echo "Authorization: Bearer $SKERRY_TOKEN" >"$work/token"
    curl+=(--header "@$work/token")
fi
passed=0
failed=0

# check NAME STATUS FILTER PATH [CURL ARGS]: FILTER is a jq test of the reply, which may use the
# reply's $text when it is not JSON.
check() {
    local name=$1 wanted=$2 filter=$3 path=$4 status
    shift 4
    : >"$work/reply"
    status=$("${curl[@]}" --output "$work/reply" --write-out '%{http_code}' "$@" "${url%/}$path")
    if [[ $status == "$wanted" ]] && jq --exit-status --null-input --rawfile text "$work/reply" \
        "(\$text | fromjson? // \$text) | $filter" >/dev/null; then
        passed=$((passed + 1))
        echo "ok    $name"
    else
        failed=$((failed + 1))
        echo "FAIL  $name: wanted $wanted and $filter; got $status $(head -c 400 "$work/reply")"
    fi
}

diagonal='{"image": [[1,0,0],[0,1,1]]}'
printf 'P2 3 2 255\n200 10 90\n0 10 255\n' >"$work/grey.pgm"
printf 'source,target\nann,bob\nbob,cy\ndee,eve\n' >"$work/pairs.csv"
gzip --keep "$work/pairs.csv"
printf '\1\0\1\1' >"$work/row.raw"
graph=smoke-$$-$RANDOM

check "liveness" 200 '.status == "ok"' /healthz
check "readiness" 200 '.status == "ready"' /readyz
check "information" 200 '.version | length > 0' /info
check "algorithms" 200 '[.algorithms[].name] | contains(["runs", "union-find", "adaptive"])' \
    /algorithms
check "OpenAPI" 200 '.paths["/label"].post' /openapi.json
check "page" 200 'test("<html"; "i")' /

check "image" 200 '.count == 2 and .labels == [[1,0,0],[0,2,2]] and .timing_ms.compute >= 0' \
    /label -d "$diagonal"
check "diagonal neighbours" 200 '.count == 1' '/label?connectivity=8' -d "$diagonal"
check "volume" 200 '.labels == [[[1,0]],[[1,1]]]' /label -d '{"image": [[[1,0]],[[1,1]]]}'
check "picture, with statistics" 200 '.stats.size == [1,2]' '/label?threshold=50&fields=stats' \
    --data-binary "@$work/grey.pgm"
check "raw bytes in and out" 200 'explode == [1,0,2,2]' \
    '/label?format=raw&dtype=uint8&shape=1,4&output=raw&label_dtype=uint8' \
    --data-binary "@$work/row.raw"
check "graph" 200 '.labels == [0,1,2,0]' /label -d '{"edges": [[3,0]], "num_vertices": 4}'
check "named vertices, as a form" 200 '.labels == [0,0,0,1,1] and .vertices[3] == "dee"' /label \
    -F "file=@$work/pairs.csv"
check "gzip, chunked, CSV out" 200 'test("\neve,1")' '/label?output=csv' -X POST -T - \
    <"$work/pairs.csv.gz"
check "search" 200 '.distances == [1,0,1,2,-1]' /bfs \
    -d '{"edges": [[0,1],[1,2],[2,3]], "num_vertices": 5, "source": 1}'
check "path through an image" 200 '.path == [[0,0],[1,1],[1,2]]' \
    '/bfs?source=0,0&target=1,2&connectivity=8' -d "$diagonal"

check "keep a graph" 201 '.num_edges == 3' "/graphs/$graph" -T "$work/pairs.csv"
check "search it" 200 '.distance == 2' "/bfs?graph=$graph&source=ann&target=cy" -X POST
check "delete it" 204 '. == ""' "/graphs/$graph" -X DELETE
check "it is gone" 404 '.status == 404' "/graphs/$graph"

check "broken JSON" 400 '.detail | length > 0' /label -d '{"image": [[1,'
check "misspelt option" 400 '.detail | test("connectivity")' '/label?conectivity=8' -d "$diagonal"
check "source not in the graph" 422 '.detail | test("9")' '/bfs?source=9' -d '{"edges": [[0,1]]}'
check "wrong method" 405 '.detail | test("POST")' /label
check "oversized body" 413 '.detail | test("--max-body")' /label -d x \
    -H 'Content-Length: 2000000000000000'
check "still answers" 200 '.count == 2' /label -d "$diagonal"
check "metrics" 200 'test("skerry_requests_total.route=\"/label\"")' /metrics

echo "$passed passed, $failed failed"
((failed == 0))
