#!/bin/bash
# The lines and branches of each pass that SECONDS_EACH seconds of `fuzz` reach, by gcov. KEEP names a
# folder for the annotated sources.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=bench/relink.sh
. "$root/bench/relink.sh"

# Workers leave through _exit, which would drop their counts.
cat >"$scratch/dump.c" <<'C'
void __gcov_dump(void), __real__exit(int);
void __wrap__exit(int code) { __gcov_dump(); __real__exit(code); }
C
compile "$scratch/dump.c" "$scratch/dump.o"

for pass in ${PASSES:-$(cut -d' ' -f1 "$root/bench/pass-sources.txt")}; do
  work=$scratch/$pass
  mkdir "$work"
  for source in $(sources_of "$pass"); do
    compile "$root/$source" "$work/$(basename "$source" .c).o" --coverage
  done
  relink "$work/program" "$work"/*.o "$scratch/dump.o" --coverage -Wl,--wrap=_exit
  "$work/program" fuzz "$pass" --time "${SECONDS_EACH:-300}" --jobs "${JOBS:-1}" --out "$work/out" --json | tail -n 1 >"$work/totals" || true
  (cd "$work" && gcov --branch-probabilities --json-format --stdout ./*.o) |
    jq -rs --arg pass "$pass" --slurpfile totals "$work/totals" '
      def share: 1000 * (map(select(.count > 0)) | length) / length | round / 10;
      [.[].files[] | select(.file | endswith(".c")) | .lines[]]
      | "\($pass): \(share)% of lines, \([.[].branches[]] | share)% of branches, \($totals[0].cases) cases"'
  if [ -n "${KEEP:-}" ]; then
    mkdir -p "$KEEP/$pass" && (cd "$KEEP/$pass" && gcov "$work"/*.o >/dev/null)
  fi
done
