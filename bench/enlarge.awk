# Repeats a module's globals and functions under new names until the text has `bytes` bytes.
# The module may not have comdats, numbered globals or debug information.
/^(@|define |declare )/ && !/^declare .*@llvm\./ || in_body {
  if (/^define /) in_body = 1
  if (/^}/) in_body = 0
  repeated[count++] = $0
  next
}
/^(attributes|!)/ { tail = tail $0 "\n"; next }
{ print }
END {
  for (copy = 0; written < bytes; copy++) {
    for (i = 0; i < count; i++) {
      line = repeated[i]
      if (line ~ /@/) {
        # A string's bytes stay as they are.
        cut = index(line, " c\"")
        rest = cut ? substr(line, cut) : ""
        if (cut) line = substr(line, 1, cut - 1)
        gsub(/@/, "@c" copy ".", line)
        sub(/@c[0-9]+\.llvm\./, "@llvm.", line)
        line = line rest
      }
      print line
      written += length(line) + 1
    }
  }
  printf "%s", tail
}
