; Each run of one thread ends alike, and still the target is wrong. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-14: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare void @f()
declare void @cv() convergent
declare void @nd() noduplicate
declare i32 @conv(i32) convergent memory(none) nounwind willreturn
declare ptr addrspace(1) @leaf() "gc-leaf-function"

define void @src_inline_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_inline_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_inline_fill(ptr %p, ptr %q) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

define void @tgt_inline_fill(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

define void @src_inline_swapped(ptr %p, ptr %q) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 false)
  ret void
}

define void @tgt_inline_swapped(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr %q, i8 0, i64 4, i1 false)
  ret void
}

define void @src_fake_use(i32 %x) {
  call void (...) @llvm.fake.use(i32 %x)
  ret void
}

define void @tgt_fake_use(i32 %x) {
  ret void
}

define i32 @src_convergent_copied(i32 %x, i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  br label %j
b:
  br label %j
j:
  %v = call i32 @conv(i32 %x)
  ret i32 %v
}

define i32 @tgt_convergent_copied(i32 %x, i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @conv(i32 %x)
  ret i32 %u
b:
  br label %j
j:
  %v = call i32 @conv(i32 %x)
  ret i32 %v
}

define void @src_convergent_merged(i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  call void @cv()
  br label %j
b:
  call void @cv()
  br label %j
j:
  ret void
}

define void @tgt_convergent_merged(i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  br label %j
b:
  br label %j
j:
  call void @cv()
  ret void
}

define void @src_convergent_rotated(ptr %p) {
e:
  br label %h
h:
  call void @cv()
  %c = load i1, ptr %p
  br i1 %c, label %b, label %x
b:
  call void @f()
  br label %h
x:
  ret void
}

define void @tgt_convergent_rotated(ptr %p) {
e:
  call void @cv()
  %c = load i1, ptr %p
  br i1 %c, label %b, label %x
b:
  call void @f()
  call void @cv()
  %d = load i1, ptr %p
  br i1 %d, label %b, label %x
x:
  ret void
}

define void @src_noduplicate_copied(i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  br label %j
b:
  br label %j
j:
  call void @nd()
  ret void
}

define void @tgt_noduplicate_copied(i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  call void @nd()
  ret void
b:
  br label %j
j:
  call void @nd()
  ret void
}

define ptr addrspace(1) @src_dereferenceable_parameter(ptr addrspace(1) dereferenceable(8) %q) gc "statepoint-example" {
  call void @f()
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt_dereferenceable_parameter(ptr addrspace(1) dereferenceable(8) %q) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %q)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_noalias_parameter(ptr addrspace(1) noalias %q) gc "statepoint-example" {
  call void @f()
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt_noalias_parameter(ptr addrspace(1) noalias %q) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %q)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_noalias_result() gc "statepoint-example" {
  %q = call noalias ptr addrspace(1) @leaf()
  call void @f()
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt_noalias_result() gc "statepoint-example" {
  %q = call noalias ptr addrspace(1) @leaf()
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %q)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_invariant_load(ptr addrspace(1) %p) gc "statepoint-example" {
  %q = load ptr addrspace(1), ptr addrspace(1) %p, !invariant.load !0
  call void @f()
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt_invariant_load(ptr addrspace(1) %p) gc "statepoint-example" {
  %q = load ptr addrspace(1), ptr addrspace(1) %p, !invariant.load !0
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %q)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_dereferenceable_load(ptr addrspace(1) %p) gc "statepoint-example" {
  %q = load ptr addrspace(1), ptr addrspace(1) %p, !dereferenceable !5
  call void @f()
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt_dereferenceable_load(ptr addrspace(1) %p) gc "statepoint-example" {
  %q = load ptr addrspace(1), ptr addrspace(1) %p, !dereferenceable !5
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %q)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_constant_type(ptr addrspace(1) %p) gc "statepoint-example" {
  %q = load ptr addrspace(1), ptr addrspace(1) %p, !tbaa !25
  call void @f()
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt_constant_type(ptr addrspace(1) %p) gc "statepoint-example" {
  %q = load ptr addrspace(1), ptr addrspace(1) %p, !tbaa !25
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %q)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

!0 = !{}
!5 = !{i64 8}
!20 = !{!"root"}
!21 = !{!"int", !20, i64 0}
!25 = !{!21, !21, i64 0, i64 1}
