; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; class: poison-widened
; kind: more-poison
; reason: the target returns poison where the source returns 90
; witness: w1/a,i32:-1
; known: a fault of LLVM 22
; note: A byte store into a slot held as one integer becomes and/or on the old value, so old poison swallows the fresh byte.

target datalayout = "e-n8:16:32:64"

define i8 @patched_byte(float noundef %x) {
entry:
  %word = alloca i32, align 4
  %sq = fmul nnan float %x, %x
  store float %sq, ptr %word, align 4
  %b2 = getelementptr inbounds i8, ptr %word, i64 2
  store i8 90, ptr %b2, align 2
  %r = load i8, ptr %b2, align 2
  ret i8 %r
}
