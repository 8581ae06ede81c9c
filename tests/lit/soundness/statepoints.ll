; Wrong rewrites whose relocations are right. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-4: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare void @f()
declare float @getf()

define void @src_call_becomes_no_ops() gc "statepoint-example" {
  call void @f()
  ret void
}

define void @tgt_call_becomes_no_ops() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 8, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define float @src_result_called_finite() gc "statepoint-example" {
  %v = call float @getf()
  ret float %v
}

define float @tgt_result_called_finite() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(float ()) @getf, i32 0, i32 0, i32 0, i32 0)
  %v = call ninf float @llvm.experimental.gc.result.f32(token %t)
  ret float %v
}

define float @src_result_loses_its_sign() gc "statepoint-example" {
  %v = call float @getf()
  ret float %v
}

define float @tgt_result_loses_its_sign() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(float ()) @getf, i32 0, i32 0, i32 0, i32 0)
  %v = call nsz float @llvm.experimental.gc.result.f32(token %t)
  ret float %v
}

define i8 @src_safepoint_called_leaf(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @f()
  call void @f()
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}

define i8 @tgt_safepoint_called_leaf(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  call void @f() "gc-leaf-function"
  %v = load i8, ptr addrspace(1) %r
  ret i8 %v
}
