; Loop transformations that induction proves for every trip count.
; RUN: verify-pass compare %s --engine induction --json \
; RUN:   | jq -r '.function + " " + .verdict' | FileCheck %s

@cell = global i32 0
declare void @see(i64)

; A widened counter with a new exit test, whose bound may be undef or poison.
; CHECK: widened proved
define void @src_widened(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  %limit = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @see(i64 %i)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The same for an unsigned counter that has no flags.
; CHECK: widened_unsigned proved
define void @src_widened_unsigned(i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  call void @see(i64 %index)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_unsigned(i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  %limit = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @see(i64 %i)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Extensions move through a product and a sum that use one undef set twice.
; CHECK: widened_product proved
define void @src_widened_product(i32 %n, i32 %w) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %i, %w
  %cell = add nsw i32 %row, %w
  %index = sext i32 %cell to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_product(i32 %n, i32 %w) {
entry:
  %any = icmp sgt i32 %n, 0
  %limit = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %w to i64
  %row = mul nsw i64 %i, %wide
  %cell = add nsw i64 %row, %wide
  call void @see(i64 %cell)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A range check that the loop's own test implies.
; CHECK: folded_exit proved
define void @src_folded_exit(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %index = sext i32 %i to i64
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %body, label %exit
body:
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_folded_exit(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %index = sext i32 %i to i64
  %inside = icmp ult i32 %i, %n
  br i1 true, label %body, label %exit
body:
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An exit value in closed form, with the loop cut short.
; CHECK: exit_value proved
define i32 @src_exit_value(i32 noundef %n, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %added, %loop ]
  %added = add i32 %sum, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %added
}
define i32 @tgt_exit_value(i32 noundef %n, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %added, %loop ]
  %added = add i32 %sum, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 false, label %loop, label %exit
exit:
  %trips = call i32 @llvm.umax.i32(i32 %n, i32 1)
  %total = mul i32 %trips, 3
  %result = add i32 %total, %start
  ret i32 %result
}

; The same with the loop gone.
; CHECK: deleted_loop proved
define i32 @src_deleted_loop(i32 noundef %n, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %added, %loop ]
  %added = add i32 %sum, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %added
}
define i32 @tgt_deleted_loop(i32 noundef %n, i32 %start) {
  %trips = call i32 @llvm.umax.i32(i32 %n, i32 1)
  %total = mul i32 %trips, 3
  %result = add i32 %total, %start
  ret i32 %result
}

; A step of one meets every bound.
; CHECK: ends_by_wrapping proved
define void @src_ends_by_wrapping(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_ends_by_wrapping(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; The source promises to end.
; CHECK: must_progress proved
define void @src_must_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_must_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 false, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; The target picks one of two exits in advance.
; CHECK: predicated proved
define i32 @src_predicated(i32 noundef %n, i32 noundef %length) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %latch, label %failed
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
failed:
  ret i32 0
exit:
  ret i32 1
}
define i32 @tgt_predicated(i32 noundef %n, i32 noundef %length) {
entry:
  %trips = call i32 @llvm.umax.i32(i32 %n, i32 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ule i32 %trips, %length
  br i1 %inside, label %latch, label %failed
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 false, label %loop, label %exit
failed:
  ret i32 0
exit:
  ret i32 1
}

; The exit test moves to a pointer.
; CHECK: pointer_exit_test proved
define void @src_pointer_exit_test(ptr noundef %base, ptr noundef %other, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %base, %entry ], [ %after, %loop ]
  store i8 0, ptr %p
  %after = getelementptr inbounds i8, ptr %p, i64 1
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_pointer_exit_test(ptr noundef %base, ptr noundef %other, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %base, %entry ], [ %after, %loop ]
  store i8 0, ptr %p
  %after = getelementptr i8, ptr %p, i64 1
  %next = add nsw i64 %i, 1
  %end = getelementptr i8, ptr %base, i64 %n
  %more = icmp ne ptr %after, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
