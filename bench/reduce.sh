#!/bin/bash
# Reduces failing cases beside llvm-reduce: mutant passes on real code, and released LLVM's
# miscompilations buried in real code. Each case is reduced three times: by `reduce PASSES`, and by
# `reduce --test` and llvm-reduce under one script that asks for the same kind and class of fault.
# Times are CPU seconds. CAP limits llvm-reduce's wall time; CACHE keeps the cases and its results.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=bench/reduce-cases.sh
. "$root/bench/reduce-cases.sh"
need WORKLOAD
CACHE=${CACHE:-$scratch}
mkdir -p "$CACHE"

# add NAME FILE PASSES [OPTION...]: keeps the case if it fails. PROGRAM is the checker.
add() {
  local folder=$CACHE/$1 program=${PROGRAM:-$VERIFY_PASS} fault
  local command=("$program" "${@:3}" --engine "lockstep,concrete" --jobs 1 --json)
  fault=$("${command[@]}" "$2" | jq -r 'select(.verdict == "refuted") | [.function, .counterexample.kind, .class // ""] | @tsv' | tail -n 1) || true
  [ -n "$fault" ] || return 0
  IFS=$'\t' read -r function kind class <<<"$fault"
  mkdir -p "$folder"
  cp "$2" "$folder/in.ll"
  printf '%s\n' "$program" "${@:3}" --function "$function" >"$folder/words"
  cat >"$folder/test" <<SCRIPT
#!/bin/bash
echo >>"$folder/runs"
$(printf '%q ' "${command[@]}" --function "$function") "\$1" | grep '"kind": "$kind"' | grep -q ${class:--v '.class.:'}
SCRIPT
  chmod +x "$folder/test"
}

make_cases() {
  local hosts=(rect_pack c_lexer enough dxt ds gun xxhash sprintf image_write) index=0 name folder host
  cc -shared -fPIC -O1 -I "$root" "$root/tests/lit/reduce/Inputs/mutants.c" -o "$CACHE/mutants.so"
  for name in zext sle; do
    add "plugin-$name" "$WORKLOAD/alloca/${hosts[++index * 2]}.ll" "mem2reg,$name" --load "$CACHE/mutants.so"
  done
  index=4
  for name in mem2reg:alloca/enough sroa:alloca/xxhash indvars:loops/dxt mem2reg:alloca/image_write sroa:alloca/ds loop-rotate:loops/ds; do
    host=$WORKLOAD/${name#*:}.ll name=${name%:*}-$((++index))
    make_mutant "${name%-*}" $index "$CACHE/$name.program" "$host" 1 >&2 &&
      PROGRAM=$CACHE/$name.program add "mutant-$name" "$host" "${name%-*}"
  done
  for folder in "$root"/tests/cases/miscompiles/*; do
    name=$(sed -n 's/^llvm:.* \(15\|16\|19\|22\)$/opt-\1/p' "$folder/about.txt")
    # Each run of that one takes seconds.
    [[ $folder != *long-run ]] || name=
    if ((index++ % 2)) && command -v "$name" >/dev/null && bury "$folder/src.ll" "$WORKLOAD/loops/${hosts[index / 2 % ${#hosts[@]}]}.ll" "$scratch/buried.ll"; then
      add "${folder##*/}" "$scratch/buried.ll" "$(sed -n 's/^pass: //p' "$folder/about.txt")" --opt "$name"
    fi
  done
}

size() { grep -cE '^  [^ ;#]' "$1" || true; }
runs() { wc -l <"$1/runs" && rm "$1/runs"; }

compgen -G "$CACHE/*/in.ll" >/dev/null || make_cases
printf '%-42s %6s | %-14s | %-11s | %s\n' case lines 'reduce: size s' 'script: runs' 'llvm-reduce: size runs s'
for folder in "$CACHE"/${ONLY:-*}/in.ll; do
  folder=${folder%/*}
  mapfile -t words <"$folder/words"
  rm -f "$folder/runs"
  [ ! -e "${words[0]}.c" ] || { compile "${words[0]}.c" "${words[0]}.o" && relink "${words[0]}" "${words[0]}.o"; }
  if [ ! -e "$folder/peer" ]; then
    cp "$folder/in.ll" "$folder/peer.ll"
    seconds=$(cpu timeout --verbose "${CAP:-120}" llvm-reduce-22 --test "$folder/test" "$folder/in.ll" -o "$folder/peer.ll")
    ! grep -q '^timeout:' "$scratch/err" || touch "$folder/capped"
    echo "$(size "$folder/peer.ll") $(runs "$folder") $seconds" >"$folder/peer"
  fi
  seconds=$(cpu "${words[0]}" reduce "${words[@]:1}" "$folder/in.ll" -o "$folder/ours.ll")
  "$VERIFY_PASS" reduce --test "$folder/test" "$folder/in.ll" -o "$folder/scripted.ll" 2>/dev/null
  # shellcheck disable=SC2046,SC2183 # three numbers
  printf '%-42s %6d | %6d %7s | %5d %5d | %5d %5d %7s\n' "${folder##*/}" "$(wc -l <"$folder/in.ll")" "$(size "$folder/ours.ll")" \
    "$seconds" "$(size "$folder/scripted.ll")" "$(runs "$folder")" $(cat "$folder/peer")
done | tee "$scratch/table"

median() { tr -d '|' <"$scratch/table" | awk "{ print $1 }" | sort -g | awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'; }
# shellcheck disable=SC2016 # awk's fields
echo "medians of $(wc -l <"$scratch/table") cases: $(median '$3') instructions, llvm-reduce $(median '$7');" \
  "$(median '$9 / ($4 + 0.001)') times as fast; under the script $(median '$5') instructions in $(median '$6 / $8') of its runs"
capped=$(compgen -G "$CACHE/${ONLY:-*}/capped" | wc -l) || true
((capped == 0)) || echo "llvm-reduce was stopped at the cap in $capped cases, so its figures are those of unfinished work"
