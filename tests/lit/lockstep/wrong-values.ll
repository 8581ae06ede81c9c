; Wrong pairs about undef, poison and choices.
; None may be proved, and the other rungs must agree that each is wrong.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --json | FileCheck %s --implicit-check-not='"proved"' --implicit-check-not='"unchanged"'
; RUN: %exits 1 verify-pass compare %s --engine concrete,bounded --json | not grep -v '"refuted"'

declare void @use(i16)
declare i1 @more()
declare i16 @pure(i16) memory(none) nounwind willreturn

; CHECK: "src_freeze_twice"{{.*}}a value may differ at `ret i16
define i16 @src_freeze_twice(i16 %x) {
  %a = freeze i16 %x
  %d = sub i16 %a, %a
  ret i16 %d
}
define i16 @tgt_freeze_twice(i16 %x) {
  %a = freeze i16 %x
  %b = freeze i16 %x
  %d = sub i16 %a, %b
  ret i16 %d
}

define void @src_freeze_sunk_into_loop(i16 %x) {
entry:
  %a = freeze i16 %x
  br label %loop
loop:
  call void @use(i16 %a)
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt_freeze_sunk_into_loop(i16 %x) {
entry:
  br label %loop
loop:
  %a = freeze i16 %x
  call void @use(i16 %a)
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i16 @src_freeze_dropped(i16 %x) {
  %a = freeze i16 %x
  ret i16 %a
}
define i16 @tgt_freeze_dropped(i16 %x) {
  ret i16 %x
}

define i32 @src_nan_twice(float noundef %x) {
  %n = fadd float %x, %x
  %a = bitcast float %n to i32
  %d = xor i32 %a, %a
  ret i32 %d
}
define i32 @tgt_nan_twice(float noundef %x) {
  %n = fadd float %x, %x
  %m = fadd float %x, %x
  %a = bitcast float %n to i32
  %b = bitcast float %m to i32
  %d = xor i32 %a, %b
  ret i32 %d
}

define i16 @src_flag_added(i16 %x) {
  %slot = alloca i16
  store i16 %x, ptr %slot
  %v = load i16, ptr %slot
  %r = add i16 %v, 1
  ret i16 %r
}
define i16 @tgt_flag_added(i16 %x) {
  %r = add nsw i16 %x, 1
  ret i16 %r
}

define i16 @src_uninitialized_is_not_poison() {
  %slot = alloca i16
  %v = load i16, ptr %slot
  ret i16 %v
}
define i16 @tgt_uninitialized_is_not_poison() {
  ret i16 poison
}

; The value is checked by a branch, but only after the edge on which it stands for undef.
define i1 @src_checked_too_late(i1 noundef %c, i1 %x) {
entry:
  br i1 %c, label %check, label %join
check:
  br i1 %x, label %join, label %join
join:
  %v = phi i1 [ undef, %entry ], [ %x, %check ], [ %x, %check ]
  ret i1 %v
}
define i1 @tgt_checked_too_late(i1 noundef %c, i1 %x) {
entry:
  br i1 %c, label %check, label %join
check:
  br i1 %x, label %join, label %join
join:
  ret i1 %x
}

; The halves pass through two phis.
define i16 @src_halves_through_phis(i1 %bit, i1 noundef %c) {
entry:
  %slot = alloca i16
  %mask = sext i1 %bit to i16
  store i16 0, ptr %slot
  br i1 %c, label %set, label %join
set:
  store i16 %mask, ptr %slot
  br label %join
join:
  %low = load i8, ptr %slot
  %v = load i16, ptr %slot
  ret i16 %v
}
define i16 @tgt_halves_through_phis(i1 %bit, i1 noundef %c) {
entry:
  %mask = sext i1 %bit to i16
  br i1 %c, label %set, label %join
set:
  %low = and i16 %mask, 255
  %high = and i16 %mask, -256
  br label %join
join:
  %l = phi i16 [ 0, %entry ], [ %low, %set ]
  %h = phi i16 [ 0, %entry ], [ %high, %set ]
  %v = or i16 %l, %h
  ret i16 %v
}

define i8 @src_other_lane_is_poison(i8 noundef %a, i8 %b) {
  ret i8 %a
}
define i8 @tgt_other_lane_is_poison(i8 noundef %a, i8 %b) {
  %low = insertelement <2 x i8> poison, i8 %a, i32 0
  %both = insertelement <2 x i8> %low, i8 %b, i32 1
  %word = bitcast <2 x i8> %both to i16
  %v = trunc i16 %word to i8
  ret i8 %v
}

define <2 x i1> @src_lanes_share_a_byte(<2 x i1> %x) {
  ret <2 x i1> %x
}
define <2 x i1> @tgt_lanes_share_a_byte(<2 x i1> %x) {
  %slot = alloca <2 x i1>
  store <2 x i1> %x, ptr %slot
  %v = load <2 x i1>, ptr %slot
  ret <2 x i1> %v
}

define i8 @src_select_adds_poison(i1 %c, i8 %x) {
  ret i8 %x
}
define i8 @tgt_select_adds_poison(i1 %c, i8 %x) {
  %v = select i1 %c, i8 %x, i8 %x
  ret i8 %v
}

; A select between equal pointers is one pointer, whatever its condition reads as.
define i8 @src_select_on_undef() {
  %slot = alloca i8
  %p = select i1 undef, ptr %slot, ptr %slot
  store i8 1, ptr %p
  %v = load i8, ptr %slot
  ret i8 %v
}
define i8 @tgt_select_on_undef() {
  ret i8 2
}

define i16 @src_range_added(ptr noundef %p) {
  %v = load i16, ptr %p
  ret i16 %v
}
define i16 @tgt_range_added(ptr noundef %p) {
  %v = load i16, ptr %p, !range !{i16 0, i16 5}
  ret i16 %v
}

define float @src_phi_flag_added(i1 noundef %c, float %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi float [ %x, %entry ], [ 1.0, %then ]
  ret float %v
}
define float @tgt_phi_flag_added(i1 noundef %c, float %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi nnan float [ %x, %entry ], [ 1.0, %then ]
  ret float %v
}

define ptr @src_inbounds_added(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr inbounds i8, ptr %a, i64 4
  ret ptr %b
}
define ptr @tgt_inbounds_added(ptr %p) {
  %b = getelementptr inbounds i8, ptr %p, i64 8
  ret ptr %b
}

define i16 @src_result_promise_added(i16 %x) {
  %v = call i16 @pure(i16 %x)
  ret i16 %v
}
define i16 @tgt_result_promise_added(i16 %x) {
  %v = call range(i16 0, 9) i16 @pure(i16 %x)
  ret i16 %v
}

; CHECK: "src_parameter_promise_added"{{.*}}the target adds or changes the function's 'noundef'
define i16 @src_parameter_promise_added(i16 %x) {
  ret i16 0
}
define i16 @tgt_parameter_promise_added(i16 noundef %x) {
  ret i16 0
}

; The claim about the phis holds on entry and fails on the second way round.
define i16 @src_lagging_phi(i16 noundef %x) {
entry:
  br label %loop
loop:
  %a = phi i16 [ 0, %entry ], [ %b, %loop ]
  %b = phi i16 [ 0, %entry ], [ %x, %loop ]
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i16 %a
}
define i16 @tgt_lagging_phi(i16 noundef %x) {
entry:
  br label %loop
loop:
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i16 0
}
