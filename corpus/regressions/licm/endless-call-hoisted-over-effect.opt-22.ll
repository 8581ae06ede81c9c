; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: wrong-termination
; reason: the target makes a call that never returns where the source makes a volatile load of 1 bytes at &@cell.i16.0
; witness: w1/a,i1:1,i64:0x1000000000@2,i1:1/o,cell.i16.0,0x800000000,2,0,0,0.0.0.1=i8:-90/o,,0x1000000000,0,0,0/f,spin.p0.i1.1,2,0/s,12
; known: a fault of LLVM 15, 16, 19 and 22
; note: A memory(none) call without willreturn is hoisted above a volatile load, which is lost if the call never returns.

@cell.i16.0 = external global i16, align 2

define void @f(i1 %c, ptr %p, i1 %c1) {
entry:
  br label %loop

loop:
  %load = load volatile i8, ptr @cell.i16.0, align 2
  call void @spin.p0.i1.1(i1 %c1)
  br label %loop
}

declare void @spin.p0.i1.1(i1) #0

attributes #0 = { nounwind memory(none) }
