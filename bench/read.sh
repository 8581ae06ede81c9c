#!/bin/bash
# Reading and printing beside opt on 4 MB and 40 MB of real code, then on extreme shapes at two
# sizes that are ten times apart. Each figure is the best of three runs. Needs WORKLOAD.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
need WORKLOAD

# Prints the CPU seconds and the peak megabytes.
measure() {
  local seconds
  seconds=$(for _ in 1 2 3; do cpu "$@"; done | sort -g | head -n 1)
  /usr/bin/time -f %M -o "$scratch/peak" "$@" >/dev/null
  echo "$seconds $(($(tail -n 1 "$scratch/peak") / 1024))"
}

for megabytes in 4 40; do
  awk -v bytes=$((megabytes * 1000000)) -f "$root/bench/enlarge.awk" "$WORKLOAD/alloca/image_write.ll" >"$scratch/in.ll"
  read -r ours our_peak < <(measure "$VERIFY_PASS" opt verify "$scratch/in.ll" -o "$scratch/out.ll")
  read -r theirs their_peak < <(measure "$OPT" -S "$scratch/in.ll" -o "$scratch/out.ll")
  echo "$megabytes MB: $ours s and $our_peak MB; $OPT: $theirs s and $their_peak MB;" \
    "$(ratio "$theirs" "$ours") times as fast in $((100 * our_peak / their_peak))% of the memory"
done

for shape in functions blocks one-block slots nested-loops switch phi-chain array metadata-chain; do
  awk -v shape=$shape -v n=20000 -f "$root/bench/shapes.awk" >"$scratch/small.ll"
  awk -v shape=$shape -v n=200000 -f "$root/bench/shapes.awk" >"$scratch/large.ll"
  read -r small small_peak < <(measure "$VERIFY_PASS" opt verify "$scratch/small.ll")
  read -r large large_peak < <(measure "$VERIFY_PASS" opt verify "$scratch/large.ll")
  echo "$shape, 20,000 to 200,000: $small to $large s ($(ratio "$large" "$small") times)," \
    "$small_peak to $large_peak MB"
done
