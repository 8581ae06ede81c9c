; The test moves to the bottom, and a copy of it guards the loop.
; RUN: verify-pass opt loop-rotate %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass loop-rotate --engine lockstep,concrete --accept tested %s

declare void @use(i32)
declare i32 @once() noduplicate

; CHECK-LABEL: @counted(
; CHECK: [[GUARD:%.*]] = icmp slt i32 0, %n
; CHECK-NEXT: br i1 [[GUARD]], label {{.*}}, label %done{{$}}
; CHECK: body:
; CHECK: call void @use(
; CHECK: [[MORE:%.*]] = icmp slt i32 %next, %n
; CHECK-NEXT: br i1 [[MORE]], label %body, label {{.*}}, !llvm.loop
; CHECK: done:
; CHECK-NEXT: phi i32
define i32 @counted(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret i32 %i
}

; The two phis trade values, and the first test is known to pass.
; CHECK-LABEL: @no_guard(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %body
define i32 @no_guard(i32 %x, i32 %y) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ %x, %entry ], [ %b, %body ]
  %b = phi i32 [ %y, %entry ], [ %a, %body ]
  %stop = icmp eq i32 %i, 3
  br i1 %stop, label %done, label %body
body:
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %a
}

; CHECK-LABEL: @nested(
; CHECK-NOT: outer:
; CHECK-NOT: inner:
; CHECK: ret void
define void @nested(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %step ]
  %i.more = icmp slt i32 %i, %n
  br i1 %i.more, label %inner, label %done
inner:
  %k = phi i32 [ 0, %outer ], [ %k.next, %body ]
  %k.more = icmp slt i32 %k, %i
  br i1 %k.more, label %body, label %step
body:
  call void @use(i32 %k)
  %k.next = add i32 %k, 1
  br label %inner
step:
  %i.next = add i32 %i, 1
  br label %outer
done:
  ret void
}

; CHECK-LABEL: @not_to_be_copied(
; CHECK: head:
; CHECK-NEXT: call i32 @once()
; CHECK-NOT: @once
define void @not_to_be_copied() {
entry:
  br label %head
head:
  %v = call i32 @once()
  %more = icmp ne i32 %v, 0
  br i1 %more, label %body, label %done
body:
  br label %head
done:
  ret void
}

; CHECK-LABEL: @tests_at_the_bottom(
; CHECK: entry:
; CHECK-NEXT: br label %head
define void @tests_at_the_bottom(i1 %a, i1 %b) {
entry:
  br label %head
head:
  br i1 %a, label %latch, label %done
latch:
  br i1 %b, label %head, label %done
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}

; CHECK-LABEL: @needs_a_preheader(
; CHECK: loop.preheader:
; CHECK: br i1 %done, label %{{.*}}, label %body{{$}}
define i8 @needs_a_preheader(i1 noundef %enters, i1 noundef %done) {
entry:
  br i1 %enters, label %loop, label %exit
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  br i1 %done, label %exit, label %body
body:
  %next = add i8 %i, 1
  br label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %i, %loop ]
  ret i8 %r
}
