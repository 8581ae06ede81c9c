; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 1 where the source returns 0
; witness: w1/a,i32:0,i32:1,i32:3
; known: the pair is wrong
; note: Two slots that swap each iteration both end with one value.

define i32 @src(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  %x = alloca i32, align 4
  %y = alloca i32, align 4
  store i32 %a, ptr %x, align 4
  store i32 %b, ptr %y, align 4
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %vx = load i32, ptr %x, align 4
  %vy = load i32, ptr %y, align 4
  store i32 %vy, ptr %x, align 4
  store i32 %vx, ptr %y, align 4
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %vx
}

define i32 @tgt(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %vx = phi i32 [ %a, %entry ], [ %vy, %loop ]
  %vy = phi i32 [ %b, %entry ], [ %vy, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %vx
}
