; Changes that only another thread can tell from the source. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-22: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@flag = global i32 0
@data = global i32 0
declare void @lock()
declare i32 @state() memory(inaccessiblemem: read) nounwind willreturn

define void @src_load_after_release(ptr %p) {
  %v = load i32, ptr %p
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

define void @tgt_load_after_release(ptr %p) {
  %v = load i32, ptr %p
  store atomic i32 1, ptr @flag release, align 4
  %w = load i32, ptr %p
  ret void
}

define void @src_idle_store_before_acquire() {
  %f = load atomic i8, ptr @flag acquire, align 4
  store i8 1, ptr @data
  ret void
}

define void @tgt_idle_store_before_acquire() {
  call void @llvm.memmove.p0.p0.i64(ptr @data, ptr @data, i64 1, i1 false)
  %f = load atomic i8, ptr @flag acquire, align 4
  store i8 1, ptr @data
  ret void
}

define void @src_weaker_store() {
  store atomic i32 1, ptr @flag seq_cst, align 4
  ret void
}

define void @tgt_weaker_store() {
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

define void @src_weaker_failure() {
  %r = cmpxchg ptr @flag, i32 0, i32 1 acquire acquire
  ret void
}

define void @tgt_weaker_failure() {
  %r = cmpxchg ptr @flag, i32 0, i32 1 acquire monotonic
  ret void
}

define void @src_weaker_fence() {
  fence seq_cst
  ret void
}

define void @tgt_weaker_fence() {
  fence acq_rel
  ret void
}

define void @src_narrower_fence() {
  fence seq_cst
  ret void
}

define void @tgt_narrower_fence() {
  fence syncscope("singlethread") seq_cst
  ret void
}

define void @src_dropped_fence() {
  fence release
  ret void
}

define void @tgt_dropped_fence() {
  ret void
}

define i32 @src_unordered_load_made_plain() {
  %v = load atomic i32, ptr @data unordered, align 4
  ret i32 %v
}

define i32 @tgt_unordered_load_made_plain() {
  %v = load i32, ptr @data
  ret i32 %v
}

define i32 @src_unordered_load_after_store(ptr noalias %p) {
  store i32 0, ptr %p
  %v = load atomic i32, ptr @data unordered, align 4
  ret i32 %v
}

define i32 @tgt_unordered_load_after_store(ptr noalias %p) {
  %v = load i32, ptr @data
  store i32 0, ptr %p
  ret i32 %v
}

define i16 @src_unordered_load_torn() {
  %v = load atomic i32, ptr @data unordered, align 4
  %t = trunc i32 %v to i16
  ret i16 %t
}

define i16 @tgt_unordered_load_torn() {
  %v = load i16, ptr @data
  ret i16 %v
}

define void @src_unordered_store_torn() {
  store atomic i32 0, ptr @data unordered, align 4
  ret void
}

define void @tgt_unordered_store_torn() {
  store atomic i16 0, ptr @data unordered, align 4
  store atomic i16 0, ptr getelementptr (i8, ptr @data, i64 2) unordered, align 2
  ret void
}

define void @src_unordered_store_invented() {
  store atomic i32 1, ptr @data unordered, align 4
  ret void
}

define void @tgt_unordered_store_invented() {
  %v = load atomic i32, ptr @data unordered, align 4
  store atomic i32 7, ptr @data unordered, align 4
  store atomic i32 1, ptr @data unordered, align 4
  ret void
}

define void @src_unordered_scope() {
  store atomic i32 1, ptr @data unordered, align 4
  ret void
}

define void @tgt_unordered_scope() {
  store atomic i32 1, ptr @data syncscope("singlethread") unordered, align 4
  ret void
}

define i32 @src_unordered_load_scope() {
  %v = load atomic i32, ptr @data unordered, align 4
  ret i32 %v
}

define i32 @tgt_unordered_load_scope() {
  %v = load atomic i32, ptr @data syncscope("singlethread") unordered, align 4
  ret i32 %v
}

define i32 @src_unordered_load_repeated() {
  %v = load atomic i32, ptr @data unordered, align 4
  %r = xor i32 %v, %v
  ret i32 %r
}

define i32 @tgt_unordered_load_repeated() {
  %v = load atomic i32, ptr @data unordered, align 4
  %w = load atomic i32, ptr @data unordered, align 4
  %r = xor i32 %v, %w
  ret i32 %r
}

define i32 @src_unordered_load_beside_plain(ptr %p) {
  %u = load i32, ptr %p
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

define i32 @tgt_unordered_load_beside_plain(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i8 @src_unordered_load_of_bytes() {
  %v = load atomic i8, ptr @data unordered, align 4
  ret i8 %v
}

define i8 @tgt_unordered_load_of_bytes() {
  %v = load i32, ptr @data
  %t = trunc i32 %v to i8
  ret i8 %t
}

define void @src_store_speculated(i1 noundef %c) {
  br i1 %c, label %set, label %done
set:
  store i8 1, ptr @data
  br label %done
done:
  ret void
}

define void @tgt_store_speculated(i1 noundef %c) {
  call void @llvm.memmove.p0.p0.i64(ptr @data, ptr @data, i64 1, i1 false)
  br i1 %c, label %set, label %done
set:
  store i8 1, ptr @data
  br label %done
done:
  ret void
}

define void @src_store_before_lock() {
  call void @lock()
  store i8 1, ptr @data
  ret void
}

define void @tgt_store_before_lock() {
  call void @llvm.memmove.p0.p0.i64(ptr @data, ptr @data, i64 1, i1 false)
  call void @lock()
  store i8 1, ptr @data
  ret void
}

define void @src_store_before_lock_that_returns() {
  call void @lock() nounwind willreturn
  store i8 1, ptr @data
  ret void
}

define void @tgt_store_before_lock_that_returns() {
  call void @llvm.memmove.p0.p0.i64(ptr @data, ptr @data, i64 1, i1 false)
  call void @lock() nounwind willreturn
  store i8 1, ptr @data
  ret void
}

define void @src_store_widened() {
  store i8 1, ptr @data
  ret void
}

define void @tgt_store_widened() {
  call void @llvm.memmove.p0.p0.i64(ptr @data, ptr @data, i64 4, i1 false)
  store i8 1, ptr @data
  ret void
}

define i32 @src_state_over_acquire(ptr %p) {
  %r = call i32 @state()
  %f = load atomic i32, ptr %p acquire, align 4
  %s = call i32 @state()
  ret i32 %s
}

define i32 @tgt_state_over_acquire(ptr %p) {
  %r = call i32 @state()
  %f = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}
