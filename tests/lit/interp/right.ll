; Each target refines its source only thanks to a choice or a promise of the source.
; RUN: verify-pass compare %s --engine concrete --accept tested | FileCheck %s
; CHECK: 28 checks in {{.*}}: 28 tested

@g = global i32 0
@weak = extern_weak global i32
declare void @any()
declare void @use(i32)
declare void @keep(ptr)
declare void @look(ptr captures(none) readonly)
declare ptr @pass(ptr)
declare noalias ptr @fresh()
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
declare void @tick() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @peek() memory(read) nounwind willreturn
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @safe(i32) memory(none) speculatable nounwind willreturn
declare i32 @place(ptr) memory(none) nounwind willreturn
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @personality(...)

define i32 @src_undef_is_any_value() {
  %a = alloca i32
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_undef_is_any_value() {
  ret i32 77
}

define i32 @src_undef_plus_one_may_overflow() {
  %v = add nsw i32 undef, 1
  ret i32 %v
}
define i32 @tgt_undef_plus_one_may_overflow() {
  ret i32 poison
}

define i32 @src_masked_undef(i32 noundef %x) {
  %a = and i32 undef, 255
  %b = shl i32 %x, 8
  %v = or i32 %a, %b
  ret i32 %v
}
define i32 @tgt_masked_undef(i32 noundef %x) {
  %b = shl i32 %x, 8
  %v = or i32 %b, 9
  ret i32 %v
}

define i32 @src_freeze_either_way() {
  %c = freeze i1 poison
  br i1 %c, label %a, label %b
a:
  call void @use(i32 1)
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_freeze_either_way() {
  call void @use(i32 1)
  ret i32 1
}

define i32 @src_frozen_word_branches() {
  %x = freeze i32 undef
  %c = icmp eq i32 %x, 12345
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_frozen_word_branches() {
  ret i32 1
}

define float @src_nan_payload(float %x) {
  %v = fmul float %x, 1.0
  ret float %v
}
define float @tgt_nan_payload(float %x) {
  ret float %x
}

define float @src_zero_sign(float %x) {
  %v = fadd nsz float %x, 0.0
  ret float %v
}
define float @tgt_zero_sign(float %x) {
  ret float %x
}

define i64 @src_slot_address() {
  %pad = alloca [9 x i64]
  %a = alloca i32
  %v = ptrtoint ptr %a to i64
  ret i64 %v
}
define i64 @tgt_slot_address() {
  %a = alloca i32
  %v = ptrtoint ptr %a to i64
  ret i64 %v
}

define i1 @src_slot_order() {
  %a = alloca i32
  %b = alloca i32
  %v = icmp ult ptr %a, %b
  ret i1 %v
}
define i1 @tgt_slot_order() {
  ret i1 false
}

define i32 @src_slot_through_integer() {
  %pad = alloca i64
  %a = alloca i32
  %n = ptrtoint ptr %a to i64
  %p = inttoptr i64 %n to ptr
  %v = call i32 @place(ptr %p)
  ret i32 %v
}
define i32 @tgt_slot_through_integer() {
  %a = alloca i32
  %n = ptrtoint ptr %a to i64
  %p = inttoptr i64 %n to ptr
  %v = call i32 @place(ptr %p)
  ret i32 %v
}

define i1 @src_slot_comes_back_then_dies() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %p = call ptr @pass(ptr %a)
  %v = icmp eq ptr %p, null
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i1 %v
}
define i1 @tgt_slot_comes_back_then_dies() {
  %a = alloca i32
  %p = call ptr @pass(ptr %a)
  %v = icmp eq ptr %p, null
  ret i1 %v
}

define i32 @src_uncaptured_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @look(ptr %a)
  call void @any()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_uncaptured_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @look(ptr %a)
  call void @any()
  ret i32 1
}

define i32 @src_tail_call_spares_slots() {
  %a = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %a
  tail call void @any()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_tail_call_spares_slots() {
  %a = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %a
  tail call void @any()
  ret i32 1
}

define void @src_fresh_memory_is_private() {
  %p = call ptr @fresh()
  store i32 1, ptr %p
  call void @any()
  ret void
}
define void @tgt_fresh_memory_is_private() {
  %p = call ptr @fresh()
  call void @any()
  ret void
}

define i32 @src_noalias_parameter(ptr noalias %p, ptr %q) nounwind {
  store i32 1, ptr %p
  store i32 2, ptr %q
  call void @any()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_noalias_parameter(ptr noalias %p, ptr %q) nounwind {
  store i32 2, ptr %q
  call void @any()
  store i32 1, ptr %p
  ret i32 1
}

define i32 @src_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  ret i32 1
}

define i32 @src_alias_scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !7
  store i32 2, ptr %q, !noalias !7
  %v = load i32, ptr %p, !alias.scope !7
  ret i32 %v
}
define i32 @tgt_alias_scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @src_invariant_load(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !invariant.load !{}
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_invariant_load(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 2, ptr %q
  ret i32 %a
}

define i32 @src_readonly_parameter_stays(ptr noalias readonly %p) {
  %a = load i32, ptr %p
  call void @keep(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_readonly_parameter_stays(ptr noalias readonly %p) {
  %a = load i32, ptr %p
  call void @keep(ptr %p)
  ret i32 %a
}

define i32 @src_pure_calls_merge(i32 %x) {
  %a = call i32 @pure(i32 %x)
  call void @any()
  %b = call i32 @pure(i32 %x)
  %v = add i32 %a, %b
  ret i32 %v
}
define i32 @tgt_pure_calls_merge(i32 %x) {
  %a = call i32 @pure(i32 %x)
  call void @any()
  %v = add i32 %a, %a
  ret i32 %v
}

define void @src_speculatable_call(i32 %x) {
  ret void
}
define void @tgt_speculatable_call(i32 %x) {
  %v = call i32 @safe(i32 %x)
  ret void
}

define i32 @src_division_over_call_that_returns(i32 %x) {
  call void @tick()
  %v = udiv i32 9, %x
  ret i32 %v
}
define i32 @tgt_division_over_call_that_returns(i32 %x) {
  %v = udiv i32 9, %x
  call void @tick()
  ret i32 %v
}

define i32 @src_dereferenceable_load(i1 %c, ptr dereferenceable(4) align 4 %p) {
  call void @keep(ptr %p)
  ret i32 0
}
define i32 @tgt_dereferenceable_load(i1 %c, ptr dereferenceable(4) align 4 %p) {
  call void @keep(ptr %p)
  %v = load i32, ptr %p
  ret i32 0
}

define i32 @src_endless_loop_must_progress(i8 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %c = icmp eq i8 %j, %n
  br i1 %c, label %done, label %loop
done:
  ret i32 1
}
define i32 @tgt_endless_loop_must_progress(i8 noundef %n) mustprogress {
  ret i32 1
}

define i32 @src_allocation_elided(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}
define i32 @tgt_allocation_elided(i32 %x) {
  ret i32 %x
}

define i32 @src_memcmp_gives_a_sign(ptr %p, ptr %q) {
  %v = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %v
}
define i32 @tgt_memcmp_gives_a_sign(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %v = call i32 @llvm.ucmp.i32.i8(i8 %a, i8 %b)
  ret i32 %v
}

define void @src_cleanup_is_a_call() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}
define void @tgt_cleanup_is_a_call() personality ptr @personality {
  call void @any()
  ret void
}

define i8 @src_huge_slot(i8 %x) {
  %a = alloca [1099511627776 x i8]
  %p = getelementptr inbounds i8, ptr %a, i64 1099511627775
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_huge_slot(i8 %x) {
  ret i8 %x
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
