; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns undef
; witness: w1/a,i1:0,i32:poison
; known: the pair is wrong
; note: An uninitialized slot is replaced by a value that may be poison.

define i32 @src(i1 noundef %c, i32 %x) {
entry:
  %slot = alloca i32, align 4
  br i1 %c, label %set, label %join

set:
  store i32 %x, ptr %slot, align 4
  br label %join

join:
  %v = load i32, ptr %slot, align 4
  ret i32 %v
}

define i32 @tgt(i1 noundef %c, i32 %x) {
entry:
  br i1 %c, label %set, label %join

set:
  br label %join

join:
  ret i32 %x
}
