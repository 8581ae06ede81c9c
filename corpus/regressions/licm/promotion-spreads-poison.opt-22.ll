; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; class: copy-as-integer
; kind: more-poison
; reason: on return, byte 0 of @out.a4.i8.1 is 1 in the source and poison in the target
; witness: w1/a,i1:1,i32:0,i64:0x1800000000@3/o,out.a4.i8.1,0x800000000,4,0,0/o,out.i16.2,0x1000000000,2,0,0/o,,0x1800000000,4,0,0,0.0.0.1=i8:1,0.0.1.1=i8:1,0.0.2.1=i8:poison,0.0.3.1=i8:2
; known: a fault of LLVM 15, 16, 19 and 22
; note: Promotion loads a slot as an integer and stores it back on a path that never wrote it, so one poison byte spoils the others.

@out.a4.i8.1 = external global [4 x i8], align 1
@out.i16.2 = external global i16, align 2

define i32 @f(i1 noundef %c, i32 %x, ptr noundef %p) {
entry:
  %slot = alloca i32, align 8
  call void @llvm.memmove.p0.p0.i64(ptr %slot, ptr %p, i64 4, i1 false)
  br label %loop

loop:
  br i1 %c, label %exit, label %body

body:
  store i32 %x, ptr %slot, align 4
  br label %loop

exit:
  call void @llvm.memcpy.p0.p0.i64(ptr @out.a4.i8.1, ptr %slot, i64 1, i1 false)
  store i8 0, ptr @out.i16.2, align 2
  ret i32 0
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
