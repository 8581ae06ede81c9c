; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; class: undef-duplicated
; kind: more-undef
; reason: the target returns -256 or -1 where the source returns 0 or -1
; witness: w1/a,i1:undef/s,54
; known: a fault of LLVM 22
; note: Splitting one store into bytes uses the stored value twice, and each use of undef may choose differently.

target datalayout = "e-n8:16:32:64"

define i16 @all_or_nothing(i1 %bit) {
entry:
  %w = alloca i16, align 2
  %mask = sext i1 %bit to i16
  store i16 %mask, ptr %w, align 2
  %lo = load i8, ptr %w, align 2
  %r = load i16, ptr %w, align 2
  ret i16 %r
}
