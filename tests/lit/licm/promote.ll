; Memory that lives in a value while the loop runs.
; RUN: verify-pass opt licm %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass licm --engine lockstep,concrete --accept tested %s

@sum = global i32 0
declare void @may_unwind() memory(none)

; CHECK-LABEL: @accumulate(
; CHECK: %sum.promoted = load i32, ptr @sum
; CHECK: loop:
; CHECK-NOT: ptr @sum
; CHECK: done:
; CHECK-NEXT: [[LAST:%.*]] = phi i32 [ %new, %latch ]
; CHECK-NEXT: store i32 [[LAST]], ptr @sum
define void @accumulate(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @only_stored(
; CHECK-NOT: store
; CHECK: done:
; CHECK: store i8
define void @only_stored(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A store that may never run stays where it is; the loads still go.
; CHECK-LABEL: @conditional(
; CHECK: %sum.promoted = load
; CHECK: sometimes:
; CHECK-NOT: load
; CHECK: store i32
; CHECK: done:
; CHECK-NEXT: ret void
define void @conditional(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i8 %i to i1
  br i1 %odd, label %sometimes, label %latch
sometimes:
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The caller can read the sum after an exception.
; CHECK-LABEL: @unwinds(
; CHECK: loop:
; CHECK-NOT: load
; CHECK: store i32
; CHECK-NEXT: call void @may_unwind
; CHECK: done:
; CHECK-NEXT: ret void
define void @unwinds(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  call void @may_unwind()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @read_by_another_name(
; CHECK: loop:
; CHECK: store i32 %new
; CHECK-NEXT: load i8, ptr %p
define void @read_by_another_name(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  %seen = load i8, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @written_by_another_name(
; CHECK: loop:
; CHECK: load i32, ptr @sum
define void @written_by_another_name(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  store i8 0, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @two_types(
; CHECK: loop:
; CHECK: load i8, ptr @sum
define void @two_types(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %low = load i8, ptr @sum
  %wide = zext i8 %low to i32
  store i32 %wide, ptr @sum
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Without a preheader there is no place for the first load.
; CHECK-LABEL: @entered_by_indirectbr(
; CHECK: loop:
; CHECK-NEXT: load i32, ptr @sum
define void @entered_by_indirectbr(i1 noundef %enters, i1 noundef %again) {
entry:
  %to = select i1 %enters, ptr blockaddress(@entered_by_indirectbr, %loop), ptr blockaddress(@entered_by_indirectbr, %other)
  indirectbr ptr %to, [label %loop, label %other]
loop:
  %old = load i32, ptr @sum
  %new = add i32 %old, 1
  store i32 %new, ptr @sum
  br i1 %again, label %loop, label %exit
exit:
  ret void
other:
  ret void
}

; A store in an exit that other code enters too would undo what that code stored.
; CHECK-LABEL: @exit_is_shared(
; CHECK: {{^}}exit:
; CHECK-NEXT: ret void
define void @exit_is_shared(i1 noundef %leaves, i1 noundef %again) {
entry:
  %to = select i1 %again, ptr blockaddress(@exit_is_shared, %latch), ptr blockaddress(@exit_is_shared, %exit)
  br label %loop
loop:
  store i32 1, ptr @sum
  %old = load i32, ptr @sum
  br i1 %leaves, label %early, label %body
body:
  indirectbr ptr %to, [label %latch, label %exit]
latch:
  br label %loop
early:
  store i32 7, ptr @sum
  br label %exit
exit:
  ret void
}

; The exit of the indirectbr is its first successor, and has no other edge from the loop.
; CHECK-LABEL: @exit_shared_with_a_later_block(
; CHECK: loop:
; CHECK-NEXT: store i8 1, ptr %p
; CHECK: exit:
; CHECK-NEXT: ret void
define void @exit_shared_with_a_later_block(ptr noalias %p, i1 noundef %leaves, i1 noundef %again) {
entry:
  %to = select i1 %again, ptr blockaddress(@exit_shared_with_a_later_block, %latch), ptr blockaddress(@exit_shared_with_a_later_block, %exit)
  br label %loop
loop:
  store i8 1, ptr %p
  br i1 %leaves, label %early, label %body
body:
  indirectbr ptr %to, [label %exit, label %latch]
latch:
  br label %loop
early:
  store i8 7, ptr %p
  br label %exit
exit:
  ret void
}
