; verify-pass case, format 1
; command: verify-pass mem2reg %s --opt opt-22
; expect: refuted
; class: lifetime-restart
; kind: more-poison
; reason: the target returns poison where the source returns 0
; witness: w1/a,i32:poison
; known: a fault of LLVM 22
; note: A value stored in one lifetime of a slot is forwarded to a load in the next, where the slot is uninitialised.

define i32 @reuse_slot(i32 %stale) {
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %stale, ptr %slot, align 4
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %fresh = load i32, ptr %slot, align 4
  %zero = and i32 %fresh, 0
  ret i32 %zero
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
