; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: wrong-memory
; reason: on return, byte 0 of @out.v1.i33.3 is 8 in the source and 0 in the target
; witness: w1/o,g0,0x800000000,56,0,0,0.0.0.4=i32:8,0.0.4.4=i32:0/o,out.v1.i33.3,0x1000000000,8,0,0/s,5
; known: a fault of LLVM 19 and 22
; note: The part of a memcpy that covers a <1 x i33> slot is deleted, so the load sees the older contents.

@g0 = external global [56 x i8], align 8
@out.v1.i33.3 = external global <1 x i33>, align 8

define void @f() {
entry:
  %slot = alloca <1 x i33>, align 8
  store <1 x i33> zeroinitializer, ptr %slot, align 8
  call void @llvm.memcpy.p0.p0.i32(ptr %slot, ptr @g0, i32 8, i1 false)
  %load = load <1 x i33>, ptr %slot, align 8
  store <1 x i33> %load, ptr @out.v1.i33.3, align 8
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr writeonly captures(none), ptr readonly captures(none), i32, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
