; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-16
; expect: refuted
; kind: more-poison
; reason: on return, byte 0 of object1 is -128 in the source and poison in the target
; witness: w1/a,i8:3,i64:0x800000000@1/o,,0x800000000,1,0,0
; known: a fault of LLVM 16
; note: A select is replaced by an operand with the same SCEV although that operand has nsw and was not the one chosen.

define void @fill(i8 noundef %n, ptr noundef %out) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %strict = add nsw i8 %i, 125
  %loose = add i8 %i, 125
  %pick = select i1 false, i8 %strict, i8 %loose
  store i8 %pick, ptr %out, align 1
  %i.next = add i8 %i, 1
  %end = icmp eq i8 %i, %n
  br i1 %end, label %done, label %loop

done:
  ret void
}
