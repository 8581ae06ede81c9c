; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass indvars %s --engine lockstep,concrete --accept tested
; RUN: verify-pass opt 'indvars<no-widen>' %s | FileCheck %s --check-prefix NARROW

target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @flag(i1)

; CHECK-LABEL: @signed(
; CHECK: %n.wide = sext i32 %n to i64
; CHECK: %indvars.iv = phi i64 [ 0,
; CHECK-NOT: i32
; CHECK: getelementptr i8, ptr %p, i64 %indvars.iv
; CHECK: %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
; CHECK: icmp ne i64 %indvars.iv.next, %n.wide
; NARROW-LABEL: @signed(
; NARROW: sext i32 %i to i64
define void @signed(ptr %p, i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %x = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; The increment has no flag, but the exit comes before it could wrap.
; CHECK-LABEL: @unsigned(
; CHECK: phi i64
; CHECK-NOT: zext
; CHECK: ret void
define void @unsigned(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @changing_bound(
; CHECK: phi i64
; CHECK-NOT: zext
; CHECK: ret void
define void @changing_bound(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %n = load i32, ptr %q
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @unsigned_down(
; CHECK: phi i64
; CHECK: add nsw i64 %indvars.iv, -1
define void @unsigned_down(ptr %p, i32 noundef %n) {
entry:
  %enter = icmp ne i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ %n, %before ], [ %next, %loop ]
  %x = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add i32 %i, -1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @through_arithmetic(
; CHECK: %row.wide = sext i32 %row to i64
; CHECK: %i = trunc nuw nsw i64 %indvars.iv to i32
; CHECK: mul nsw i64 %indvars.iv, %row.wide
; CHECK: sub nsw i64 %a.wide, 3
; CHECK: @use(i32 %i)
define void @through_arithmetic(ptr %p, i32 noundef %n, i32 %row) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %a = mul nsw i32 %i, %row
  %b = sub nsw i32 %a, 3
  %x = sext i32 %b to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @variable_step(
; CHECK: add nsw i64 %indvars.iv, %s.wide
; CHECK: icmp slt i64
define void @variable_step(ptr %p, i32 noundef %n, i32 %s) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add nsw i32 %i, %s
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK-NOT: phi i64
; CHECK: sext i32 %i to i64
define void @may_wrap(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add i32 %i, 3
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @user_may_wrap(
; CHECK: sext i32 %a to i64
define void @user_may_wrap(ptr %p, i32 noundef %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = add i32 %i, %k
  %x = sext i32 %a to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @negative_is_not_unsigned(
; CHECK: zext i32 %i to i64
define void @negative_is_not_unsigned(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ -2, %entry ], [ %next, %loop ]
  %x = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
