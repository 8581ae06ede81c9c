; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (load through a null pointer) where the source returns 9
; witness: w1/a,i1:1,i64:0
; known: the pair is wrong
; note: Both arms of a pointer select are loaded.

define i32 @src(i1 noundef %c, ptr noundef %p) {
  %slot = alloca i32, align 4
  store i32 9, ptr %slot, align 4
  %from = select i1 %c, ptr %slot, ptr %p
  %v = load i32, ptr %from, align 4
  ret i32 %v
}

define i32 @tgt(i1 noundef %c, ptr noundef %p) {
  %other = load i32, ptr %p, align 4
  %v = select i1 %c, i32 9, i32 %other
  ret i32 %v
}
