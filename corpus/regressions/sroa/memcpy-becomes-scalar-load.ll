; verify-pass case, format 1
; command: verify-pass sroa %s
; expect: proved
; note: LLVM 22 miscompiles this. A bytewise copy is rewritten as one i32 load and store, so a single poison byte spoils its neighbours.

target datalayout = "e-n8:16:32:64"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define void @copy_pair(ptr noundef %out, ptr noundef %in) {
entry:
  %stage = alloca { i16, i16 }, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %stage, ptr %in, i64 4, i1 false)
  %unused = load i32, ptr %stage, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %stage, i64 4, i1 false)
  ret void
}
