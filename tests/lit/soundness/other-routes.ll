; An access takes another way to its bytes than the source's, or others reach them. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-17: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@g = global i32 0
declare void @f()
declare void @val(i32)
declare i32 @setjmp(ptr) returns_twice
declare void @use(ptr)
declare void @nf(ptr) nofree
declare ptr @malloc(i64)

define i32 @src_load_through_noalias(ptr noalias dereferenceable(4) %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr @g
  call void @f()
  ret i32 %v
b:
  ret i32 0
}

define i32 @tgt_load_through_noalias(ptr noalias dereferenceable(4) %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  call void @f()
  ret i32 %v
b:
  ret i32 0
}

define void @src_store_beside_noalias(ptr noalias noundef %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
b:
  ret void
}

define void @tgt_store_beside_noalias(ptr noalias noundef %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr @g
  call void @use(ptr %p)
  ret void
b:
  ret void
}

define i32 @src_noalias_on_writable(ptr writable dereferenceable(4) %p, ptr %q) {
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt_noalias_on_writable(ptr noalias writable dereferenceable(4) %p, ptr %q) {
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @src_load_beside_writable(ptr noalias writable dereferenceable(4) %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}

define i32 @tgt_load_beside_writable(ptr noalias writable dereferenceable(4) %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr @g
  ret i32 %v
b:
  ret i32 0
}

define void @src_store_through_dead(ptr dead_on_return dereferenceable(4) %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr @g
  ret void
b:
  ret void
}

define void @tgt_store_through_dead(ptr dead_on_return dereferenceable(4) %p) {
  %c = icmp eq ptr %p, @g
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  ret void
b:
  ret void
}

define void @src_writable_beyond(ptr noalias writable dereferenceable(4) %p, i1 %c) {
  %q = getelementptr i8, ptr %p, i64 8
  %v = load i8, ptr %q
  ret void
}

define void @tgt_writable_beyond(ptr noalias writable dereferenceable(4) %p, i1 %c) {
  %q = getelementptr i8, ptr %p, i64 8
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %q, i64 1, i1 false)
  ret void
}

define void @src_writable_of_no_size(ptr noalias writable %p, ptr noalias %r) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %v = load i8, ptr %q
  ret void
}

define void @tgt_writable_of_no_size(ptr noalias writable %p, ptr noalias %r) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %q, i64 1, i1 false)
  ret void
}

define void @src_writable_escaped(ptr noalias writable dereferenceable(4) %p) {
  call void @nf(ptr %p)
  ret void
}

define void @tgt_writable_escaped(ptr noalias writable dereferenceable(4) %p) {
  call void @nf(ptr %p)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_slot_escaped() {
  %p = alloca i32
  call void @use(ptr %p)
  call void @f()
  ret void
}

define void @tgt_slot_escaped() {
  %p = alloca i32
  call void @use(ptr %p)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  call void @f()
  ret void
}

define void @src_slot_store_speculated(i1 noundef %c) {
  %p = alloca i32
  call void @use(ptr %p)
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %b
b:
  ret void
}

define void @tgt_slot_store_speculated(i1 noundef %c) {
  %p = alloca i32
  call void @use(ptr %p)
  store i32 1, ptr %p
  ret void
}

define void @src_heap_escaped() {
  %p = call ptr @malloc(i64 4)
  store i8 1, ptr %p
  call void @nf(ptr %p)
  %v = load i8, ptr %p
  ret void
}

define void @tgt_heap_escaped() {
  %p = call ptr @malloc(i64 4)
  store i8 1, ptr %p
  call void @nf(ptr %p)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_load_after_nofree(ptr %p) {
  %v = load i32, ptr %p
  call void @nf(ptr %p)
  ret void
}

define void @tgt_load_after_nofree(ptr %p) {
  call void @nf(ptr %p)
  %v = load i32, ptr %p
  ret void
}

define i32 @src_atomic_then_plain(ptr %q) {
  store atomic i32 1, ptr %q monotonic, align 4
  ret i32 1
}

define i32 @tgt_atomic_then_plain(ptr %q) {
  store atomic i32 1, ptr %q monotonic, align 4
  %w = load i32, ptr %q
  ret i32 %w
}

define void @src_plain_around_atomic(ptr %q) {
  store atomic i32 1, ptr %q monotonic, align 4
  ret void
}

define void @tgt_plain_around_atomic(ptr %q) {
  store atomic i32 1, ptr %q monotonic, align 4
  store i32 1, ptr %q
  ret void
}

define void @src_plain_before_atomic(ptr %q) {
  store atomic i32 1, ptr %q monotonic, align 4
  ret void
}

define void @tgt_plain_before_atomic(ptr %q) {
  store i32 7, ptr %q
  store atomic i32 1, ptr %q monotonic, align 4
  ret void
}

define void @src_failed_cmpxchg(ptr %q) {
  %o = cmpxchg ptr %q, i32 0, i32 1 monotonic monotonic
  ret void
}

define void @tgt_failed_cmpxchg(ptr %q) {
  %o = cmpxchg ptr %q, i32 0, i32 1 monotonic monotonic
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %q, i64 4, i1 false)
  ret void
}

define i32 @src_setjmp_slot(ptr %b) {
  %a = alloca i32
  %x = alloca i32
  store volatile i32 1, ptr %a
  %r = call i32 @setjmp(ptr %b)
  %v = load volatile i32, ptr %a
  call void @val(i32 %v)
  store volatile i32 2, ptr %x
  call void @f()
  ret i32 0
}

define i32 @tgt_setjmp_slot(ptr %b) {
  %a = alloca i32
  store volatile i32 1, ptr %a
  %r = call i32 @setjmp(ptr %b)
  %v = load volatile i32, ptr %a
  call void @val(i32 %v)
  store volatile i32 2, ptr %a
  call void @f()
  ret i32 0
}
