# Lists small mechanical changes to C sources, one a line: file, line number and the new line,
# separated by tabs. A condition is negated, a check is dropped, a bound or an index is off by one,
# or a statement is dropped.
function offer(text) { if (text != $0) printf "%s\t%d\t%s\n", FILENAME, FNR, text }
function replace(old, new,    at) {
  at = index($0, old)
  if (at) offer(substr($0, 1, at - 1) new substr($0, at + length(old)))
}
/^ *(\/\/|#)/ || /REQUIRE|pass_count|debug|value_name|set_name|"/ || !/^    / { next }
/^ *(\} else )?if \(.*\)( \{)?$/ {
  text = $0; sub(/if \(/, "if (!(", text); sub(/\)$/, "))", text); sub(/\) \{$/, ")) {", text); offer(text)
  text = $0; sub(/if \(/, "if (0 \\&\\& (", text); sub(/\)$/, "))", text); sub(/\) \{$/, ")) {", text); offer(text)
}
/^ *[a-z_]+\(.*\);$/ { offer(";") }
{
  replace(" && ", " || "); replace(" || ", " && ")
  replace(" == ", " != "); replace(" != ", " == ")
  replace(" < ", " <= "); replace(" <= ", " < "); replace(" > ", " >= "); replace(" >= ", " > ")
  replace(" + 1", ""); replace(" - 1", ""); replace(" = 0; ", " = 1; ")
  replace(" + ", " - "); replace("return false;", "return true;")
}
