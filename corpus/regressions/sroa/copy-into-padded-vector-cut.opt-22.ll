; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: wrong-memory
; reason: on return, byte 10 of @out.a16.i8.0 is part of a pointer in the source, and lacks its provenance in the target
; witness: w1/a,i64:0x1000000000@2/o,out.a16.i8.0,0x800000000,16,0,0/o,,0x1000000000,6,0,0,0.0.0.8=i64:0x1800000000@3/o,,0x1800000000,0,0,0
; known: a fault of LLVM 15, 16, 19 and 22
; note: Of a memcpy that covers the end of a <3 x float> slot and its padding, only the part in the padding is kept.

@out.a16.i8.0 = external global [16 x i8], align 1

define void @f(ptr %p) {
entry:
  %slot = alloca <3 x float>, align 16
  store <3 x float> zeroinitializer, ptr %slot, align 16
  br label %loop

loop:
  %phi = phi float [ 1.270000e+02, %entry ], [ 0.000000e+00, %body ]
  %cmp = fcmp uge float %phi, 1.190000e+02
  br i1 %cmp, label %body, label %exit

body:
  %gep = getelementptr i8, ptr %slot, i64 10
  call void @llvm.memcpy.p0.p0.i64(ptr %gep, ptr %p, i64 6, i1 false)
  br label %loop

exit:
  call void @llvm.memcpy.p0.p0.i64(ptr @out.a16.i8.0, ptr %slot, i64 16, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
