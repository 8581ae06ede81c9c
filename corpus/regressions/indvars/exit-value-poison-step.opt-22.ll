; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-22
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns -11
; witness: w1/a,i8:-11,i8:poison/s,3
; known: a fault of LLVM 15, 16, 19 and 22
; note: The exit value is computed as start + step * trips, which is poison for a poison step even where the loop makes no trip.

define i8 @f(i8 %x, i8 %y) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ %add1, %body ]
  %phi1 = phi i8 [ %x, %entry ], [ %add, %body ]
  %cmp = icmp slt i8 %phi, %x
  br i1 %cmp, label %body, label %exit

body:
  %add = add i8 %phi1, %y
  %add1 = add i8 %phi, 1
  br label %loop

exit:
  ret i8 %phi1
}
