; A collection reads and writes every object, so these promises end at a statepoint.
; RUN: not verify-pass compare %s --engine lockstep --json | jq -r '.function + " " + .reason' | FileCheck %s
; CHECK: parameter {{.*}}a promise about a reference remains
; CHECK: argument {{.*}}a promise about a reference remains

declare void @use(ptr addrspace(1))
declare void @effect()

define void @src_parameter(ptr addrspace(1) readonly %p) gc "statepoint-example" {
  call void @effect()
  ret void
}
define void @tgt_parameter(ptr addrspace(1) readonly %p) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void ()) @effect, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @src_argument(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @use(ptr addrspace(1) dereferenceable(8) %p)
  ret void
}
define void @tgt_argument(ptr addrspace(1) %p) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void (ptr addrspace(1))) @use, i32 1, i32 0, ptr addrspace(1) dereferenceable(8) %p, i32 0, i32 0)
  ret void
}
