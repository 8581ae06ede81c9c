; verify-pass case, format 1
; command: verify-pass mem2reg %s
; expect: proved
; note: LLVM 22 miscompiles this. A value stored in one lifetime of a slot is forwarded to a load in the next, where the slot is uninitialised.

define i32 @reuse_slot(i32 %stale) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %stale, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %fresh = load i32, ptr %slot
  %zero = and i32 %fresh, 0
  ret i32 %zero
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
