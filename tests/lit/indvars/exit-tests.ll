; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass indvars %s --engine lockstep,concrete --accept tested

target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @flag(i1)

; CHECK-LABEL: @guarded(
; CHECK: %exitcond = icmp ne i32 %next, %n
define void @guarded(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @unguarded(
; CHECK: %smax = call i32 @llvm.smax.i32(i32 %n, i32 1)
; CHECK: icmp ne i32 %next, %smax
define void @unguarded(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @down(
; CHECK: icmp ne i32 %next, 0
define void @down(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ %n, %before ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, -1
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @other_counter(
; CHECK: icmp ne i32 %k, 12
define void @other_counter() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 5, %entry ], [ %k.next, %loop ]
  call void @use(i32 %i)
  call void @use(i32 %k)
  %k.next = add i32 %k, 1
  %next = add nsw i32 %i, 4
  %more = icmp slt i32 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @other_counter_may_be_poison(
; CHECK-NOT: exitcond
; CHECK: ret void
define void @other_counter_may_be_poison(i32 %s) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ %s, %entry ], [ %k.next, %loop ]
  call void @use(i32 %i)
  call void @use(i32 %k)
  %k.next = add i32 %k, 1
  %next = add nsw i32 %i, 4
  %more = icmp slt i32 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @other_counter_overflows(
; CHECK-NOT: exitcond
; CHECK: ret void
define void @other_counter_overflows() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 2147483645, %entry ], [ %k.next, %loop ]
  call void @use(i32 %i)
  call void @use(i32 %k)
  %k.next = add nsw i32 %k, 1
  %next = add nsw i32 %i, 4
  %more = icmp slt i32 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The limit would read the start again, and might see another number.
; CHECK-LABEL: @undef_start(
; CHECK-NOT: exitcond
; CHECK: ret void
define void @undef_start(i32 %s, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %s, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @pointer(
; CHECK: icmp ne ptr %next, %end
define void @pointer(ptr noundef %p, ptr noundef %end) {
entry:
  %enter = icmp ult ptr %p, %end
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi ptr [ %p, %before ], [ %next, %loop ]
  store i8 0, ptr %i
  %next = getelementptr inbounds i8, ptr %i, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @may_never_end(
; CHECK: icmp ule i32 %next, %n
define void @may_never_end(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
