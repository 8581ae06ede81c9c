#!/bin/bash
# build.sh libfuzzer|afl [FOLDER]: builds the targets for one engine, under AddressSanitizer and
# UndefinedBehaviorSanitizer, in FOLDER/ENGINE. The default, build/fuzz-targets, is where
# build/verify-pass looks for them. CLANG names the compiler for libFuzzer, and OPTIMIZE its level.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
engine=${1:-}
folder=${2:-$root/build/fuzz-targets}/$engine
flags='-gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'
case $engine in
libfuzzer)
  cc=${CLANG:-clang}
  cxx=${cc/clang/clang++}
  # Tracing compares takes half the time, and only libFuzzer's own byte mutations learn from it.
  flags+=' -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp'
  ;;
afl)
  cc=afl-clang-fast
  cxx=afl-clang-fast++
  export AFL_QUIET=1 AFL_DONT_OPTIMIZE=1
  ;;
*)
  echo "usage: $0 libfuzzer|afl [FOLDER]" >&2
  exit 2
  ;;
esac
# Before version 20, clang's pointer check also reports NULL + 0, which every empty array gives.
[ "$("$cc" -dumpversion | cut -d. -f1)" -ge 20 ] || flags+=' -fno-sanitize=pointer-overflow'

cmake -S "$root/fuzz/targets" -B "$folder" -DCMAKE_BUILD_TYPE=Fuzzing --log-level=WARNING \
  -DCMAKE_C_COMPILER="$cc" -DCMAKE_CXX_COMPILER="$cxx" \
  -DCMAKE_C_FLAGS="${OPTIMIZE:--O1} $flags" -DCMAKE_CXX_FLAGS="$flags"
cmake --build "$folder" --parallel "${JOBS:-$(nproc)}"

# afl-fuzz loads the mutator into itself, so that is built by the plain compiler.
if [ "$engine" = afl ]; then
  cmake -S "$root/fuzz/targets/mutator" -B "$folder/mutator" --log-level=WARNING \
    -DCMAKE_LIBRARY_OUTPUT_DIRECTORY="$(cd "$folder" && pwd)"
  cmake --build "$folder/mutator" --parallel "${JOBS:-$(nproc)}"
fi
