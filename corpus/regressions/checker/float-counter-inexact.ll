; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 16777218.0 where the source returns 16777216.0
; witness: w1/a,i32:8
; known: the pair is wrong
; note: A float counter becomes an integer past the range where float counts exactly.

define float @src(i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %f = phi float [ 1.677721e+07, %entry ], [ %f.next, %loop ]
  %f.next = fadd float %f, 1.000000e+00
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret float %f.next
}

define float @tgt(i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %k = phi i32 [ 16777210, %entry ], [ %k.next, %loop ]
  %k.next = add i32 %k, 1
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  %f = sitofp i32 %k.next to float
  ret float %f
}
