; verify-pass case, format 1
; command: verify-pass sroa %s
; expect: proved
; note: LLVM 19 miscompiles this. A launder.invariant.group call on the alloca is deleted while a memcpy still writes through its result.

declare ptr @llvm.launder.invariant.group.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define void @bounce(ptr noundef %to, ptr noundef %from) {
entry:
  %buf = alloca [3 x i32], align 4
  %fresh = call ptr @llvm.launder.invariant.group.p0(ptr %buf)
  call void @llvm.memcpy.p0.p0.i64(ptr %fresh, ptr %from, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %buf, i64 12, i1 false)
  ret void
}
