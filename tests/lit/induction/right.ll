; Loop transformations that induction proves for every trip count.
; RUN: verify-pass compare %s --engine induction --timeout 600 --json \
; RUN:   | jq -r '.function + " " + .verdict' | FileCheck %s

@cell = global i32 0
declare void @see(i64)
declare void @see_float(float)
declare i1 @again()

; A widened counter with a new exit test, whose bound may be undef or poison.
; CHECK: src_widened proved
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
; CHECK: src_widened_unsigned proved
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
; CHECK: src_widened_product proved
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
; CHECK: src_folded_exit proved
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
; CHECK: src_exit_value proved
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
; CHECK: src_deleted_loop proved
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
; CHECK: src_ends_by_wrapping proved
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
; CHECK: src_must_progress proved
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
; CHECK: src_predicated proved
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
; CHECK: src_pointer_exit_test proved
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

; A floating-point counter whose values are all exact.
; CHECK: src_float_counter proved
define void @src_float_counter() {
entry:
  br label %loop
loop:
  %x = phi float [ 0.0, %entry ], [ %next, %loop ]
  call void @see_float(float %x)
  %next = fadd float %x, 1.0
  %more = fcmp olt float %next, 1.0e7
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_float_counter() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sitofp i32 %i to float
  call void @see_float(float %x)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, 10000000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A shift ends the loop within 32 iterations.
; CHECK: src_shifted_out proved
define i1 @src_shifted_out(i32 noundef %n) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %rest = lshr i32 %bits, 1
  %next = add i32 %count, 1
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %loop, label %exit
exit:
  %small = icmp ule i32 %next, 32
  ret i1 %small
}
define i1 @tgt_shifted_out(i32 noundef %n) {
  ret i1 true
}

; A guard bounds the counter.
; CHECK: src_guarded proved
define void @src_guarded(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %any) [ "deopt"() ]
  br label %loop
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
define void @tgt_guarded(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %any) [ "deopt"() ]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The test is inverted and the successors are swapped.
; CHECK: src_turned_branch proved
define void @src_turned_branch(i32 %n) {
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
define void @tgt_turned_branch(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp eq i32 %next, %n
  br i1 %more, label %exit, label %loop
exit:
  ret void
}

; Two counters from one start are equal in some world.
; CHECK: src_twin_counters proved
define i32 @src_twin_counters(i32 %start) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ %start, %entry ], [ %b.next, %loop ]
  %a.next = add i32 %a, 1
  %b.next = add i32 %b, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  %gap = sub i32 %a, %b
  ret i32 %gap
}
define i32 @tgt_twin_counters(i32 %start) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ %start, %entry ], [ %b.next, %loop ]
  %a.next = add i32 %a, 1
  %b.next = add i32 %b, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  %gap = sub i32 %a, %b
  ret i32 0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
