; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-termination
; reason: the target returns 1 where the source loops forever
; witness: w1/a,i8:1
; known: the pair is wrong
; note: A loop that may not end is deleted, with no mustprogress.

define i32 @src(i8 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i8 %i, 2
  %done = icmp eq i8 %i.next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret i32 1
}

define i32 @tgt(i8 noundef %n) {
entry:
  ret i32 1
}
