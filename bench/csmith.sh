#!/usr/bin/env bash
# csmith.sh [COUNT [FIRST_SEED [CLANG OPTION...]]]: runs Csmith programs under `verify-pass run` until
# COUNT of them (default 500) have ended when compiled, and compares the checksums.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
count=${1:-500} seed=${2:-1}
shift $(($# < 2 ? $# : 2))
clang=("${CLANG:-clang-22}" -w -I"${CSMITH_INCLUDE:-/usr/include/csmith}")
cd "$scratch" # csmith leaves a file where it runs

ended=0 wrong=0 misaligned=0
for (( ; ended < count; seed++)); do
  csmith --seed "$seed" --max-funcs 4 --max-block-size 3 >p.c
  "${clang[@]}" "$@" -S -emit-llvm p.c -o p.ll
  "${clang[@]}" p.ll -o p
  timeout 1 ./p >expected || continue
  ended=$((ended + 1))
  status=0
  timeout 120 "$VERIFY_PASS" run p.ll >out 2>err || status=$?
  # Csmith loads and stores through pointers to packed members, which is undefined.
  if [ "$status" -eq 125 ] && grep -q misaligned err && grep -q 'pragma pack' p.c; then
    misaligned=$((misaligned + 1)) status=0
    timeout 120 "$VERIFY_PASS" run --allow-misaligned p.ll >out 2>err || status=$?
  fi
  if [ "$status" -ne 0 ] || ! cmp -s out expected; then
    wrong=$((wrong + 1))
    echo "seed $seed: $(head -n 2 err | tr '\n' ' ')$(cat out)"
  fi
done
echo "$((ended - wrong)) of $ended programs print the same checksum; $misaligned of them need --allow-misaligned"
[ "$wrong" -eq 0 ]
