# shellcheck shell=bash disable=SC2034
# Settings and helpers that the benchmarks share. bench/README.md lists the settings.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VERIFY_PASS=${VERIFY_PASS:-$root/build/verify-pass}
OPT=${OPT:-opt-22}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# need NAME...: ends the benchmark unless these settings name something that exists.
need() {
  local name
  for name; do
    [ -e "${!name:-}" ] || { echo "$(basename "$0"): skipped: set $name (see bench/README.md)"; exit 0; }
  done
}

# cpu COMMAND...: prints the CPU seconds of the command and its children. The command's output goes
# to $scratch/out and $scratch/err, and its exit code is ignored.
cpu() {
  local TIMEFORMAT='%3U %3S'
  { time "$@" >"$scratch/out" 2>"$scratch/err" || true; } 2>&1 | awk 'END { printf "%.3f\n", $1 + $2 }'
}

# ratio A B: prints A / B.
ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.1f\n", a / (b > 0 ? b : 0.001) }'; }

# verdicts: counts the verdicts in the JSON Lines on standard input.
verdicts() { jq -r .verdict | sort | uniq -c | awk '{ printf "%s%s %s", sep, $1, $2; sep = ", " } END { print "" }'; }

# generate PASS MB FILE: writes a module of about that size with functions aimed at the pass.
generate() {
  "$VERIFY_PASS" gen "$1" --seed 1 --count 1000 -o "$3"
  "$VERIFY_PASS" gen "$1" --seed 1 --count $(($2 * 1000000000 / $(stat -c %s "$3"))) -o "$3"
}
