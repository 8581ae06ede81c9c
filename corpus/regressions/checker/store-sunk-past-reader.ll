; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-memory
; reason: on return, byte 0 of @count is 0 in the source and -1 in the target
; witness: w1/o,count,0x800000000,4,0,0,0.0.0.4=i32:1073742078/f,poll,0,0,i1:1,0.1.0.1=i8:-1
; known: the pair is wrong
; note: A counter is kept in a register across a call that reads it.

@count = global i32 0

declare i1 @poll() #0

define void @src() {
entry:
  br label %loop

loop:
  %v = load i32, ptr @count, align 4
  %v.next = add i32 %v, 1
  store i32 %v.next, ptr @count, align 4
  %more = call noundef i1 @poll()
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @tgt() {
entry:
  %first = load i32, ptr @count, align 4
  br label %loop

loop:
  %v = phi i32 [ %first, %entry ], [ %v.next, %loop ]
  %v.next = add i32 %v, 1
  %more = call noundef i1 @poll()
  br i1 %more, label %loop, label %exit

exit:
  store i32 %v.next, ptr @count, align 4
  ret void
}

attributes #0 = { memory(read) }
