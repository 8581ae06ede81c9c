#!/usr/bin/env bash
# report.sh [RESULTS] [KILLS]: renders a report over many results, and kills nightly runs at random
# moments to see that no filed finding is lost and no journal becomes unreadable.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
cd "$scratch"
mkdir many empty
awk -v n="${1:-1000000}" 'BEGIN {
  print "{\"format\": 1, \"type\": \"run\", \"night\": \"many\", \"shard\": 1, \"shards\": 1}"
  for (i = 0; i < n; i++)
    printf "{\"format\": 1, \"type\": \"result\", \"work\": \"real\", \"file\": \"library/part%d/file%d.ll\", \"function\": \"function_%d\", \"pass\": \"pass%d\", \"step\": 0, \"verdict\": %s}\n",
      i % 100, i / 100, i, i % 8, i % 5 ? "\"proved\"" : "\"tested\", \"reason\": \"no difference in " i % 400 " runs; no proof: @callee" i " is opaque\""
}' >many/results.jsonl
seconds=$(cpu /usr/bin/time -f %M -o peak "$VERIFY_PASS" report many)
echo "report over ${1:-1000000} results: $seconds s, $(($(cat peak) / 1024)) MB, a page of $(($(stat -c %s many/index.html) / 1024)) kB"

cc -shared -fPIC -I "$root" "$root/tests/lit/nightly/Inputs/faulty.c" -o faulty.so
refused=0 lost=0
for ((kill = 0; kill < ${2:-20}; kill++)); do
  out=killed$((kill / 4))
  before=$(grep -ls '^; signature' "$out"/findings/*.ll || true)
  timeout --foreground -s KILL "0.$((RANDOM % 900 + 100))" "$VERIFY_PASS" nightly mem2reg --load faulty.so --corpus empty --out "$out" --time 60 || true
  "$VERIFY_PASS" report "$out" >/dev/null || refused=$((refused + 1))
  for file in $before; do [ -s "$file" ] || lost=$((lost + 1)); done
done
echo "${2:-20} kills: $refused reports refused, $lost findings lost, $(pgrep -cf "nightly mem2reg --load faulty.so --corpus empty --out killed" || true) processes left"
