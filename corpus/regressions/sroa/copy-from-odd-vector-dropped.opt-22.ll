; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: wrong-memory
; reason: on return, byte 0 of object1 is 0 in the source and 3 in the target
; witness: w1/a,i64:0x800000000@1/o,,0x800000000,32,0,0,0.0.0.1=i8:3
; known: a fault of LLVM 19 and 22
; note: The part of a memcpy that reads a <2 x i65> slot is deleted, so those bytes are never written.

define void @f(ptr %p) {
entry:
  %slot = alloca <2 x i65>, align 32
  store <2 x i65> zeroinitializer, ptr %slot, align 32
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 32, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
