; Undef or poison gives way to a value that breaks a promise of the function. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-11: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@g = global ptr null
declare void @use(ptr)
declare noalias ptr @fresh()

define noalias ptr @src_noalias_result(ptr %p) {
  ret ptr poison
}

define noalias ptr @tgt_noalias_result(ptr %p) {
  ret ptr %p
}

define noalias ptr @src_noalias_result_for_undef() {
  ret ptr undef
}

define noalias ptr @tgt_noalias_result_for_undef() {
  ret ptr @g
}

define noalias ptr @src_noalias_result_on_one_path(ptr %p, i1 %c) {
  %m = call ptr @fresh()
  %r = select i1 %c, ptr %m, ptr poison
  ret ptr %r
}

define noalias ptr @tgt_noalias_result_on_one_path(ptr %p, i1 %c) {
  %m = call ptr @fresh()
  %r = select i1 %c, ptr %m, ptr %p
  ret ptr %r
}

define noalias ptr @src_noalias_result_leaks() {
  %m = call ptr @fresh()
  store ptr poison, ptr @g
  ret ptr %m
}

define noalias ptr @tgt_noalias_result_leaks() {
  %m = call ptr @fresh()
  store ptr %m, ptr @g
  ret ptr %m
}

define void @src_captured_for_poison(ptr captures(none) %p) {
  call void @use(ptr %p)
  store ptr poison, ptr @g
  ret void
}

define void @tgt_captured_for_poison(ptr captures(none) %p) {
  call void @use(ptr %p)
  store ptr %p, ptr @g
  ret void
}

define ptr @src_captured_for_undef(ptr noundef captures(none) %p) {
  call void @use(ptr %p)
  ret ptr undef
}

define ptr @tgt_captured_for_undef(ptr noundef captures(none) %p) {
  call void @use(ptr %p)
  ret ptr %p
}

define ptr @src_captured_by_a_fold(ptr captures(none) %p, i1 %c) {
  %r = select i1 %c, ptr poison, ptr %p
  ret ptr %r
}

define ptr @tgt_captured_by_a_fold(ptr captures(none) %p, i1 %c) {
  ret ptr %p
}

define ptr @src_captured_by_a_phi(ptr noundef captures(none) %p, i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %r = phi ptr [ undef, %entry ], [ %p, %set ]
  ret ptr %r
}

define ptr @tgt_captured_by_a_phi(ptr noundef captures(none) %p, i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  ret ptr %p
}

define i64 @src_address_captured(ptr captures(none) %p) {
  call void @use(ptr %p)
  ret i64 poison
}

define i64 @tgt_address_captured(ptr captures(none) %p) {
  call void @use(ptr %p)
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

define i1 @src_address_compared(ptr captures(none) %p, ptr %q) {
  call void @use(ptr %p)
  ret i1 poison
}

define i1 @tgt_address_compared(ptr captures(none) %p, ptr %q) {
  call void @use(ptr %p)
  %a = icmp ult ptr %p, %q
  ret i1 %a
}

define i32 @src_returned(i32 returned %x) {
  ret i32 poison
}

define i32 @tgt_returned(i32 returned %x) {
  ret i32 7
}
