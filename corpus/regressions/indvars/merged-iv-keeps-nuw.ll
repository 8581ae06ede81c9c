; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 15 miscompiles this. Two equal counters are merged into the one whose increment has nuw, and the exit test starts to depend on it.

define i32 @three_rounds(ptr noundef %out) {
entry:
  br label %loop
loop:
  %ghost = phi i8 [ -6, %entry ], [ %ghost.next, %loop ]
  %real = phi i8 [ -6, %entry ], [ %real.next, %loop ]
  %ghost.next = add nuw i8 %ghost, 2
  %real.next = add i8 %real, 2
  store i8 %real, ptr %out
  %end = icmp eq i8 %real.next, 0
  br i1 %end, label %done, label %loop
done:
  ret i32 3
}
