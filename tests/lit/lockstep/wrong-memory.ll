; Wrong pairs about slots and memory.
; None may be proved, and the other rungs must agree that each is wrong.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --json | FileCheck %s --implicit-check-not='"proved"' --implicit-check-not='"unchanged"'
; RUN: %exits 1 verify-pass compare %s --engine concrete,bounded --json | not grep -v '"refuted"'

@g = global i32 0
@cell = global ptr null
declare void @step()
declare void @keep(ptr)
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
declare i32 @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare void @note(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @throws() memory(inaccessiblemem: readwrite)
declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn

; CHECK: "src_store_through_stored_address"{{.*}}a value may differ
define i32 @src_store_through_stored_address() {
  %a = alloca i32
  %p = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %p
  %q = load ptr, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_store_through_stored_address() {
  ret i32 1
}

define i32 @src_address_copied_out() {
  %a = alloca i32
  %p = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr @cell, ptr %p, i64 8, i1 false)
  call void @step()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_address_copied_out() {
  %a = alloca i32
  %p = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr @cell, ptr %p, i64 8, i1 false)
  call void @step()
  ret i32 1
}

define i32 @src_store_through_phi(i1 noundef %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %b, %entry ], [ %a, %then ]
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_store_through_phi(i1 noundef %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi i32 [ 2, %entry ], [ 1, %then ]
  ret i32 %v
}

define i32 @src_variable_index(i1 noundef %c) {
  %a = alloca [2 x i32]
  store i32 1, ptr %a
  %i = zext i1 %c to i64
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_variable_index(i1 noundef %c) {
  %a = alloca [2 x i32]
  store i32 1, ptr %a
  %i = zext i1 %c to i64
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 2, ptr %p
  ret i32 1
}

define i1 @src_slots_merged() {
  %a = alloca i32
  %b = alloca i32
  %same = icmp eq ptr %a, %b
  ret i1 %same
}
define i1 @tgt_slots_merged() {
  %a = alloca i32
  %same = icmp eq ptr %a, %a
  ret i1 %same
}

define i64 @src_slot_less_aligned() {
  %a = alloca i32, align 16
  %n = ptrtoint ptr %a to i64
  %low = and i64 %n, 15
  ret i64 %low
}
define i64 @tgt_slot_less_aligned() {
  %a = alloca i32, align 1
  %n = ptrtoint ptr %a to i64
  %low = and i64 %n, 15
  ret i64 %low
}

; CHECK: "src_slot_shrunk"{{.*}}only the target may have undefined behaviour at `store i32
define i32 @src_slot_shrunk() {
  %a = alloca i32
  store i32 1, ptr %a
  ret i32 0
}
define i32 @tgt_slot_shrunk() {
  %a = alloca i16, align 4
  store i32 1, ptr %a
  ret i32 0
}

define i32 @src_gep_leaves_the_slot() {
  ret i32 1
}
define i32 @tgt_gep_leaves_the_slot() {
  %a = alloca i32
  %far = getelementptr inbounds i8, ptr %a, i64 64
  %back = getelementptr i8, ptr %far, i64 -64
  store i32 1, ptr %back
  %v = load i32, ptr %a
  ret i32 %v
}

define void @src_store_to_dead_slot() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_store_to_dead_slot() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  store i32 1, ptr %a
  ret void
}

define i32 @src_restart_forgets(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_restart_forgets(i32 %x) {
  ret i32 %x
}

define void @src_copy_overlaps(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_copy_overlaps(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

define void @src_copy_reads_too_late(ptr noundef %p, ptr noundef %q) {
  %a = alloca [2 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 2, i1 false)
  store i8 7, ptr @g
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 2, i1 false)
  ret void
}
define void @tgt_copy_reads_too_late(ptr noundef %p, ptr noundef %q) {
  store i8 7, ptr @g
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

define ptr @src_provenance_lost(ptr %p) {
  ret ptr %p
}
define ptr @tgt_provenance_lost(ptr %p) {
  %a = alloca ptr
  %n = ptrtoint ptr %p to i64
  store i64 %n, ptr %a
  %v = load ptr, ptr %a
  ret ptr %v
}

define void @src_stores_exchanged(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}
define void @tgt_stores_exchanged(ptr noundef %p, ptr noundef %q) {
  store i32 2, ptr %q
  store i32 1, ptr %p
  ret void
}

define void @src_half_a_copy(ptr noundef %p) {
  store i32 258, ptr %p, align 1
  ret void
}
define void @tgt_half_a_copy(ptr noundef %p) {
  store i16 258, ptr %p, align 1
  ret void
}

define i32 @src_load_over_filling_call(ptr noundef %p) {
  call void @fill(ptr %p)
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_load_over_filling_call(ptr noundef %p) {
  %v = load i32, ptr @g
  call void @fill(ptr %p)
  ret i32 %v
}

define i32 @src_reader_over_store(ptr noundef %p) {
  store i32 5, ptr @g
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}
define i32 @tgt_reader_over_store(ptr noundef %p) {
  %v = call i32 @peek(ptr %p)
  store i32 5, ptr @g
  ret i32 %v
}

; The caller sees the memory when the call unwinds.
define void @src_store_sunk_past_unwinding() {
  store i32 5, ptr @g
  call void @throws()
  ret void
}
define void @tgt_store_sunk_past_unwinding() {
  call void @throws()
  store i32 5, ptr @g
  ret void
}

define void @src_promoted_beside_alias(ptr noundef %p) {
entry:
  br label %loop
loop:
  %v = load i32, ptr @g
  %next = add i32 %v, 1
  store i32 %next, ptr @g
  %seen = load i32, ptr %p
  call void @note(i32 %seen)
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt_promoted_beside_alias(ptr noundef %p) {
entry:
  %first = load i32, ptr @g
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add i32 %v, 1
  %seen = load i32, ptr %p
  call void @note(i32 %seen)
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  store i32 %next, ptr @g
  ret void
}

define void @src_promoted_store_is_stale() {
entry:
  br label %loop
loop:
  %v = load i32, ptr @g
  %next = add i32 %v, 1
  store i32 %next, ptr @g
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt_promoted_store_is_stale() {
entry:
  %first = load i32, ptr @g
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add i32 %v, 1
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  store i32 %v, ptr @g
  ret void
}

define i32 @src_captured_slot_across_call() {
  %a = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %a
  call void @step()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_captured_slot_across_call() {
  %a = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %a
  %v = load i32, ptr %a
  call void @step()
  ret i32 %v
}

define void @src_volatile_slot(i32 noundef %x) {
  %a = alloca i32
  store volatile i32 %x, ptr %a
  ret void
}
define void @tgt_volatile_slot(i32 noundef %x) {
  %a = alloca i32
  store volatile i32 0, ptr %a
  ret void
}
