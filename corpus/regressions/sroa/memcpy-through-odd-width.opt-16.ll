; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-16
; expect: refuted
; kind: more-undef
; reason: on return, byte 1 of object1 is 0 in the source and 0x0 with undef in bits 0xf8 in the target
; witness: w1/a,i64:0x800000000@1,i64:0x1000000000@2/o,,0x800000000,2,0,0/o,,0x1000000000,2,0,0
; known: a fault of LLVM 16
; note: A two-byte memcpy through an i11 slot becomes an i11 load and store, so five bits are not copied.

define void @relay(ptr noundef %out, ptr noundef %in) {
entry:
  %tmp = alloca i11, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %in, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 2, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
