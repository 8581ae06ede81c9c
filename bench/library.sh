#!/usr/bin/env bash
# library.sh [PASS...]: installs the build, compiles library.c against it, and times that on a ten-line
# file and on 4 MB of generated functions, beside the command line's check and opt's transformation.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
(($#)) || set -- mem2reg sroa licm rewrite-statepoints-for-gc
cmake --install "$(dirname "$VERIFY_PASS")" --prefix "$scratch/prefix" >/dev/null
read -ra flags < <(pkg-config --cflags --libs "$(find "$scratch/prefix" -name verify-pass.pc)")
cc -O2 "$root/bench/library.c" "${flags[@]}" -o "$scratch/library"

for pass; do
  generate "$pass" 4 "$scratch/generated.ll"
  for file in "$root/corpus/examples/sum.ir" "$scratch/generated.ll"; do
    printf '%-26s %-12s %s;  command line %s s, %s %s s\n' "$pass" "${file##*/}" "$("$scratch/library" "$pass" "$file")" \
      "$(cpu "$VERIFY_PASS" "$pass" "$file" --engine lockstep --jobs 1)" "$OPT" "$(cpu "$OPT" -S -passes="$pass" "$file" -o /dev/null)"
  done
done
