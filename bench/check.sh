#!/usr/bin/env bash
# check.sh PASS [COUNT] [SEED]: checks a pass on the real-code workload, ours and opt's, and times
# COUNT random functions beside alive-tv (unroll 2, at most 10 CPU seconds), one process each.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
need WORKLOAD
pass=${1:-mem2reg} count=${2:-40} seed=${3:-1}
folder=$WORKLOAD/alloca
[[ $pass == mem2reg || $pass == sroa ]] || folder=$WORKLOAD/loops

mkdir "$scratch/theirs"
transform=0
for file in "$folder"/*.ll; do
  transform=$(awk -v a="$transform" -v b="$(cpu "$OPT" -S -passes="$pass" "$file" -o "$scratch/theirs/${file##*/}")" 'BEGIN { print a + b }')
done
seconds=$(cpu "$VERIFY_PASS" "$pass" "$folder" --json)
echo "$pass, ours: $(verdicts <"$scratch/out"); $seconds s to transform and check, $OPT $transform s to transform"
seconds=$(cpu "$VERIFY_PASS" compare "$folder" "$scratch/theirs" --json)
echo "$pass, $OPT's: $(verdicts <"$scratch/out"); $seconds s"

need ALIVE_TV
jq -r 'select(.verdict != "unchanged") | "\(.file) \(.function)"' "$scratch/out" |
  shuf -n "$count" --random-source=<(for i in {1..64}; do sha512sum <<<"$seed $i"; done | tr a-f A-F | cut -c1-128 | basenc -d --base16) >"$scratch/sample"
while read -r file function; do
  llvm-extract-22 -S --func="$function" "$file" -o "$scratch/source.ll"
  "$OPT" -S -passes="$pass" "$scratch/source.ll" -o "$scratch/target.ll"
  ours=$(cpu "$VERIFY_PASS" "$pass" "$scratch/source.ll" --json)
  verdict=$(jq -r .verdict "$scratch/out")
  theirs=$(cpu prlimit --cpu=10 "$ALIVE_TV" --smt-to=1000000 --src-unroll=2 --tgt-unroll=2 "$scratch/source.ll" "$scratch/target.ll")
  echo "$ours $theirs $verdict $(grep -c '^Transformation seems to be correct' "$scratch/out")"
done <"$scratch/sample" | awk -v pass="$pass" '
  { $1 = $1 < 0.001 ? 0.001 : $1; ours += $1; theirs += $2; logs += log($2 / $1); proved += $3 == "proved"; answered += $4 }
  END { printf "%s, %d functions: we prove %d in %.2f s; alive-tv proves or bounds %d in %.1f s; %.0fx in total, %.0fx in the geometric mean\n",
          pass, NR, proved, ours, answered, theirs, theirs / ours, exp(logs / NR) }'
