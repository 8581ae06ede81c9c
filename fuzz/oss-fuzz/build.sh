#!/bin/bash
# Builds the targets for OSS-Fuzz and ClusterFuzzLite, from their environment variables. Only $OUT
# reaches the machine that runs them: GMP and Jansson are linked statically, and Z3, which only the
# checker's target loads, travels beside the programs.
set -euo pipefail
build=$WORK/verify-pass-$FUZZING_ENGINE-$SANITIZER
archive() { echo "$(pkg-config --variable=libdir "$1")/lib$1.a"; }

# shellcheck disable=SC2016 # $ORIGIN is for the loader
cmake -S "$SRC/verify-pass/fuzz/targets" -B "$build" -DCMAKE_BUILD_TYPE=Fuzzing \
  -DCMAKE_C_COMPILER="$CC" -DCMAKE_CXX_COMPILER="$CXX" \
  -DCMAKE_C_FLAGS="$CFLAGS" -DCMAKE_CXX_FLAGS="$CXXFLAGS" -DFUZZ_ENGINE="$LIB_FUZZING_ENGINE" \
  -Dpkgcfg_lib_GMP_gmp="$(archive gmp)" -Dpkgcfg_lib_JANSSON_jansson="$(archive jansson)" \
  -DVERIFY_PASS_Z3_LIBRARY:STRING=libz3.so -DCMAKE_BUILD_RPATH='$ORIGIN/lib' \
  -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags
cmake --build "$build" --parallel "${JOBS:-$(nproc)}" --target all write-seeds

mkdir -p "$OUT/lib"
cp -L "$(pkg-config --variable=libdir z3)/libz3.so" "$OUT/lib/"
"$build/write-seeds" "$build/seeds"
for seeds in "$build"/seeds/fuzz-*; do
  target=$(basename "$seeds")
  cp "$build/$target" "$OUT/"
  cp "$build/seeds/ir.dict" "$OUT/$target.dict"
  printf '[libfuzzer]\nmax_len = 16384\nentropic = 0\n' >"$OUT/$target.options"
  rm -f "$OUT/${target}_seed_corpus.zip"
  zip -qj "$OUT/${target}_seed_corpus.zip" "$seeds"/*
done
find "$SRC/verify-pass/corpus" -name '*.ll' -size -16k -print0 |
  xargs -0 zip -q "$OUT/fuzz-parser_seed_corpus.zip"
