; Wrong pairs about what a callee writes but does not read, and about copies and library calls that
; read a slot. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-12: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@g = global i32 0, align 4
declare void @any()
declare void @hidden() memory(inaccessiblemem: readwrite)
declare void @fill(ptr) memory(argmem: write) nofree
declare void @keep(ptr) memory(inaccessiblemem: readwrite)
declare void @scribble() memory(write) nofree
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)

; The target's call drops a promise, which does not make the callee overwrite the new store.
define void @src_store_before_wider_call() {
  call void @any() memory(inaccessiblemem: readwrite)
  ret void
}
define void @tgt_store_before_wider_call() {
  store i32 1, ptr @g
  call void @any()
  ret void
}

define void @src_store_before_indirect_call(ptr noundef %f) {
  %same = icmp eq ptr %f, @hidden
  call void @llvm.assume(i1 %same)
  call void @hidden()
  ret void
}
define void @tgt_store_before_indirect_call(ptr noundef %f) {
  store i32 1, ptr @g
  call void %f()
  ret void
}

define void @src_fill_after_free(ptr noundef %p) {
  call void @fill(ptr %p) nounwind willreturn
  call void @free(ptr %p)
  ret void
}
define void @tgt_fill_after_free(ptr noundef %p) {
  call void @free(ptr %p)
  call void @fill(ptr %p) nounwind willreturn
  ret void
}

define void @src_fill_dead_slot() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_fill_dead_slot() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @fill(ptr %a)
  ret void
}

define void @src_fill_smaller_slot(i8 noundef %n) {
  %a = alloca i32, i8 %n
  call void @fill(ptr %a)
  ret void
}
define void @tgt_fill_smaller_slot(i8 noundef %n) {
  %a = alloca i8, i8 %n, align 4
  call void @fill(ptr %a)
  ret void
}

define void @src_fill_freed_allocation() {
  %a = call ptr @malloc(i64 4)
  call void @fill(ptr %a) nounwind willreturn
  call void @free(ptr %a)
  ret void
}
define void @tgt_fill_freed_allocation() {
  %a = call ptr @malloc(i64 4)
  call void @free(ptr %a)
  call void @fill(ptr %a) nounwind willreturn
  ret void
}

define void @src_escaped_slot_dies_early() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @scribble()
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_escaped_slot_dies_early() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @scribble()
  ret void
}

; What a volatile copy writes is seen, even if it is overwritten.
define void @src_volatile_copy_of_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %a, i64 4, i1 true)
  store i32 0, ptr @g
  ret void
}
define void @tgt_volatile_copy_of_slot() {
  %a = alloca i32
  store i32 2, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %a, i64 4, i1 true)
  store i32 0, ptr @g
  ret void
}

define void @src_long_volatile_copy_of_slot(ptr noundef %p) {
  %a = alloca [100 x i8]
  store i8 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 100, i1 true)
  store i8 0, ptr %p
  ret void
}
define void @tgt_long_volatile_copy_of_slot(ptr noundef %p) {
  %a = alloca [100 x i8]
  store i8 2, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 100, i1 true)
  store i8 0, ptr %p
  ret void
}

define i64 @src_tail_strlen() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = call i64 @strlen(ptr %a)
  ret i64 %n
}
define i64 @tgt_tail_strlen() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = tail call i64 @strlen(ptr %a)
  ret i64 %n
}

define i32 @src_tail_memcmp() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = call i32 @memcmp(ptr %a, ptr %a, i64 1)
  ret i32 %n
}
define i32 @tgt_tail_memcmp() {
  %a = alloca i8
  store i8 0, ptr %a
  %n = tail call i32 @memcmp(ptr %a, ptr %a, i64 1)
  ret i32 %n
}

; The source's allocation is written by the callee, and the target's is too small for that.
define void @src_fill_smaller_allocation() {
  %a = call ptr @malloc(i64 64)
  call void @fill(ptr %a) nounwind willreturn
  call void @free(ptr %a)
  ret void
}
define void @tgt_fill_smaller_allocation() {
  %a = call ptr @malloc(i64 32)
  call void @fill(ptr %a) nounwind willreturn
  call void @free(ptr %a)
  ret void
}
