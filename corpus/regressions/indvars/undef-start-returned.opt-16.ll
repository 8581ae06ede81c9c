; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-16
; expect: refuted
; kind: more-undef
; reason: the target returns undef where the source returns 6
; witness: w1/a,i8:6,i8:-125,i1:1/s,2
; known: a fault of LLVM 15, 16 and 19
; note: A phi of undef and X is read as X, and the loop is then left in its first trip, where the phi is undef.

define i8 @f(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %loop, label %block

block:
  br label %loop

loop:
  %phi = phi i8 [ undef, %entry ], [ %x, %block ], [ %x, %loop ]
  %phi1 = phi i8 [ 0, %entry ], [ 0, %block ], [ %add, %loop ]
  %add = add i8 %phi1, 1
  %cmp = icmp ne i8 %add, %y
  br i1 %cmp, label %loop, label %exit

exit:
  ret i8 %phi
}
