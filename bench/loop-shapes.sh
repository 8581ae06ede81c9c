#!/usr/bin/env bash
# loop-shapes.sh [PASS] [SIZE]: times a loop pass on awkward shapes at a size and at ten times that
# size, and beside opt on the real-code workload repeated to 4 MB.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
pass=${1:-indvars} size=${2:-3000}

# shape NAME N: prints a function of that shape.
shape() {
  awk -v shape="$1" -v n="$2" '
    function head(i, from) { printf "h%d:\n%%i%d = phi i32 [0, %%%s], [%%n%d, %%l%d]\n", i, i, from, i, i }
    function touch(i, v) { printf "%%x%d = sext i32 %s to i64\n%%g%d = getelementptr i8, ptr %%p, i64 %%x%d\nstore i8 0, ptr %%g%d\n", i, v, i, i, i }
    function latch(i, to) { printf "l%d:\n%%n%d = add nsw i32 %%i%d, 1\n%%c%d = icmp slt i32 %%n%d, %%n\nbr i1 %%c%d, label %%h%d, label %%%s\n", i, i, i, i, i, i, i, to }
    function whole(i, from, to) { head(i, from); touch(i, "%i" i); print "br label %l" i; latch(i, to) }
    function exits(  i) { for (i = 0; i < n; i++) printf "%s[%%v%d, %%b%d]", i ? ", " : "end:\n%r = phi i32 [0, %l0], ", i, i; print "\nret i32 %r\n}" }
    BEGIN {
      print "target datalayout = \"n8:16:32:64\"\ndefine i32 @f(ptr %p, i32 noundef %n) {\ne:\nbr label %h0"
      if (shape == "sequence") {
        for (i = 0; i < n; i++) whole(i, i ? "l" i - 1 : "e", "h" i + 1)
        print "h" n ":"
        for (i = 0; i < n; i++) printf "store i32 %%n%d, ptr %%p\n", i
      } else if (shape == "nests") {
        for (i = 0; i < n; i++) { head(i, i % 100 ? "h" i - 1 : i ? "l" i - 100 : "e"); touch(i, "%i" i); print "br label %" (i % 100 == 99 ? "l" i : "h" i + 1) }
        for (i = 0; i < n; i++) latch(i, i % 100 ? "l" i - 1 : "h" i + 100)
        print "h" n ":"
      } else if (shape == "block") {
        head(0, "e"); print "%v0 = add nsw i32 %i0, 1"
        for (i = 1; i < n; i++) { printf "%%v%d = add nsw i32 %%v%d, 1\n", i, i - 1; touch(i, "%v" i) }
        print "br label %l0"; latch(0, "end"); print "end:"
      } else if (shape == "counters" || shape == "chain") {
        head(0, "e")
        for (i = 1; i < n; i++) printf "%%i%d = phi i32 [%d, %%e], [%%%s, %%l0]\n", i, i, shape == "chain" ? "i" i - 1 : "n" i
        for (i = 1; i < n; i++) { printf "%%n%d = add nsw i32 %%i%d, 1\n", i, i; touch(i, "%i" i) }
        print "br label %l0"; latch(0, "end"); print "end:"
        for (i = 1; i < n; i++) printf "store i32 %%n%d, ptr %%p\n", i
      } else if (shape == "exits") {
        head(0, "e"); print "br label %b0"
        for (i = 0; i < n; i++) printf "b%d:\n%%v%d = add i32 %%i0, %d\n%%w%d = load i32, ptr %%p\n%%t%d = icmp slt i32 %%v%d, %%w%d\nbr i1 %%t%d, label %%%s, label %%end\n", i, i, i, i, i, i, i, i, i < n - 1 ? "b" i + 1 : "l0"
        latch(0, "end"); exits(); exit
      } else {
        head(0, "e"); print "switch i32 %i0, label %l0 ["
        for (i = 0; i < n; i++) printf "i32 %d, label %%b%d\n", i, i
        print "]"
        for (i = 0; i < n; i++) printf "b%d:\n%%v%d = load i32, ptr %%p\n%%t%d = icmp eq i32 %%v%d, %%i0\nbr i1 %%t%d, label %%end, label %%l0\n", i, i, i, i, i
        latch(0, "end"); exits(); exit
      }
      print "ret i32 0\n}"
    }'
}
for name in sequence nests block counters chain exits switch; do
  shape "$name" "$size" >"$scratch/small.ll"
  shape "$name" $((10 * size)) >"$scratch/large.ll"
  small=$(cpu "$VERIFY_PASS" opt "$pass" "$scratch/small.ll")
  large=$(cpu timeout 60 "$VERIFY_PASS" opt "$pass" "$scratch/large.ll")
  echo "$pass, $name: $small s, then $large s, $(ratio "$large" "$small")x$(head -c 200 "$scratch/err")"
done

need WORKLOAD
for copy in 1 2 3; do
  for file in "$WORKLOAD"/loops/*.ll; do
    name=$copy$(basename "$file" .ll)
    sed -E "s/@([a-zA-Z_])/@c$name.\1/g; s/@c$name\.llvm\./@llvm./g" "$file" >"$scratch/part-$name.ll"
  done
done
llvm-link-22 -S "$scratch"/part-*.ll -o "$scratch/all.ll"
ours=$(cpu "$VERIFY_PASS" opt "$pass" "$scratch/all.ll")
theirs=$(cpu "$OPT" -S -passes="$pass" "$scratch/all.ll")
echo "$pass, $(du -h "$scratch/all.ll" | cut -f1) of real code: $ours s, $OPT $theirs s, $(ratio "$theirs" "$ours")x"
