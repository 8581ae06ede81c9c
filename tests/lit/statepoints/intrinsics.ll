; Intrinsics that the rewrite replaces.
; RUN: verify-pass opt rewrite-statepoints-for-gc %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes="verify<safepoint-ir>" -disable-output %t
; RUN: verify-pass rewrite-statepoints-for-gc --engine lockstep,concrete --accept tested %s

target datalayout = "e-ni:1"

declare void @collect()

; CHECK-LABEL: @queries(
; CHECK-NOT: ptrtoint
; CHECK: [[OFFSET:%.*]] = mul i64 %i, 4
; CHECK: store i64 [[OFFSET]], ptr addrspace(1) %a.relocated
define void @queries(ptr addrspace(1) %a, i64 %i) gc "statepoint-example" {
  %cell = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %base = call ptr addrspace(1) @llvm.experimental.gc.get.pointer.base.p1.p1(ptr addrspace(1) %cell)
  %offset = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %cell)
  call void @collect()
  store i64 %offset, ptr addrspace(1) %base
  ret void
}

; CHECK-LABEL: @deoptimizes(
; CHECK-NEXT: elementtype(void (i32)) @__llvm_deoptimize, i32 1, i32 0, i32 %x, i32 0, i32 0) [ "deopt"(i32 1) ]
; CHECK-NEXT: unreachable
define i32 @deoptimizes(i32 %x) gc "statepoint-example" {
  %r = call i32 (...) @llvm.experimental.deoptimize.i32(i32 %x) [ "deopt"(i32 1) ]
  ret i32 %r
}

; CHECK-LABEL: @copies(
; CHECK: @__llvm_memcpy_element_unordered_atomic_safepoint_4, i32 5, i32 0, ptr addrspace(1) %to, i64 16, ptr addrspace(1) %from, i64 0, i32 8,
define void @copies(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "statepoint-example" {
  %inside = getelementptr i8, ptr addrspace(1) %to, i64 16
  call void @llvm.memcpy.element.unordered.atomic.p1.p1.i32(ptr addrspace(1) align 4 %inside, ptr addrspace(1) align 4 %from, i32 8, i32 4)
  ret void
}

; CHECK-LABEL: @base_of_a_base(
; CHECK-NEXT: ret ptr addrspace(1) %p
define ptr addrspace(1) @base_of_a_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %b = call ptr addrspace(1) @llvm.experimental.gc.get.pointer.base.p1.p1(ptr addrspace(1) %p)
  ret ptr addrspace(1) %b
}

; CHECK-LABEL: @laundered(
; CHECK: "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %same)
; CHECK: %same.relocated = {{.*}} i32 0, i32 1)
define i8 @laundered(ptr addrspace(1) %a) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %a, i64 8
  %same = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %field)
  call void @collect()
  %v = load i8, ptr addrspace(1) %same
  ret i8 %v
}

; CHECK-LABEL: @offset_of_a_scalable_step(
; CHECK: [[END:%.*]] = ptrtoint ptr addrspace(1) %second
; CHECK: [[START:%.*]] = ptrtoint ptr addrspace(1) %a
; CHECK: sub i64 [[END]], [[START]]
define i64 @offset_of_a_scalable_step(ptr addrspace(1) %a) gc "statepoint-example" {
  %second = getelementptr <vscale x 4 x i8>, ptr addrspace(1) %a, i64 1
  %offset = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %second)
  ret i64 %offset
}
