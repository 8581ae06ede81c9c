; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: stale-reference
; reason: the target has undefined behaviour (load through a stale reference) where the source returns 0: %obj is not relocated at the safepoint %t that calls @poll in %0
; witness: w1/a,i64:0x1000000000@1/o,,0x1000000000,4,1,0
; known: the pair is wrong
; note: A reference is read after a safepoint without being relocated.

declare void @poll()

declare token @llvm.experimental.gc.statepoint.p0(i64 immarg, i32 immarg, ptr, i32 immarg, i32 immarg, ...)

define i32 @src(ptr addrspace(1) %obj) gc "statepoint-example" {
  call void @poll()
  %v = load i32, ptr addrspace(1) %obj, align 4
  ret i32 %v
}

define i32 @tgt(ptr addrspace(1) %obj) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %obj) ]
  %v = load i32, ptr addrspace(1) %obj, align 4
  ret i32 %v
}
