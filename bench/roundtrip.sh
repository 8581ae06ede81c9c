#!/bin/bash
# Reads and prints every file that opt accepts, and counts those for which `opt -S` gives the same
# module from our output as from the original. Files that opt refuses must not crash us.
#   bench/roundtrip.sh [FOLDER...]     default: $OUTSIDE/llvm-tests
# CACHE names a folder that keeps opt's output for the originals between runs.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
set +e
[ $# -gt 0 ] || { need OUTSIDE; set -- "$OUTSIDE/llvm-tests"; }
CACHE=${CACHE:-$scratch}
mkdir -p "$CACHE"

# The comments hold only the file's name and the order of each block's uses.
normal_form() { "$OPT" -S 2>/dev/null | sed -E '/^; ModuleID/d; s/ +; preds = .*//'; return "${PIPESTATUS[0]}"; }

accepted=0 same=0 refused=0 also_refused=0 crashed=0
while IFS= read -r -d '' file; do
    expected=$CACHE/$(cksum <"$file" | tr ' ' -)
    [ -e "$expected" ] || normal_form <"$file" >"$expected" || echo refused >"$expected"
    timeout 60 "$VERIFY_PASS" opt verify "$file" >"$scratch/ours.ll" 2>"$scratch/error"
    status=$?
    if [ $status != 0 ] && [ $status != 2 ]; then
        crashed=$((crashed + 1))
        echo "CRASH $file"
    fi
    if [ "$(head -n 1 "$expected")" = refused ]; then
        refused=$((refused + 1)) also_refused=$((also_refused + (status == 2)))
        continue
    fi
    accepted=$((accepted + 1))
    if [ $status != 0 ]; then
        echo "not read: $(head -n 1 "$scratch/error")"
    elif normal_form <"$scratch/ours.ll" | cmp -s - "$expected"; then
        same=$((same + 1))
    else
        echo "differs: $file"
    fi
done < <(find "$@" -name '*.ll' -print0 | sort -z)
echo "the same module: $same of the $accepted files that opt accepts"
echo "refused by us too: $also_refused of the $refused that opt refuses; crashes: $crashed"
