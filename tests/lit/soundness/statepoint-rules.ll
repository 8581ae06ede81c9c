; Rewrites that break the rules of statepoints, though every run ends alike. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-17: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare void @f()

define ptr addrspace(1) @src_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %p, i64 4096
  call void @f()
  ret ptr addrspace(1) %d
}

define ptr addrspace(1) @tgt_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %p, i64 4096
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %d)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_own_base_later(ptr addrspace(1) %p) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %p, i64 4096
  call void @f()
  call void @f()
  ret ptr addrspace(1) %d
}

define ptr addrspace(1) @tgt_own_base_later(ptr addrspace(1) %p) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %p, i64 4096
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p, ptr addrspace(1) %d)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  %u = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %r)]
  %s = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %u, i32 0, i32 0)
  ret ptr addrspace(1) %s
}

define ptr addrspace(1) @src_own_base_merged(ptr addrspace(1) %p, i1 noundef %c) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %p, i64 4096
  %m = select i1 %c, ptr addrspace(1) %p, ptr addrspace(1) %d
  call void @f()
  ret ptr addrspace(1) %m
}

define ptr addrspace(1) @tgt_own_base_merged(ptr addrspace(1) %p, i1 noundef %c) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %p, i64 4096
  %m = select i1 %c, ptr addrspace(1) %p, ptr addrspace(1) %d
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %m)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define void @src_callee_promise() gc "statepoint-example" {
  call void @f()
  ret void
}

define void @tgt_callee_promise() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr noundef align 4096 elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @src_operand_promise() gc "statepoint-example" {
  call void @f()
  ret void
}

define void @tgt_operand_promise() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 noundef range(i64 1, 2) 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @src_statepoint_touches_nothing() gc "statepoint-example" {
  call void @f() memory(none)
  ret void
}

define void @tgt_statepoint_touches_nothing() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) memory(none)
  ret void
}

define void @src_function_touches_nothing() memory(none) gc "statepoint-example" {
  call void @f()
  ret void
}

define void @tgt_function_touches_nothing() memory(none) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @src_stale_entry(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @f()
  call void @f()
  ret void
}

define void @tgt_stale_entry(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  %u = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  ret void
}

define void @src_empty_deopt_dropped() gc "statepoint-example" {
  call void @f() ["deopt"()]
  ret void
}

define void @tgt_empty_deopt_dropped() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @src_call_left_plain() gc "statepoint-example" {
  call void @f()
  call void @f()
  ret void
}

define void @tgt_call_left_plain() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  call void @f()
  ret void
}

define i64 @src_offset_from_undef_base(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q) gc "statepoint-example" {
  call void @f() "gc-leaf-function"
  %b = select i1 undef, ptr addrspace(1) %p, ptr addrspace(1) %q
  %d = getelementptr i8, ptr addrspace(1) %b, i64 8
  %o = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %d)
  call void @f()
  ret i64 %o
}

define i64 @tgt_offset_from_undef_base(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q) gc "statepoint-example" {
  call void @f() "gc-leaf-function"
  %b = select i1 undef, ptr addrspace(1) %p, ptr addrspace(1) %q
  %d = getelementptr i8, ptr addrspace(1) %b, i64 8
  %x = ptrtoint ptr addrspace(1) %d to i64
  %y = ptrtoint ptr addrspace(1) %b to i64
  %o = sub i64 %x, %y
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret i64 %o
}

define ptr addrspace(1) @src_laundered_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %g)
  call void @f()
  ret ptr addrspace(1) %d
}

define ptr addrspace(1) @tgt_laundered_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %g)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %d)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_stripped_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.strip.invariant.group.p1(ptr addrspace(1) %g)
  call void @f()
  ret ptr addrspace(1) %d
}

define ptr addrspace(1) @tgt_stripped_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.strip.invariant.group.p1(ptr addrspace(1) %g)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %d)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src_masked_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %d = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %p, i64 -4096)
  call void @f()
  ret ptr addrspace(1) %d
}

define ptr addrspace(1) @tgt_masked_own_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %d = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %p, i64 -4096)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %d)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define i64 @src_laundered_offset(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %g)
  %o = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %d)
  call void @f()
  ret i64 %o
}

define i64 @tgt_laundered_offset(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %g)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret i64 0
}

define i64 @src_offset_left(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %g)
  %o = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %d)
  call void @f()
  ret i64 %o
}

define i64 @tgt_offset_left(ptr addrspace(1) %p) gc "statepoint-example" {
  %g = getelementptr i8, ptr addrspace(1) %p, i64 8
  %d = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %g)
  %o = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %d)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret i64 %o
}

define void @src_other_id(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @f() "statepoint-id"="9"
  ret void
}

define void @tgt_other_id(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 8, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}
