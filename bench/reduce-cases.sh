# shellcheck shell=bash disable=SC2154
# Builds failing cases for reduce.sh and triage.sh. Source it after common.sh.
# shellcheck source=bench/relink.sh
. "$root/bench/relink.sh"

# make_mutant PASS SEED PROGRAM INPUT LEAST: links PROGRAM with the first mechanical change of the
# pass's source, in the seed's order, that miscompiles at least LEAST functions of INPUT. Prints it.
make_mutant() {
  local file line text found
  # shellcheck disable=SC2046 # a list of files
  (cd "$root" && awk -f bench/mutants.awk $(sources_of "$1")) |
    awk -v seed="$2" 'BEGIN { srand(seed) } { print rand() "\t" $0 }' | sort -g | cut -f2- >"$3.changes"
  "$VERIFY_PASS" opt "$1" "$4" -o "$3.true.ll"
  while IFS=$'\t' read -r file line text; do
    TEXT=$text awk -v line="$line" '{ print FNR == line ? ENVIRON["TEXT"] : $0 }' "$root/$file" >"$3.c"
    if ! compile "$3.c" "$3.o" 2>/dev/null || ! relink "$3" "$3.o"; then continue; fi
    if ! { timeout 2 "$3" opt "$1" "$4" -o "$3.ll"; } 2>/dev/null || cmp -s "$3.ll" "$3.true.ll"; then continue; fi
    found=$("$3" "$1" "$4" --engine lockstep,concrete --budget 4 --jobs 1 --json | grep -c '"verdict": "refuted"') || true
    if ((found >= $5)); then
      echo "$file:$line: ${text#"${text%%[! ]*}"}"
      return
    fi
  done <"$3.changes"
  return 1
}

# bury SOURCE HOST OUT: inlines the first function of SOURCE, between two copies of a function of
# HOST that has 80 to 400 lines, into a new function at the end of HOST.
bury() {
  local small large
  small=$(llvm-as-22 <"$1" | llvm-dis-22 | grep -m 1 '^define')
  large=$(awk '/^define/ { head = $0; lines = 0 } { lines++ } /^}/ && lines > 80 && lines < 400 { print head; exit }' "$2")
  awk -v small="$small" -v large="$large" '
    function call(head, prefix,    list, count, words, result) {
      list = head; sub(/^[^@]*@[^(]*\(/, "", list); sub(/\)[^)]*$/, "", list)
      gsub(/%/, "%" prefix, list)
      if (list != "") parameters = parameters (parameters == "" ? "" : ", ") list
      count = split(substr(head, 1, index(head, "@") - 1), words, " ")
      result = type = words[count]
      sub(/^[^@]*/, "", head); sub(/\(.*/, "", head)
      return "  " (result == "void" ? "" : "%" prefix " = ") "call " result " " head "(" list ") alwaysinline\n"
    }
    BEGIN {
      body = call(large, "before") call(small, "inner"); result = type; body = body call(large, "after")
      printf "define %s @buried(%s) {\n%s  ret %s\n}\n", result, parameters, body, result == "void" ? result : result " %inner"
      sub(/^define/, "declare", small); print small
    }' | sed '/^declare/s/) [^)]*$/)/' | cat "$2" - >"$3.host"
  llvm-link-22 "$3.host" "$1" 2>/dev/null | "$OPT" -S -passes=always-inline -o "$3" 2>/dev/null
}
