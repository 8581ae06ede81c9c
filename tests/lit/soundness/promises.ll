; The target makes a promise in a place where few do. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-12: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@g = global i32 0, align 4
declare void @f()
declare i32 @spec(i32) speculatable
declare void @free(ptr)
declare i32 @pers(...)

define void @src_assume_does_not_return() {
  ret void
}

define void @tgt_assume_does_not_return() {
  call void @llvm.assume(i1 true) noreturn
  ret void
}

define void @src_marker_does_not_return() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

define void @tgt_marker_does_not_return() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a) noreturn
  ret void
}

define void @src_idle_call_does_not_return(i32 %x) {
  ret void
}

define void @tgt_idle_call_does_not_return(i32 %x) {
  %a = call i32 @llvm.smax.i32(i32 %x, i32 1) noreturn
  ret void
}

define i32 @src_intrinsic_in_another_convention() {
  ret i32 1
}

define i32 @tgt_intrinsic_in_another_convention() {
  %a = call fastcc i32 @llvm.smax.i32(i32 0, i32 1)
  ret i32 %a
}

define void @src_site_calls_callee_pure(i32 %x) {
  ret void
}

define void @tgt_site_calls_callee_pure(i32 %x) {
  %a = call i32 @spec(i32 %x) memory(none) willreturn nounwind
  ret void
}

define void @src_number_called_dereferenceable(i64 %x) {
  %p = inttoptr i64 %x to ptr
  ret void
}

define void @tgt_number_called_dereferenceable(i64 %x) {
  %p = inttoptr i64 %x to ptr , !dereferenceable !{i64 4}
  ret void
}

define ptr @src_number_never_freed(i64 %x) {
  %p = inttoptr i64 %x to ptr
  call void @free(ptr %p)
  ret ptr %p
}

define ptr @tgt_number_never_freed(i64 %x) {
  %p = inttoptr i64 %x to ptr , !nofree !0
  call void @free(ptr %p)
  ret ptr %p
}

define i32 @src_load_excludes_its_address_space(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt_load_excludes_its_address_space(ptr %p) {
  %v = load i32, ptr %p , !noalias.addrspace !{i32 0, i32 1}
  ret i32 %v
}

; A pointer refines poison, but this one must not be captured.
define void @src_captured_in_place_of_poison(ptr captures(none) %p, ptr %q) {
  store ptr poison, ptr %q
  ret void
}

define void @tgt_captured_in_place_of_poison(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}

define ptr @src_returned_in_place_of_undef(ptr captures(none) noundef %p) {
  ret ptr undef
}

define ptr @tgt_returned_in_place_of_undef(ptr captures(none) noundef %p) {
  ret ptr %p
}

define void @src_volatile_store_captures(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}

define void @tgt_volatile_store_captures(ptr captures(none) %p) {
  store volatile i32 1, ptr %p
  ret void
}

define void @src_uncaught_exception_unwinds(ptr %p) personality ptr @pers {
e:
  invoke void @f() to label %x unwind label %u
u:
  %l = landingpad {ptr, i32} catch ptr @g
  ret void
x:
  ret void
}

define void @tgt_uncaught_exception_unwinds(ptr %p) nounwind personality ptr @pers {
e:
  invoke void @f() to label %x unwind label %u
u:
  %l = landingpad {ptr, i32} catch ptr @g
  ret void
x:
  ret void
}

!0 = !{}
