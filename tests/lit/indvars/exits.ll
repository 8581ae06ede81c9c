; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass indvars %s --engine lockstep,concrete --accept tested

target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @flag(i1)

; CHECK-LABEL: @never_taken(
; CHECK: br i1 true, label %latch
define i32 @never_taken() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ne i32 %i, 20
  br i1 %inside, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
fail:
  ret i32 -1
done:
  ret i32 0
}

; CHECK-LABEL: @always_taken(
; CHECK: br i1 false, label %latch
define i32 @always_taken() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp sgt i32 %i, 0
  br i1 %inside, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
fail:
  ret i32 -1
done:
  ret i32 0
}

; CHECK-LABEL: @first_iteration_decides(
; CHECK: %inside.first = icmp sgt i32 %s, -1
; CHECK: loop:
; CHECK: br i1 %inside.first
define i32 @first_iteration_decides(i32 noundef %s, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %s, %entry ], [ %next, %latch ]
  %inside = icmp sgt i32 %i, -1
  br i1 %inside, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  ret i32 -1
done:
  ret i32 0
}

; CHECK-LABEL: @predicated(
; CHECK: %[[TEST:.*]] = icmp ugt i32 %length,
; CHECK: loop:
; CHECK-NEXT: br i1 %[[TEST]], label %latch
; CHECK: br i1 false, label %loop
define i32 @predicated(i32 noundef %length, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %latch, label %fail
latch:
  %next = add nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  ret i32 -1
done:
  ret i32 0
}

; CHECK-LABEL: @effects_forbid_predication(
; CHECK: %exitcond = icmp ne i32 %i, %length
define i32 @effects_forbid_predication(i32 noundef %length, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  ret i32 -1
done:
  ret i32 0
}
