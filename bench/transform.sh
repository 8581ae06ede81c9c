#!/usr/bin/env bash
# transform.sh [MB...]: reads, transforms and prints modules of real code beside opt, and checks a
# ten-line file beside opt's start.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
need WORKLOAD
(($#)) || set -- 4 40

# module FOLDER MB: links renamed copies of the workload until the module has that size.
module() {
  local file copies=() copy=0 size=0 one=$scratch/one.ll
  llvm-link-22 -S "${@:3}" -o "$one"
  while ((size + $(stat -c %s "$one") / 2 < $2 * 1000000)); do
    file=$scratch/copy$((copy++)).ll
    perl -0pe "%own = map { \$_ => 1 } /^(?:define [^\@]*)?\@([\\w.]+)/mg; s/\@([\\w.]+)/\$own{\$1} ? \"\\@c$copy.\$1\" : \$&/ge" "$one" >"$file"
    copies+=("$file") size=$((size + $(stat -c %s "$file")))
  done
  llvm-link-22 -S "${copies[@]}" -o "$scratch/$1.ll"
}

# best COMMAND...: the least CPU seconds of three runs, and the peak MB.
best() {
  for _ in 1 2 3; do cpu /usr/bin/time -f %M -o "$scratch/peak" "$@"; done | sort -n | head -n 1 | tr '\n' ' '
  echo $(($(cat "$scratch/peak") / 1024))
}

for size; do
  for folder in alloca loops; do
    mapfile -t files < <(find "$WORKLOAD/$folder" -name '*.ll' ! -name gun.ll | sort)
    module $folder "$size" "${files[@]}"
  done
  generate rewrite-statepoints-for-gc "$size" "$scratch/references.ll"
  for job in verify:alloca mem2reg:alloca sroa:alloca lcssa:loops loop-simplify:loops loop-rotate:loops licm:loops indvars:loops rewrite-statepoints-for-gc:references; do
    pass=${job%:*} file=$scratch/${job#*:}.ll
    read -ra ours < <(best "$VERIFY_PASS" opt "$pass" "$file" -o /dev/null)
    read -ra theirs < <(best "$OPT" -S -passes="$pass" "$file" -o /dev/null)
    printf '%3d MB %-27s %6s s %4s MB   %s %6s s %4s MB   %5sx faster, %4sx smaller\n' $((($(stat -c %s "$file") + 500000) / 1000000)) "$pass" \
      "${ours[@]}" "$OPT" "${theirs[@]}" "$(ratio "${theirs[0]}" "${ours[0]}")" "$(ratio "${theirs[1]}" "${ours[1]}")"
  done
done
hyperfine -N --style none --export-json "$scratch/start.json" "$VERIFY_PASS mem2reg $root/corpus/examples/sum.ir" "$OPT --version"
jq -r '.results[] | "\(.median * 10000 | round / 10) ms  \(.command | split("/") | last)"' "$scratch/start.json"
