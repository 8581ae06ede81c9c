; The concrete rung alone refutes each pair, with the right kind of fault.
; RUN: not verify-pass compare %s --engine concrete --json | FileCheck %s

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

; CHECK: "src_frozen_thawed"{{.*}}"kind":{{ ?}}"more-undef"
define i8 @src_frozen_thawed(i8 %x) {
  %v = freeze i8 undef
  ret i8 %v
}
define i8 @tgt_frozen_thawed(i8 %x) {
  ret i8 undef
}

; CHECK: "src_doubled_undef"{{.*}}"kind":{{ ?}}"more-undef"
define i8 @src_doubled_undef(i8 %x) {
  %v = shl i8 %x, 1
  ret i8 %v
}
define i8 @tgt_doubled_undef(i8 %x) {
  %v = add i8 %x, %x
  ret i8 %v
}

; CHECK: "src_neither_way"{{.*}}"kind":{{ ?}}"wrong-value"
define i32 @src_neither_way() {
  %c = freeze i1 poison
  %v = select i1 %c, i32 1, i32 2
  ret i32 %v
}
define i32 @tgt_neither_way() {
  ret i32 3
}

; CHECK: "src_nan_is_no_infinity"{{.*}}"kind":{{ ?}}"wrong-value"
define float @src_nan_is_no_infinity() {
  %v = fdiv float 0.0, 0.0
  ret float %v
}
define float @tgt_nan_is_no_infinity() {
  ret float 0x7FF0000000000000
}

; CHECK: "src_distance_in_slot"{{.*}}"kind":{{ ?}}"wrong-value"
define i64 @src_distance_in_slot() {
  %a = alloca i64
  %p = getelementptr i8, ptr %a, i64 3
  %x = ptrtoint ptr %p to i64
  %y = ptrtoint ptr %a to i64
  %v = sub i64 %x, %y
  ret i64 %v
}
define i64 @tgt_distance_in_slot() {
  ret i64 4
}

; CHECK: "src_wide_overflow"{{.*}}"kind":{{ ?}}"more-poison"
define i200 @src_wide_overflow(i200 noundef %x) {
  %v = add i200 %x, 1
  ret i200 %v
}
define i200 @tgt_wide_overflow(i200 noundef %x) {
  %v = add nuw i200 %x, 1
  ret i200 %v
}

; CHECK: "src_dead_slot"{{.*}}"kind":{{ ?}}"more-poison"
define i32 @src_dead_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_dead_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

; CHECK: "src_slot_alignment"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define i32 @src_slot_alignment() {
  %a = alloca i32, align 4
  store i32 1, ptr %a
  ret i32 0
}
define i32 @tgt_slot_alignment() {
  %a = alloca i32, align 4
  store i32 1, ptr %a, align 8
  ret i32 0
}

; CHECK: "src_store_introduced"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define i32 @src_store_introduced(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_store_introduced(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret i32 %v
}

; CHECK: "src_load_after_callee_frees"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define i32 @src_load_after_callee_frees(ptr %p) {
  %v = load i32, ptr %p
  call void @keep(ptr %p)
  ret i32 0
}
define i32 @tgt_load_after_callee_frees(ptr %p) {
  call void @keep(ptr %p)
  %v = load i32, ptr %p
  ret i32 0
}

; CHECK: "src_pure_call_speculated"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define void @src_pure_call_speculated(i32 %x) {
  ret void
}
define void @tgt_pure_call_speculated(i32 %x) {
  %v = call i32 @pure(i32 %x)
  ret void
}

; CHECK: "src_division_over_volatile_store"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define i32 @src_division_over_volatile_store(i32 %x) {
  store volatile i32 0, ptr @g
  %v = udiv i32 1, %x
  ret i32 %v
}
define i32 @tgt_division_over_volatile_store(i32 %x) {
  %v = udiv i32 1, %x
  store volatile i32 0, ptr @g
  ret i32 %v
}

; CHECK: "src_weak_global_loaded"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define void @src_weak_global_loaded() {
  ret void
}
define void @tgt_weak_global_loaded() {
  %v = load i32, ptr @weak
  ret void
}

; CHECK: "src_tail_added"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define void @src_tail_added() {
  %a = alloca i32
  call void @look(ptr %a)
  ret void
}
define void @tgt_tail_added() {
  %a = alloca i32
  tail call void @look(ptr %a)
  ret void
}

; CHECK: "src_noalias_added"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define void @src_noalias_added(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 1, ptr %q
  ret void
}
define void @tgt_noalias_added(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 1, ptr %q
  ret void
}

; CHECK: "src_tbaa_added"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define void @src_tbaa_added(ptr %p, ptr %q) {
  store i32 0, ptr %p
  store i32 0, ptr %q
  ret void
}
define void @tgt_tbaa_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !3
  store i32 0, ptr %q, !tbaa !4
  ret void
}

; CHECK: "src_mustprogress_added"{{.*}}"kind":{{ ?}}"undefined-behaviour"
define void @src_mustprogress_added() {
entry:
  br label %loop
loop:
  br label %loop
}
define void @tgt_mustprogress_added() mustprogress {
entry:
  br label %loop
loop:
  br label %loop
}

; CHECK: "src_reader_over_hidden_state"{{.*}}"kind":{{ ?}}"wrong-value"
define i32 @src_reader_over_hidden_state() {
  %v = call i32 @peek()
  call void @tick()
  ret i32 %v
}
define i32 @tgt_reader_over_hidden_state() {
  call void @tick()
  %v = call i32 @peek()
  ret i32 %v
}

; CHECK: "src_heap_object_returned"{{.*}}"kind":{{ ?}}"wrong-memory"
define ptr @src_heap_object_returned() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  ret ptr %p
}
define ptr @tgt_heap_object_returned() {
  %p = call ptr @malloc(i64 4)
  store i32 2, ptr %p
  ret ptr %p
}

; CHECK: "src_memcmp_sign"{{.*}}"kind":{{ ?}}"wrong-value"
define i32 @src_memcmp_sign(ptr %p, ptr %q) {
  %v = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %v
}
define i32 @tgt_memcmp_sign(ptr %p, ptr %q) {
  %v = call i32 @memcmp(ptr %q, ptr %p, i64 1)
  ret i32 %v
}

; CHECK: "src_call_dropped"{{.*}}"kind":{{ ?}}"wrong-call"
define void @src_call_dropped() {
  call void @any()
  ret void
}
define void @tgt_call_dropped() {
  ret void
}

; CHECK: "src_volatile_load_dropped"{{.*}}"kind":{{ ?}}"wrong-volatile"
define void @src_volatile_load_dropped() {
  %v = load volatile i32, ptr @g
  ret void
}
define void @tgt_volatile_load_dropped() {
  ret void
}

; CHECK: "src_counter_never_repeats"{{.*}}"kind":{{ ?}}"wrong-termination"
define i32 @src_counter_never_repeats() {
  ret i32 0
}
define i32 @tgt_counter_never_repeats() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  br i1 true, label %loop, label %done
done:
  %v = trunc i64 %j to i32
  ret i32 %v
}

; CHECK: "src_exception_swallowed"{{.*}}"kind":{{ ?}}"wrong-unwinding"
define void @src_exception_swallowed() personality ptr @personality {
  call void @any()
  ret void
}
define void @tgt_exception_swallowed() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK: "src_variadic_argument"{{.*}}"kind":{{ ?}}"wrong-value"
define i32 @src_variadic_argument(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %l, i32
  %v = freeze i32 %b
  ret i32 %v
}
define i32 @tgt_variadic_argument(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  %v = freeze i32 %a
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}

; CHECK: "src_escaped_noalias"{{.*}}"kind":{{ ?}}"wrong-value"
define i32 @src_escaped_noalias(ptr noalias %p) {
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @any()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_escaped_noalias(ptr noalias %p) {
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @any()
  ret i32 1
}

@table = constant [100 x i32] zeroinitializer

; CHECK: "src_large_constant"{{.*}}"kind":{{ ?}}"wrong-value"
define i32 @src_large_constant() {
  %v = load i32, ptr getelementptr (i8, ptr @table, i64 140)
  ret i32 %v
}
define i32 @tgt_large_constant() {
  ret i32 1
}
