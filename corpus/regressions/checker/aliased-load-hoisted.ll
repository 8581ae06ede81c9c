; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-memory
; reason: on return, byte 1 of object1 is 2 in the source and 1 in the target
; witness: w1/a,i64:0x800000000@1,i64:0x800000000@1,i64:2/o,,0x800000000,6,0,0
; known: the pair is wrong
; note: A load leaves a loop whose store can reach it.

define void @src(ptr noundef %out, ptr noundef %scale, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = load i8, ptr %scale, align 1
  %v = add i8 %s, 1
  %at = getelementptr inbounds i8, ptr %out, i64 %i
  store i8 %v, ptr %at, align 1
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @tgt(ptr noundef %out, ptr noundef %scale, i64 noundef %n) {
entry:
  %s = load i8, ptr %scale, align 1
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %v = add i8 %s, 1
  %at = getelementptr inbounds i8, ptr %out, i64 %i
  store i8 %v, ptr %at, align 1
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
