; verify-pass case, format 1
; command: verify-pass sroa %s
; expect: proved
; note: LLVM 16 miscompiles this. A two-byte memcpy through an i11 slot becomes an i11 load and store, so five bits are not copied.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define void @relay(ptr noundef %out, ptr noundef %in) {
entry:
  %tmp = alloca i11, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %in, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 2, i1 false)
  ret void
}
