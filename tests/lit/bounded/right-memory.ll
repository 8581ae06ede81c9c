; Bounded search alone proves each of these.
; RUN: verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s
; CHECK: 18 checks in {{.*}}: 18 proved

@g = global i32 0
@h = global i32 0
@squares = constant [4 x i8] c"\00\01\04\09"
declare void @look() memory(read, inaccessiblemem: readwrite)
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @src_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 %x
}

define void @src_stored_back(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}
define void @tgt_stored_back(ptr %p) {
  ret void
}

define i32 @src_uninitialized(i32 noundef %x) {
  %s = alloca i32
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_uninitialized(i32 noundef %x) {
  ret i32 %x
}

define void @src_bytes_merged(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}
define void @tgt_bytes_merged(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}

define i32 @src_slot_is_not_the_argument(ptr %p) {
  %s = alloca i32
  store i32 1, ptr %s
  store i32 2, ptr %p
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_slot_is_not_the_argument(ptr %p) {
  store i32 2, ptr %p
  ret i32 1
}

define i32 @src_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @src_globals_are_apart() {
  store i32 1, ptr @g
  store i32 2, ptr @h
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_globals_are_apart() {
  store i32 2, ptr @h
  store i32 1, ptr @g
  ret i32 1
}

define i8 @src_table(i64 noundef %i) {
  %p = getelementptr inbounds i8, ptr @squares, i64 %i
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_table(i64 noundef %i) {
  %t = trunc i64 %i to i8
  %v = mul i8 %t, %t
  ret i8 %v
}

define void @src_copy_of_a_copy(ptr noundef %p, ptr noundef %q) {
  %s = alloca [200 x i8]
  call void @llvm.memcpy(ptr %s, ptr %q, i64 200, i1 false)
  call void @llvm.memcpy(ptr %p, ptr %s, i64 200, i1 false)
  ret void
}
define void @tgt_copy_of_a_copy(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 200, i1 false)
  ret void
}

define void @src_fill_overwritten(ptr noundef %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 1, i64 %n, i1 false)
  call void @llvm.memset(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}
define void @tgt_fill_overwritten(ptr noundef %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}

define i32 @src_dead_slot_reads_poison() {
  %s = alloca i32
  call void @llvm.lifetime.start(ptr %s)
  store i32 1, ptr %s
  call void @llvm.lifetime.end(ptr %s)
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_dead_slot_reads_poison() {
  ret i32 poison
}

define i32 @src_heap_promoted(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}
define i32 @tgt_heap_promoted(i32 %x) {
  ret i32 %x
}

define void @src_store_before_free(ptr %p) {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_store_before_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define i32 @src_pointer_through_a_slot(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %s = alloca ptr
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt_pointer_through_a_slot(i1 %c) {
  %v = select i1 %c, i32 1, i32 2
  ret i32 %v
}

define i1 @src_slots_differ() {
  %a = alloca i32
  %b = alloca i32
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
define i1 @tgt_slots_differ() {
  ret i1 false
}

define i32 @src_atomic_slot(i32 noundef %x) {
  %s = alloca i32
  store i32 %x, ptr %s
  %o = atomicrmw add ptr %s, i32 5 seq_cst
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_atomic_slot(i32 noundef %x) {
  %v = add i32 %x, 5
  ret i32 %v
}

define void @src_volatile_kept(ptr %p, i32 %x) {
  %y = add i32 %x, 0
  store volatile i32 %y, ptr %p
  ret void
}
define void @tgt_volatile_kept(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  ret void
}

define void @src_stored_again(i8 %x) {
  %y = mul i8 %x, 3
  store i8 %y, ptr @g
  call void @look()
  ret void
}
define void @tgt_stored_again(i8 %x) {
  %y = mul i8 %x, 3
  store i8 %y, ptr @g
  call void @look()
  store i8 %y, ptr @g
  ret void
}
