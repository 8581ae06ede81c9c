; The target takes for granted what the function does not promise. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-10: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @state() memory(inaccessiblemem: read) nounwind willreturn
declare i32 @peek() speculatable nounwind willreturn memory(read)

define void @src_heap_beyond_memory() memory(none) {
  ret void
}

define void @tgt_heap_beyond_memory() memory(none) {
  %m = call ptr @malloc(i64 4)
  call void @free(ptr %m)
  ret void
}

define void @src_read_beyond_memory() memory(none) {
  ret void
}

define void @tgt_read_beyond_memory() memory(none) {
  %v = call i32 @peek()
  ret void
}

define i8 @src_noalias_load_used(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  ret i8 undef
}

define i8 @tgt_noalias_load_used(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}

define void @src_prefix() prefix i32 1 {
  ret void
}

define void @tgt_prefix() prefix i32 2 {
  ret void
}

define i64 @src_address_for_integer(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @tgt_address_for_integer(ptr noundef %p) {
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}

define i32 @src_empty_load_traps() {
  %v = load {}, ptr null
  ret i32 0
}

define i32 @tgt_empty_load_traps() {
  ret i32 1
}

define i32 @src_empty_store_added(ptr noundef %p) {
  ret i32 0
}

define i32 @tgt_empty_store_added(ptr noundef %p) {
  store {} zeroinitializer, ptr %p, align 4
  ret i32 0
}

define void @src_bundle_overridden() {
  %r = call i32 @pure(i32 1) ["deopt"()]
  ret void
}

define void @tgt_bundle_overridden() {
  %r = call i32 @pure(i32 1) memory(none) ["deopt"()]
  ret void
}

define ptr @src_launder_dropped(ptr noundef %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %q
}

define ptr @tgt_launder_dropped(ptr noundef %p) {
  ret ptr %p
}

define i32 @src_state_over_volatile(ptr %p) {
  %r = call i32 @state()
  store volatile i32 1, ptr %p
  %s = call i32 @state()
  ret i32 %s
}

define i32 @tgt_state_over_volatile(ptr %p) {
  %r = call i32 @state()
  store volatile i32 1, ptr %p
  ret i32 %r
}
