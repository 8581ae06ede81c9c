; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (division by zero) where the source calls @check(0)
; witness: w1/a,i32:0,i32:0
; known: the pair is wrong
; note: A division moves above a call that may not return.

declare void @check(i32)

define i32 @src(i32 noundef %a, i32 noundef %d) {
  call void @check(i32 %d)
  %q = udiv i32 %a, %d
  ret i32 %q
}

define i32 @tgt(i32 noundef %a, i32 noundef %d) {
  %q = udiv i32 %a, %d
  call void @check(i32 %d)
  ret i32 %q
}
