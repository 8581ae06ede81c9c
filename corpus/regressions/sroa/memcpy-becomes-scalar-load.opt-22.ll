; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; class: copy-as-integer
; kind: more-poison
; reason: on return, byte 0 of object1 is 0 in the source and poison in the target
; witness: w1/a,i64:0x800000000@1,i64:0x1000000000@2/o,,0x800000000,4,0,0/o,,0x1000000000,4,0,0,0.0.2.1=i8:poison
; known: a fault of LLVM 22
; note: A bytewise copy is rewritten as one i32 load and store, so a single poison byte spoils its neighbours.

target datalayout = "e-n8:16:32:64"

define void @copy_pair(ptr noundef %out, ptr noundef %in) {
entry:
  %stage = alloca { i16, i16 }, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %stage, ptr %in, i64 4, i1 false)
  %unused = load i32, ptr %stage, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %stage, i64 4, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
