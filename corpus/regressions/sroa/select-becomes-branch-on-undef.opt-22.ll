; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; class: undef-duplicated
; kind: undefined-behaviour
; reason: the target has undefined behaviour (branch on undef) where the source returns
; witness: w1/a,i8:undef
; known: a fault of LLVM 19 and 22
; note: A select of addresses becomes a branch without a freeze, which is undefined where the condition is undef.

define void @f(i8 %x) {
entry:
  %slot = alloca [8 x i8], align 4
  %cmp = icmp sge i8 %x, 1
  %select = select i1 %cmp, i8 0, i8 0
  %gep = getelementptr i8, ptr %slot, i8 %select
  %load = load i8, ptr %gep, align 2
  ret void
}
