# Plants one random fault in the functions of a module that the statepoint rewrite produced, and
# writes "FUNCTION KIND" for each to the file that `report` names. Only relocations that have a use
# are chosen. The file that `control` names gets the module with undefined behaviour in the place of
# each fault, which shows whether any run gets there. Other settings: seed, and limit, the number of
# faults.

# Splits a list at the commas that no bracket encloses.
function split_list(text, parts,    i, c, depth, count, start) {
  start = 1
  for (i = 1; i <= length(text); i++) {
    c = substr(text, i, 1)
    depth += (c ~ /[(<[{]/) - (c ~ /[])>}]/)
    if (c == "," && depth == 0) { parts[++count] = substr(text, start, i - start); start = i + 2 }
  }
  parts[++count] = substr(text, start)
  return count
}

function type_of(operand) { sub(/ [^ ]*$/, "", operand); return operand }

# Reads a relocation into name, token, base, derived, live[] and live_count. False for one whose
# token is a landingpad.
function read_relocation(text,    word, count, list) {
  if (text !~ /= call .*gc\.relocate/) return 0
  sub(/, !dbg.*/, "", text)
  count = split(text, word, /[ ,()]+/)
  name = word[2]; token = word[count - 5]; base = word[count - 3]; derived = word[count - 1]
  if (!(token in statepoint)) return 0
  list = line[statepoint[token]]
  sub(/.*"gc-live"\(/, "", list); sub(/\) \].*/, "", list)
  live_count = split_list(list, live)
  return 1
}

function set_indices(at, first, second) { sub(/i32 [0-9]+, i32 [0-9]+\)/, "i32 " first ", i32 " second ")", line[at]) }
function drop(at) { line[at] = "  " name " = bitcast " live[derived + 1] " to " type_of(live[derived + 1]) }

# Only a call with no result and no bundle but gc-live is made plain.
function make_plain(at,    text, part, count, i, arguments, mine) {
  text = line[at]
  if (text !~ /= call .*elementtype\(void / || text ~ /"deopt"|"gc-transition"|\.\.\.\)\) @|@__llvm/) return 0
  sub(/.*gc\.statepoint\.p0\(/, "", text); sub(/\)( #[0-9]+)? \[ "gc-live".*/, "", text)
  count = split_list(text, part)
  for (i = 6; i <= count - 2; i++) arguments = arguments (i > 6 ? ", " : "") part[i]
  sub(/.* /, "", part[3])
  mine = token
  for (i = at + 1; read_relocation(line[i]) && token == mine; i++) drop(i)
  line[at] = "  call void " part[3] "(" arguments ")"
  return 1
}

function plant(at,    kind, other) {
  if (!read_relocation(line[at]) || !(name in used)) return ""
  kind = int(rand() * 4)
  other = int(rand() * live_count)
  if (kind == 0) { drop(at); return "dropped" }
  if (kind == 1) return make_plain(statepoint[token]) ? "plain" : ""
  if (type_of(live[other + 1]) != type_of(live[derived + 1]) || other == base) return ""
  if (kind == 2) { set_indices(at, other, derived); return "base" }
  if (base != derived) set_indices(at, derived, base); else set_indices(at, other, other)
  return "swapped"
}

BEGIN { srand(seed) }
/^define/ { inside = 1; lines = 0; split("", statepoint); split("", used); match($0, /@[^(]*/); current = substr($0, RSTART + 1, RLENGTH - 1) }
!inside { print; print >control; next }
{
  lines++
  line[lines] = original[lines] = $0
  if (/gc\.statepoint.*"gc-live"/) statepoint[$1] = lines
  words = split($0, found, /[ ,()]+/)
  for (w = 3; w <= words; w++) used[found[w]] = 1
}
/^}/ {
  fault = ""
  for (attempt = 0; planted < limit && attempt < 4 * lines && fault == ""; attempt++) fault = plant(1 + int(rand() * lines))
  if (fault != "") { print current, fault >report; planted++ }
  for (w = 1; w <= lines; w++) {
    print line[w]
    print original[w] (line[w] == original[w] ? "" : "\n  store i1 true, ptr poison") >control
  }
  inside = 0
}
