; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 16 miscompiles this. A select is replaced by an operand with the same SCEV although that operand has nsw and was not the one chosen.

define void @fill(i8 noundef %n, ptr noundef %out) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %strict = add nsw i8 %i, 125
  %loose = add i8 %i, 125
  %pick = select i1 false, i8 %strict, i8 %loose
  store i8 %pick, ptr %out
  %i.next = add i8 %i, 1
  %end = icmp eq i8 %i, %n
  br i1 %end, label %done, label %loop
done:
  ret void
}
