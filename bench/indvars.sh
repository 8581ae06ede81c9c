#!/usr/bin/env bash
# indvars.sh [-v]: counts the functions in which our indvars and opt's widen a counter, rewrite an
# exit test or change anything. With -v, also names those that only opt changes.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
need WORKLOAD

count() {
  awk -v who="$1" '/^define/ { wide = test = 0 }
    /%indvars\.iv[0-9]* = phi/ && !wide++ { widened++ }
    /%exitcond[0-9]* = / && !test++ { rewritten++ }
    END { printf "%s widens a counter in %d functions and rewrites an exit test in %d\n", who, widened, rewritten }'
}
for file in "$WORKLOAD"/loops/*.ll; do "$VERIFY_PASS" opt indvars "$file"; done | count verify-pass
for file in "$WORKLOAD"/loops/*.ll; do "$OPT" -S -passes=indvars "$file"; done | count "$OPT"

# changed BEFORE AFTER: names the functions whose text differs, comments and metadata numbers aside.
changed() {
  awk '/^define/ { match($0, /@[^(]*/); name = substr($0, RSTART, RLENGTH) }
    name { line = $0; sub(/ *;.*/, "", line); gsub(/[!#][0-9]+/, "", line); text[FILENAME == ARGV[1], name] = text[FILENAME == ARGV[1], name] line; names[name] }
    /^}/ { name = "" }
    END { for (name in names) if (text[0, name] != text[1, name]) print name }' "$1" "$2"
}
# Both start from the normal forms, so that only the work of indvars itself counts.
need OUTSIDE
while read -r file; do
  "$OPT" -S -passes=loop-simplify,lcssa "$file" 2>/dev/null | "$OPT" -S -o "$scratch/input.ll"
  "$OPT" -S -passes=indvars "$scratch/input.ll" -o "$scratch/theirs.ll"
  "$VERIFY_PASS" opt verify "$scratch/input.ll" -o "$scratch/before.ll"
  "$VERIFY_PASS" opt indvars "$scratch/input.ll" -o "$scratch/ours.ll"
  changed "$scratch/input.ll" "$scratch/theirs.ll" | sed "s|^|$file |" >>"$scratch/their-list"
  changed "$scratch/before.ll" "$scratch/ours.ll" | sed "s|^|$file |" >>"$scratch/our-list"
done < <(find "$OUTSIDE/llvm-tests/IndVarSimplify" -name '*.ll' | sort)
echo "IndVarSimplify: $OPT changes $(wc -l <"$scratch/their-list") functions, of which we change" \
  "$(grep -cxFf "$scratch/our-list" "$scratch/their-list"); we change $(wc -l <"$scratch/our-list") in all"
[ "${1:-}" != -v ] || grep -vxFf "$scratch/our-list" "$scratch/their-list"
