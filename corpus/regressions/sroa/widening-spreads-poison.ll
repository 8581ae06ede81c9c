; verify-pass case, format 1
; command: verify-pass sroa %s
; expect: proved
; note: LLVM 22 miscompiles this. A byte store into a slot held as one integer becomes and/or on the old value, so old poison swallows the fresh byte.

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
