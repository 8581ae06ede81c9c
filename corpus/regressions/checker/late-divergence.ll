; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 705282707 where the source returns 705382710
; witness: w1/a,i32:100004
; known: the pair is wrong
; note: The sums part only in iteration 100003.

define i32 @src(i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %i
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %sum.next
}

define i32 @tgt(i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %rare = icmp eq i32 %i, 100003
  %step = select i1 %rare, i32 0, i32 %i
  %sum.next = add i32 %sum, %step
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %sum.next
}
