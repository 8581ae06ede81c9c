# shellcheck shell=bash disable=SC2154
# For benchmarks that replace a few objects of the built program. Source it after common.sh.
build=$(dirname "$VERIFY_PASS")

# sources_of PASS: prints the files that implement the pass, from the root.
sources_of() {
  # shellcheck disable=SC2046 # the table holds patterns
  (cd "$root" && ls $(awk -v pass="$1" '$1 == pass { $1 = ""; print }' bench/pass-sources.txt))
}

# compile SOURCE OBJECT [FLAG...]
compile() { cc -std=c17 -D_GNU_SOURCE -O0 -w -I"$root" -c "$1" -o "$2" "${@:3}"; }

# relink PROGRAM OBJECT_OR_FLAG...: links the program with these objects in place of its own.
relink() {
  cc -o "$@" -rdynamic -Wl,--allow-multiple-definition "$build"/CMakeFiles/verify-pass.dir/cli/*.o \
    "$build"/libverify-pass-{fuzz,verify,core}.a -lgmp -ljansson -lm -ldl
}
