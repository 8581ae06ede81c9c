; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (branch on poison) where the source returns
; witness: w1/a,i8:0/o,g,0x800000000,1,0,0/s,5
; known: a fault of LLVM 15, 16, 19 and 22
; note: The nsw of an unused counter becomes nuw on the real one, which does wrap.

@g = external global i1, align 1

define void @f(i8 %x) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ %add1, %loop ]
  %phi1 = phi i8 [ 0, %entry ], [ %add, %loop ]
  store i1 false, ptr @g, align 1
  %add = add nsw i8 %phi1, 1
  %add1 = add i8 %phi, 1
  %cmp = icmp eq i8 %add1, %x
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
