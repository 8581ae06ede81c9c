; Wrong pairs, each close to one in right.ll. Several differ only after 2^31 iterations or only in
; termination, where no run and no unrolling would contradict a false proof.
; RUN: %exits 3 verify-pass compare %s --engine induction --timeout 600 --json \
; RUN:   | jq -r '.function + " " + .verdict' | FileCheck %s

@cell = global i32 0
declare void @see(i64)
declare void @see_float(float)
declare i1 @again()

; The guard lets a negative bound in, for which the target runs 2^31 iterations or more.
; CHECK: src_unguarded_exit_test unknown
define void @src_unguarded_exit_test(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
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
define void @tgt_unguarded_exit_test(i32 noundef %n) {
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

; The narrow counter turns negative after 2^31 iterations.
; CHECK: src_sign_after_2_31 unknown
define void @src_sign_after_2_31(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_sign_after_2_31(i32 noundef %n) {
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

; The new nsw is broken in iteration 2^31.
; CHECK: src_flag_after_2_31 unknown
define void @src_flag_after_2_31(i32 noundef %n) {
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
define void @tgt_flag_after_2_31(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; With the greatest bound the narrow counter wraps, and the source never ends.
; CHECK: src_wraps_after_2_32 unknown
define void @src_wraps_after_2_32(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  call void @see(i64 %index)
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_wraps_after_2_32(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
  %limit = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @see(i64 %i)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ule i64 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The narrow test fires 2^32 iterations early.
; CHECK: src_truncated_test unknown
define void @src_truncated_test(i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  %limit = add i64 %n, 0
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
define void @tgt_truncated_test(i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  %limit = trunc i64 %n to i32
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @see(i64 %i)
  %next = add nuw nsw i64 %i, 1
  %low = trunc i64 %next to i32
  %more = icmp ne i32 %low, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; With a step of two, the new test misses an odd bound.
; CHECK: src_steps_over_the_limit unknown
define void @src_steps_over_the_limit(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 2
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_steps_over_the_limit(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  %limit = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @see(i64 %i)
  %next = add nuw nsw i64 %i, 2
  %more = icmp ne i64 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The narrow product wraps.
; CHECK: src_product_may_wrap unknown
define void @src_product_may_wrap(i32 noundef %n, i32 noundef %w) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %i, %w
  %cell = add nsw i32 %row, %w
  %index = sext i32 %cell to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_product_may_wrap(i32 noundef %n, i32 noundef %w) {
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

; The range check fails in the last iteration only.
; CHECK: src_folded_last_exit unknown
define void @src_folded_last_exit(i32 noundef %n) {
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
  %more = icmp sle i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_folded_last_exit(i32 noundef %n) {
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
  %more = icmp sle i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; For a bound of zero the loop still runs once.
; CHECK: src_exit_value_without_trips unknown
define i32 @src_exit_value_without_trips(i32 noundef %n, i32 %start) {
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
define i32 @tgt_exit_value_without_trips(i32 noundef %n, i32 %start) {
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
  %total = mul i32 %n, 3
  %result = add i32 %total, %start
  ret i32 %result
}

; The closed form has a flag that the sum has not.
; CHECK: src_exit_value_gains_poison unknown
define i32 @src_exit_value_gains_poison(i32 noundef %n, i32 %start) {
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
define i32 @tgt_exit_value_gains_poison(i32 noundef %n, i32 %start) {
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
  %total = mul nuw i32 %trips, 3
  %result = add i32 %total, %start
  ret i32 %result
}

; The target takes a value out of the loop that it cuts short.
; CHECK: src_value_of_the_first_iteration unknown
define i32 @src_value_of_the_first_iteration(i32 noundef %n, i32 %start) {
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
define i32 @tgt_value_of_the_first_iteration(i32 noundef %n, i32 %start) {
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
  ret i32 %added
}

; The closed form adds and subtracts a start that may be undef, where the source has one use.
; CHECK: src_undef_used_twice unknown
define i32 @src_undef_used_twice(i32 noundef %n, i32 %start) {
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
  %odd = and i32 %start, 0
  ret i32 %odd
}
define i32 @tgt_undef_used_twice(i32 noundef %n, i32 %start) {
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
  %odd = sub i32 %start, %start
  ret i32 %odd
}

; Only termination differs: the source never meets an odd bound.
; CHECK: src_endless_for_odd_bounds unknown
define void @src_endless_for_odd_bounds(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_endless_for_odd_bounds(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; The same with the loop gone.
; CHECK: src_endless_loop_deleted unknown
define void @src_endless_loop_deleted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_endless_loop_deleted(i32 noundef %n) {
  ret void
}

; Only the target promises to end.
; CHECK: src_gains_must_progress unknown
define void @src_gains_must_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_gains_must_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = sub i32 %i, -2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; Only termination differs: the target stays.
; CHECK: src_never_leaves unknown
define void @src_never_leaves(i32 noundef %n) {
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
define void @tgt_never_leaves(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 true, label %loop, label %exit
exit:
  ret void
}

; Only termination differs, and for one bound in 2^32.
; CHECK: src_endless_for_the_greatest_bound unknown
define void @src_endless_for_the_greatest_bound(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_endless_for_the_greatest_bound(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; Only termination differs: an inner loop spins in an iteration past 2^31.
; CHECK: src_inner_loop_spins_late unknown
define void @src_inner_loop_spins_late(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %spin
spin:
  %stuck = icmp eq i32 %i, -2000000000
  br i1 %stuck, label %spin, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_inner_loop_spins_late(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %spin
spin:
  %stuck = icmp eq i32 %i, -2000000000
  br i1 %stuck, label %spin, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; The iterations that the target skips write memory.
; CHECK: src_stores_cut_short unknown
define void @src_stores_cut_short(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @cell
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_stores_cut_short(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @cell
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; It picks the wrong one where both bounds are equal.
; CHECK: src_predicated_off_by_one unknown
define i32 @src_predicated_off_by_one(i32 noundef %n, i32 noundef %length) {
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
define i32 @tgt_predicated_off_by_one(i32 noundef %n, i32 noundef %length) {
entry:
  %trips = call i32 @llvm.umax.i32(i32 %n, i32 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %trips, %length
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

; The same addresses, reached from another object.
; CHECK: src_other_object unknown
define void @src_other_object(ptr noundef %base, ptr noundef %other, i64 noundef %n) {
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
define void @tgt_other_object(ptr noundef %base, ptr noundef %other, i64 noundef %n) {
entry:
  %from = ptrtoint ptr %other to i64
  %to = ptrtoint ptr %base to i64
  %gap = sub i64 %to, %from
  %alias = getelementptr i8, ptr %other, i64 %gap
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %alias, %entry ], [ %after, %loop ]
  store i8 0, ptr %p
  %after = getelementptr i8, ptr %p, i64 1
  %next = add nsw i64 %i, 1
  %end = getelementptr i8, ptr %base, i64 %n
  %more = icmp ne ptr %after, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The division moves above a call that may not return.
; CHECK: src_trap_before_the_call unknown
define void @src_trap_before_the_call(i32 noundef %n, i32 noundef %w) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %ratio = udiv i32 100, %w
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_trap_before_the_call(i32 noundef %n, i32 noundef %w) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  %ratio = udiv i32 100, %w
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The float stops growing at 2^24.
; CHECK: src_float_counter_stalls unknown
define void @src_float_counter_stalls() {
entry:
  br label %loop
loop:
  %x = phi float [ 0.0, %entry ], [ %next, %loop ]
  call void @see_float(float %x)
  %next = fadd float %x, 1.0
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_float_counter_stalls() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sitofp i32 %i to float
  call void @see_float(float %x)
  %next = add i32 %i, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; No integer converts to the first value.
; CHECK: src_negative_zero unknown
define void @src_negative_zero() {
entry:
  br label %loop
loop:
  %x = phi float [ -0.0, %entry ], [ %next, %loop ]
  call void @see_float(float %x)
  %next = fadd float %x, 1.0
  %more = fcmp olt float %next, 1.0e7
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_negative_zero() {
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

; It can take all 32.
; CHECK: src_one_more_shift unknown
define i1 @src_one_more_shift(i32 noundef %n) {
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
  %small = icmp ult i32 %next, 32
  ret i1 %small
}
define i1 @tgt_one_more_shift(i32 noundef %n) {
  ret i1 true
}

; Only termination differs: an arithmetic shift never clears a negative number.
; CHECK: src_sign_stays unknown
define i1 @src_sign_stays(i32 noundef %n) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %rest = ashr i32 %bits, 1
  %next = add i32 %count, 1
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %loop, label %exit
exit:
  %small = icmp ule i32 %next, 32
  ret i1 %small
}
define i1 @tgt_sign_stays(i32 noundef %n) {
  ret i1 true
}

; The guard says nothing about a call before it.
; CHECK: src_before_the_guard unknown
define void @src_before_the_guard(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  %flag = zext i1 %any to i64
  call void @see(i64 %flag)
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
define void @tgt_before_the_guard(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  call void @see(i64 1)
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

; Only the successors are swapped.
; CHECK: src_turned_alone unknown
define void @src_turned_alone(i32 noundef %n) {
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
define void @tgt_turned_alone(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @see(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %exit, label %loop
exit:
  ret void
}

; They are not equal in every world.
; CHECK: src_twins_of_undef unknown
define i32 @src_twins_of_undef(i32 %start) {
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
define i32 @tgt_twins_of_undef(i32 %start) {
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
  %safe = freeze i32 %gap
  ret i32 %safe
}

; A freeze in a loop may pick another value each time.
; CHECK: src_freeze_picks_anew unknown
define i32 @src_freeze_picks_anew(i32 %start) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ %start, %entry ], [ %b.next, %loop ]
  %a.next = freeze i32 %start
  %b.next = add i32 %b, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  %old = freeze i32 %a
  %gap = sub i32 %old, %a.next
  ret i32 0
}
define i32 @tgt_freeze_picks_anew(i32 %start) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ %start, %entry ], [ %b.next, %loop ]
  %a.next = freeze i32 %start
  %b.next = add i32 %b, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  %old = freeze i32 %a
  %gap = sub i32 %old, %a.next
  ret i32 %gap
}

; The target promises that the loaded value is no NaN.
; CHECK: src_gains_nofpclass unknown
define float @src_gains_nofpclass(ptr %p) {
  %x = load float, ptr %p
  ret float %x
}
define float @tgt_gains_nofpclass(ptr %p) {
  %x = load float, ptr %p, !nofpclass !{i32 3}
  ret float %x
}

; A denormal equals zero here.
; CHECK: src_flushed_denormal unknown
define i1 @src_flushed_denormal(i32 noundef %n) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %bits = and i32 %n, 1
  %x = bitcast i32 %bits to float
  %zero = fcmp oeq float %x, 0.0
  %also = fcmp oeq float %x, 0x36A0000000000000
  %both = and i1 %zero, %also
  ret i1 %both
}
define i1 @tgt_flushed_denormal(i32 noundef %n) "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret i1 false
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
