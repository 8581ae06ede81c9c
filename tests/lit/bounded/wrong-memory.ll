; Bounded search alone refutes each of these.
; RUN: not verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s
; CHECK: 13 checks in {{.*}}: 13 refuted

@g = global i32 0
@h = global i32 0
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @src_may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i16 @src_partial_overlap(ptr noundef %p, ptr noundef %q) {
  %d = icmp ne ptr %p, %q
  call void @llvm.assume(i1 %d)
  store i16 1, ptr %p, align 1
  store i16 2, ptr %q, align 1
  %v = load i16, ptr %p, align 1
  ret i16 %v
}
define i16 @tgt_partial_overlap(ptr noundef %p, ptr noundef %q) {
  store i16 1, ptr %p, align 1
  store i16 2, ptr %q, align 1
  ret i16 1
}

define i32 @src_argument_is_a_global(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_argument_is_a_global(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  ret i32 1
}

define void @src_store_to_read_only(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
define void @tgt_store_to_read_only(ptr %p) {
  %s = alloca i8
  %v = load i8, ptr %p
  call void @llvm.memmove(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_last_byte_of_a_fill(ptr noundef %p) {
  call void @llvm.memset(ptr %p, i8 1, i64 100, i1 false)
  ret void
}
define void @tgt_last_byte_of_a_fill(ptr noundef %p) {
  call void @llvm.memset(ptr %p, i8 1, i64 99, i1 false)
  ret void
}

define void @src_move_becomes_copy(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_move_becomes_copy(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

define i8 @src_provenance_swapped(ptr noundef %p, ptr noundef %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_provenance_swapped(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %q
  ret i8 %v
}

define void @src_pointer_copied_as_integer(ptr noundef %p, ptr noundef %q) {
  %v = load ptr, ptr %q
  store ptr %v, ptr %p
  ret void
}
define void @tgt_pointer_copied_as_integer(ptr noundef %p, ptr noundef %q) {
  %v = load i64, ptr %q, align 8
  store i64 %v, ptr %p, align 8
  ret void
}

define ptr @src_inbounds_added(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 9
  ret ptr %q
}
define ptr @tgt_inbounds_added(ptr noundef %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 9
  ret ptr %q
}

define void @src_either_store_will_not_do() {
  %c = freeze i1 poison
  %p = select i1 %c, ptr @g, ptr @h
  store i32 0, ptr %p
  ret void
}
define void @tgt_either_store_will_not_do() {
  ret void
}

define ptr @src_returned_heap() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  ret ptr %p
}
define ptr @tgt_returned_heap() {
  %p = call ptr @malloc(i64 4)
  store i32 2, ptr %p
  ret ptr %p
}

define i8 @src_use_after_free(ptr %p) {
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}
define i8 @tgt_use_after_free(ptr %p) {
  call void @free(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

define void @src_volatile_load_dropped(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}
define void @tgt_volatile_load_dropped(ptr %p) {
  ret void
}
