; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 22 miscompiles this. The nuw on an otherwise unused counter is attached to a shared SCEV expression, so a real exit test after the wrap folds to false.

define i8 @cross_zero() {
entry:
  br label %loop
loop:
  %n = phi i8 [ 0, %entry ], [ %n.next, %loop ]
  %ghost = phi i8 [ -6, %entry ], [ %ghost.next, %loop ]
  %ghost.next = add nuw i8 %ghost, 3
  %n.next = add i8 %n, 3
  %pos = add i8 %n, -6
  %crossed = icmp eq i8 %pos, 3
  br i1 %crossed, label %done, label %loop
done:
  ret i8 %n.next
}
